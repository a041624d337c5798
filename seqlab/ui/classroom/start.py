"""`seqlab classroom`: the one way to serve other computers with no proxy in front."""

import os
import sys
from argparse import Namespace
from urllib.parse import urlsplit

import segno

from engine.messages import InputError
from engine.network import is_loopback, own_addresses, with_port
from seqlab.room import UPLOAD_MEGABYTES, Room, hold


def open_room(options: Namespace) -> list[str]:
    """Announce the room, and give Streamlit's options for it."""
    is_everywhere = options.address in ("0.0.0.0", "::")
    own = own_addresses() if is_everywhere else [options.address]
    url = (options.url or f"http://{with_port(own[0], options.port)}").rstrip("/")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise InputError("The URL must look like https://host or https://host/path. It is {url}.", url=url)
    hold(room := Room.open(url, afresh=options.new_code))
    os.environ["SEQLAB_MEGABYTES"] = str(UPLOAD_MEGABYTES)  # the workers inherit it

    here = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(options.address, options.address)
    is_private = parts.scheme == "https" or parts.hostname in own  # when it is opened on this computer
    teachers = url if is_private else f"http://{with_port(here, options.port)}{parts.path}"
    others = [] if options.url else [address for address in own[1:] if not is_loopback(address)]
    _announce(room, teachers, [f"http://{with_port(address, options.port)}" for address in others])
    hosts = dict.fromkeys([parts.hostname, *own, here, "localhost", "127.0.0.1"])
    return [
        f"--server.address={options.address}",
        f"--server.port={options.port}",
        f"--server.baseUrlPath={parts.path}",
        f"--server.maxUploadSize={UPLOAD_MEGABYTES}",
        f"--server.maxMessageSize={2 * UPLOAD_MEGABYTES}",
        "--server.headless=true",
        # With either of these, Streamlit does not ask an outside service for this machine's address.
        f"--browser.serverAddress={parts.hostname}",
        "--logger.hideWelcomeMessage=true",
        *(f"--server.allowedHosts={name}" for name in hosts),
    ]


def _announce(room: Room, teachers_url: str, other_urls: list[str]) -> None:
    if sys.stdout.isatty():
        segno.make(room.join_link, micro=False).terminal(compact=True)
    print(f"\nStudents open  {room.url}  and type  {room.spaced_code}")
    if other_urls:
        print("If they cannot reach it, start again with --url and one of these:", *other_urls, sep="\n  ")
    where = "" if teachers_url.startswith("https:") else " It works on this computer only."
    print(f"\nThis is your own page. Keep it to yourself.{where}")
    print(f"{room.teacher_link(teachers_url)}\n", flush=True)
