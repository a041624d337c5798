"""A page shows its controls before the slow libraries have loaded."""

import subprocess
import sys

import pytest

from engine.runs.topics import TASKS
from seqlab.labs.course import LABS

PAGES = [f"pages.{lab.path.replace('-', '_')}" for lab in LABS]


@pytest.mark.parametrize(
    ("modules", "library"),
    [
        (["seqlab.ui.course", "seqlab.cli"], "altair"),
        (["seqlab.ui.painter", *PAGES], "torch"),
        (["seqlab.lessons.rehearsal", *PAGES], "streamlit"),
        ([f"{package}.topic" for package in TASKS.values()], "torch"),
    ],
)
def test_a_library_is_not_loaded_early(modules, library):
    code = f"import sys, {', '.join(modules)}; print({library!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
