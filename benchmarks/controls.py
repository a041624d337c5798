"""Every control of every lab, moved to both ends in a real browser. Faults are listed with the times."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.apps import APPS
from benchmarks.timing import Rows
from seqlab.labs.course import LABS
from tools.browser import chromium, new_page, serve
from tools.walk import Move, Walk

TARGET = 0.3


def summary(moves: list[Move]) -> str:
    seconds = np.array([move.seconds for move in moves if move.seconds])
    median, share = 1000 * np.median(seconds), np.mean(seconds <= TARGET)
    return f"{len(seconds)} moves, median {median:.0f} ms, {share:.0%} answered within 300 ms"


def walked(command: Sequence[str], folder: Path, name: str) -> Rows:
    every = []
    with (
        serve(folder, command) as server,
        chromium() as browser,
        Path(os.environ.get("SEQLAB_MOVES", os.devnull)).open("a", buffering=1) as log,
    ):
        for path in os.environ.get("SEQLAB_LABS", "").split() or [lab.path for lab in LABS]:
            page, moves = new_page(browser), []
            for move in Walk(page, f"{server.url}/{path}").moves():
                moves.append(move)
                print(name, path, move, file=log)
            page.context.close()
            every += moves
            yield f"Controls of `/{path}`, {name}", summary(moves)
            for fault, after in {fault: move.name for move in moves for fault in move.faults}.items():
                yield f"Fault in `/{path}`, after {after}", fault
        if "Traceback" in (logged := server.log.read_text()):
            yield "Fault in the server", logged[logged.index("Traceback") :][:3000]
    yield f"All those controls, {name}", summary(every)


def measure(scratch: Path, text: Path) -> Rows:
    """`SEQLAB_LABS` may name some labs, and `SEQLAB_MOVES` a file that gets a line for each move."""
    for name, command in APPS.items():
        yield from walked(command, scratch / "controls" / name, name)
