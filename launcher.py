"""The installed `seqlab` command: the app, or with a command's name, the command line."""

import os
import sys
from pathlib import Path

FOLDER = Path(__file__).parent


def main() -> None:
    arguments = sys.argv[1:]
    if arguments and not arguments[0].startswith(("--server.", "--theme.")):
        from engine.cli import main as command_line

        sys.exit(command_line())
    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(FOLDER / "app.py"), *arguments], prog_name="streamlit")


def prepare(labs: list[str]) -> int:
    from engine.runs.imports import ONE_THREAD

    os.environ.update(ONE_THREAD)
    from ui.lessons import rehearsal

    return rehearsal.prepare(labs)


if __name__ == "__main__":  # the command line hands over the commands that need the app
    sys.exit(prepare(sys.argv[2:]))
