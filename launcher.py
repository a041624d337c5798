"""The installed `seqlab` command: the app, or with a command's name, the command line."""

import os
import sys
from argparse import Namespace
from pathlib import Path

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


def classroom(options: Namespace) -> int:
    from ui.classroom.start import open_room

    serve(open_room(options))
    return 0


def prepare(options: Namespace) -> int:
    from engine.runs.imports import ONE_THREAD

    os.environ.update(ONE_THREAD)
    from ui.lessons import rehearsal

    return rehearsal.prepare(options.labs)
