"""Every control of every lab, moved to both ends in a real browser. Faults are listed with the times."""

import os
from pathlib import Path

import numpy as np

from benchmarks.timing import Rows
from seqlab.ui.labs import LABS
from tools.browser import chromium, new_page, serve
from tools.walk import Move, Walk

TARGET = 0.3


def summary(moves: list[Move]) -> str:
    seconds = np.array([move.seconds for move in moves if move.seconds])
    late = [move for move in moves if move.seconds > TARGET]
    waits = [move.seconds if move.progress is None else move.progress for move in late]
    return (
        f"{len(seconds)} moves; median {1000 * np.median(seconds):.0f} ms; "
        f"{np.mean(seconds <= TARGET):.0%} within 300 ms; "
        f"at worst {1000 * max(waits, default=seconds.max()):.0f} ms to an answer or a sign of progress"
    )


def measure(scratch: Path, text: Path) -> Rows:
    """`SEQLAB_LABS` may name some labs, and `SEQLAB_MOVES` a file that gets a line for each move."""
    every = []
    with (
        serve(scratch / "controls") as server,
        chromium() as browser,
        Path(os.environ.get("SEQLAB_MOVES", os.devnull)).open("a", buffering=1) as log,
    ):
        for path in os.environ.get("SEQLAB_LABS", "").split() or [lab.path for lab in LABS]:
            page, moves = new_page(browser), []
            for move in Walk(page, f"{server.url}/{path}").moves():
                moves.append(move)
                print(path, move, file=log)
            page.context.close()
            every += moves
            yield f"`/{path}`", summary(moves)
            for fault, name in {fault: move.name for move in moves for fault in move.faults}.items():
                yield f"Fault in `/{path}`, after {name}", fault
        if "Traceback" in (logged := server.log.read_text()):
            yield "Fault in the server", logged[logged.index("Traceback") :][:3000]
    yield "All labs", summary(every)
