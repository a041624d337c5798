"""On plain HTTP, anyone on the network can read what another computer sends, so private things stay back."""

import threading
from urllib.parse import urlsplit

import streamlit as st
from starlette.requests import HTTPConnection

from engine.messages import N_
from engine.network import is_loopback
from seqlab.room import room

EXPOSED = "x-seqlab-exposed"  # a header by which the gate tells the page
WITHHELD = N_(
    "This connection is not encrypted, so files and names are not sent over it. "
    "Your teacher can allow them on the Class page."
)

allowed_in_the_clear = threading.Event()  # by the teacher, until the server stops


def is_encrypted(request: HTTPConnection) -> bool:
    """A proxy need not say so, if the request is for the classroom's own https address."""
    if request.scope["scheme"] in ("https", "wss"):
        return True
    held = room()
    return held is not None and urlsplit(held.url)[:2] == ("https", request.headers.get("host"))


def is_exposed(request: HTTPConnection) -> bool:
    """Whether it has crossed a classroom's network in the clear."""
    if not room() or is_encrypted(request):
        return False
    client, server = (request.scope.get(end) or [""] for end in ("client", "server"))
    if is_loopback(client[0]):  # under any other name, it has come through a proxy on this computer
        return not is_loopback(request.url.hostname)
    return client[0] != server[0]


def must_withhold() -> bool:
    """Whether this tab may not send files or a name."""
    return EXPOSED in st.context.headers and not allowed_in_the_clear.is_set()
