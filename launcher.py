"""Ways to start an installed SeqLab: the `seqlab` command, and the button in Jupyter's launcher."""

import os
import sys
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

FOLDER = Path(__file__).parent


def main() -> None:
    arguments = sys.argv[1:]
    if arguments and not arguments[0].startswith(("--server.", "--theme.")):
        from engine.cli import main as command_line

        sys.exit(command_line())
    serve(arguments)


def serve(options: list[str]) -> None:
    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(FOLDER / "app.py"), *options], prog_name="streamlit")


def jupyter() -> dict[str, Any]:
    """For jupyter-server-proxy, which lets in only the user who is logged in."""
    options = ["--server.port={port}", "--server.baseUrlPath={base_url}seqlab", "--server.headless=true"]
    return {
        "command": [sys.executable, "-P", "-m", "streamlit", "run", str(FOLDER / "app.py"), *options],
        "environment": {"SEQLAB_BEHIND_PROXY": "1"},
        "absolute_url": True,
        "request_headers_override": {"X-Forwarded-Prefix": "{base_url}seqlab"},
        "timeout": 60,
        "launcher_entry": {"title": "SeqLab", "icon_path": str(FOLDER / "assets" / "icon.svg")},
    }


def classroom(options: Namespace) -> int:
    from ui.classroom.start import open_room

    serve(open_room(options))
    return 0


def prepare(options: Namespace) -> int:
    from engine.runs.imports import ONE_THREAD

    os.environ.update(ONE_THREAD)
    from ui.lessons import rehearsal

    with TemporaryDirectory() as folder:  # for the choices that it makes on the pages
        os.environ["SEQLAB_WORK_DIR"] = folder
        return rehearsal.prepare(options.labs)
