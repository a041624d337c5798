"""How quickly input past a limit is refused, and how the readers' time grows with ten times the rows."""

import gzip
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import engine
from benchmarks.timing import Rows, timed
from engine.messages import InputError

ROWS = {
    "series": "{n},{n}.5\n",
    "text": "word{n} and more words.\n",
    "pairs": "This is sentence {n}.\tVoici la phrase {n}.\n",
    "labelled": "This is sentence {n}.\t{odd}\n",
    "vectors": "w{n} 0.1 0.2 0.{n} 0.4\n",
}
MODELS: list[tuple[str, dict[str, Any]]] = [
    ("language-model", {"hidden": 512, "layers": 3, "span": 128, "batch": 128}),
    ("word-vectors", {"model": "fasttext", "buckets": 2_000_000}),
    ("pretrain", {"model": "elmo", "width": 128, "layers": 3, "batch": 128, "max_tokens": 32}),
]


def refusal(function: Any, *arguments: Any, **choices: Any) -> None:
    with suppress(InputError):
        function(*arguments, **choices)
        raise AssertionError("It was not refused.")


def measure(scratch: Path, text: Path) -> Rows:
    (bomb := scratch / "bomb.gz").write_bytes(gzip.compress(b"1 1\n" * 2_500_000) * 300)
    growth, refusals = [], []
    for kind, row in ROWS.items():
        read, seconds = getattr(engine, f"read_{kind}"), []
        for count in (100, 50_000, 500_000):
            (file := scratch / f"{count}.txt").write_text(
                "".join(row.format(n=n, odd=n % 2) for n in range(count))
            )
            seconds.append(timed(partial(read, file)))
        growth.append(f"`{kind}` {seconds[2] / seconds[1]:.1f}×")
        refusals.append(timed(partial(refusal, read, bomb)))
    yield "Reading 500,000 rows, against 50,000", ", ".join(growth)
    yield "Refusing 3 GB in gzip, the slowest reader", f"{max(refusals):.2f} s"
    first, again = (
        [timed(partial(refusal, engine.train, task, **choices)) for task, choices in MODELS] for _ in range(2)
    )
    yield (
        "Refusing too large a model, the slowest task",
        f"{max(again):.3f} s; {max(first):.1f} s if its text must be counted first",
    )
