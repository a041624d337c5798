"""Where this copy of SeqLab lies, and the commands that work in it."""

import sys
from importlib.util import find_spec
from pathlib import Path

from engine.messages import InputError

HOME = Path(__file__).parents[1]
IS_CHECKOUT = not (HOME / "seqlab" / "app.py").exists()
APP = HOME if IS_CHECKOUT else HOME / "seqlab"  # the folder of app.py


def python() -> str:
    """As it is typed in the checkout: `make` does not activate the environment that it creates."""
    executable = Path(sys.executable)
    return str(executable.relative_to(HOME)) if executable.is_relative_to(HOME) else "python"


def command(arguments: str) -> str:
    return f"{python()} -m engine {arguments}" if IS_CHECKOUT else f"seqlab {arguments}"


def require(**packages: str) -> None:
    """Refuse to go on without some optional modules. Each is given with its name for pip."""
    if missing := [package for module, package in packages.items() if not find_spec(module)]:
        raise InputError(
            "This needs an optional package. Install it with {command}, then start SeqLab again.",
            command=f"{python()} -m pip install {' '.join(missing)}",
        )
