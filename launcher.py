"""The installed `seqlab` command: the app, or with a command's name, the command line."""

import sys
from pathlib import Path


def main() -> None:
    arguments = sys.argv[1:]
    if arguments and not arguments[0].startswith(("--server.", "--theme.")):
        from engine.cli import main as command_line

        sys.exit(command_line())
    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(Path(__file__).with_name("app.py")), *arguments], prog_name="streamlit")
