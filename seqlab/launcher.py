"""Starting the app: from the command line, and from the button in Jupyter's launcher."""

import sys
from typing import Any

lazy from streamlit.web.cli import main as streamlit

from engine.installation import APP


def serve(options: list[str]) -> None:
    streamlit(["run", str(APP / "app.py"), *options], prog_name="streamlit")


def jupyter() -> dict[str, Any]:
    """For jupyter-server-proxy, which lets in only the user who is logged in."""
    options = ["--server.port={port}", "--server.baseUrlPath={base_url}seqlab", "--server.headless=true"]
    return {
        "command": [sys.executable, "-P", "-m", "streamlit", "run", str(APP / "app.py"), *options],
        "environment": {"SEQLAB_BEHIND_PROXY": "1"},
        "absolute_url": True,
        "request_headers_override": {"X-Forwarded-Prefix": "{base_url}seqlab"},
        "timeout": 60,
        "launcher_entry": {"title": "SeqLab", "icon_path": str(APP / "assets" / "icon.svg")},
    }
