"""This computer's addresses, from its network cards and its routing table. Nothing is sent."""

import ipaddress
import platform
import re
import socket
import subprocess
from pathlib import Path

import psutil

VIRTUAL = re.compile(
    "docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtualbox|wsl|utun|tun|tap|wg|tailscale|zt", re.I
)


def own_addresses() -> list[str]:
    """IPv4 addresses. The first is the one that others in the room are likeliest to reach."""
    is_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    cards = [
        (name, one.address)
        for name, addresses in psutil.net_if_addrs().items()
        for one in addresses
        if name in is_up and one.family == socket.AF_INET
    ]
    system = platform.system()
    return ranked(cards, default_route(system, _routing_table(system))) or ["127.0.0.1"]


def ranked(cards: list[tuple[str, str]], route: str) -> list[str]:
    """The addresses of cards, by name. A VPN may hold the default route, and still leads no student here."""

    def rank(card: tuple[str, str]) -> tuple[bool, ...]:
        name, address = card[0], ipaddress.ip_address(card[1])
        is_tunnel = name.startswith(("utun", "tun", "wg", "tailscale"))
        is_default = route in card and not is_tunnel
        is_virtual = VIRTUAL.match(name) is not None
        return not is_default, address.is_loopback, address.is_link_local, is_virtual, not address.is_private

    return [address for _name, address in sorted(cards, key=rank)]


def default_route(system: str, table: str) -> str:
    """Its card: by address on Windows, and by name elsewhere. Of several, the lowest metric wins."""
    if system == "Darwin":
        return next(iter(re.findall(r"interface: (\S+)", table)), "")
    if system == "Windows":  # destination, mask, gateway, interface, metric
        routes = re.findall(r"^ *0\.0\.0\.0 +0\.0\.0\.0 +\S.* ([\d.]+) +(\d+)\s*$", table, re.M)
    else:  # interface, destination, gateway, flags, references, use, metric, mask
        routes = re.findall(r"^(\S+)\s+0{8}(?:\s+\w+){4}\s+(\d+)\s+0{8}\s", table, re.M)
    return min(routes, key=lambda route: int(route[1]), default=("", 0))[0]


def is_loopback(host: str | None) -> bool:
    """
    >>> is_loopback("localhost"), is_loopback("::ffff:127.0.0.1"), is_loopback("localhost.example")
    (True, True, False)
    """
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def with_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _routing_table(system: str) -> str:
    commands = {"Darwin": ["route", "-n", "get", "default"], "Windows": ["route", "print", "-4"]}
    try:
        if system in commands:
            return subprocess.run(commands[system], capture_output=True, encoding="latin-1", timeout=5).stdout
        return Path("/proc/net/route").read_text()
    except OSError, subprocess.TimeoutExpired:
        return ""  # the cards' names decide
