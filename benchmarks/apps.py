"""The app as it stands and, with `--against`, as it stood at an earlier commit."""

import subprocess
import sys
from pathlib import Path

from tools.browser import ROOT, STREAMLIT

APPS: dict[str, tuple[str, ...]] = {"now": STREAMLIT}  # the command that starts each


def add_commit(commit: str, scratch: Path) -> None:
    """It runs on today's libraries."""
    (folder := scratch / "earlier").mkdir()
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)
    APPS[f"at {commit}"] = (sys.executable, "-m", "streamlit", "run", str(folder / "app.py"))
