"""Serving behind a proxy, such as JupyterHub's, and under a path prefix."""

import os

from starlette.datastructures import MutableHeaders
from starlette.types import Scope
from streamlit import config


def is_trusted() -> bool:
    """Whether something in front decides who may come in. SeqLab then believes what it says."""
    return os.environ.get("SEQLAB_BEHIND_PROXY") == "1"


def prefix() -> str:
    """What every path starts with: nothing, or something like `/user/ada/seqlab`."""
    return f"/{config.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def unwrap(scope: Scope) -> bool:
    """Make a request look as the browser sent it, and say whether it came through a proxy."""
    headers = MutableHeaders(scope=scope)
    if host := headers.get("x-forwarded-host"):
        headers["host"] = host.split(",")[0].strip()
    if headers.get("x-forwarded-proto", "").startswith(("https", "wss")):
        scope["scheme"] = "https" if scope["type"] == "http" else "wss"
    if clients := headers.get("x-forwarded-for"):
        scope["client"] = clients.split(",")[-1].strip(), 0  # the browser could have made up the others
    return any(name.startswith("x-forwarded-") for name in headers)
