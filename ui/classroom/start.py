"""`seqlab classroom`: the one way to serve other computers."""

import ipaddress
import os
import socket
from argparse import Namespace
from urllib.parse import urlsplit

import psutil
import segno

from engine.messages import InputError
from ui.classroom.room import UPLOAD_MEGABYTES, Room, hold


def open_room(options: Namespace) -> list[str]:
    """Announce the room, and give Streamlit's options for it."""
    own = [options.address] if options.address not in ("0.0.0.0", "::") else _own_addresses()
    host = f"[{own[0]}]" if ":" in own[0] else own[0]
    url = (options.url or f"http://{host}:{options.port}").rstrip("/")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path or parts.query:
        raise InputError("The URL must look like https://host, with no path. It is {url}.", url=url)
    hold(room := Room.open(url, afresh=options.new_code))
    os.environ["SEQLAB_MEGABYTES"] = str(UPLOAD_MEGABYTES)  # the workers inherit it
    segno.make(room.join_link, micro=False).terminal(compact=True)
    print(f"\nStudents open  {url}  and type  {room.spaced_code}")
    print(f"Your own page, which you should keep to yourself:\n{room.teacher_link}\n", flush=True)
    hosts = dict.fromkeys([parts.hostname, *own, "localhost", "127.0.0.1"])
    return [
        f"--server.address={options.address}",
        f"--server.port={options.port}",
        f"--server.maxUploadSize={UPLOAD_MEGABYTES}",
        f"--server.maxMessageSize={2 * UPLOAD_MEGABYTES}",
        "--server.headless=true",
        # With either of these, Streamlit does not ask an outside service for this machine's address.
        f"--browser.serverAddress={parts.hostname}",
        "--logger.hideWelcomeMessage=true",
        *(f"--server.allowedHosts={name}" for name in hosts),
    ]


def _own_addresses() -> list[str]:
    """From the network cards, and with no traffic. A home or school network's comes first."""
    is_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (
            name.startswith(("docker", "br-", "veth", "virbr", "vmnet", "utun", "tun")),
            ipaddress.ip_address(one.address),
        )
        for name, addresses in psutil.net_if_addrs().items()
        for one in addresses
        if name in is_up and one.family == socket.AF_INET
    ]
    ranked = sorted(
        found, key=lambda pair: (pair[1].is_loopback, pair[1].is_link_local, pair[0], not pair[1].is_private)
    )
    return [str(address) for _is_virtual, address in ranked] or ["127.0.0.1"]
