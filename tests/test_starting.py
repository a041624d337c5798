"""A page shows its controls before the slow libraries have loaded."""

import subprocess
import sys

import pytest

from engine.runs.topics import TASKS

COUNTING = [f"seqlab.views.{lab}" for lab in ("markov", "zipf", "ngrams", "bleu", "subwords", "search")]


@pytest.mark.parametrize(
    ("modules", "library"),
    [
        (["seqlab.ui.course", "seqlab.cli"], "altair"),
        (["seqlab.ui.painter", "seqlab.views.language", *COUNTING], "torch"),
        ([f"{package}.topic" for package in TASKS.values()], "torch"),
    ],
)
def test_a_library_is_not_loaded_early(modules, library):
    code = f"import sys, {', '.join(modules)}; print({library!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
