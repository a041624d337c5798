"""Run the benchmarks and print their table: `python -m benchmarks [NAME …]`."""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.apps import add_commit

NAMES = [
    "defaults",
    "forecasting",
    "text",
    "readers",
    "browser",
    "language",
    "recipes",
    "probes",
    "translation",
    "skip_gram",
    "vectors",
    "exploring",
    "views",
    "watching",
    "dragging",
    "launching",
    "controls",
    "own_data",
    "context",
    "published",
    "limits",
    "cluster",
    "classroom",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES, metavar="NAME", help=f"any of {', '.join(NAMES)}")
    parser.add_argument(
        "--text", type=Path, help="a large text, plain or gzip; by default the State of the Union"
    )
    parser.add_argument("--against", metavar="COMMIT", help="the pages are also timed as they were then")
    options = parser.parse_args()
    print("| Measure | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {
            "SEQLAB_CACHE_DIR": scratch,
            "SEQLAB_WORK_DIR": f"{scratch}/work",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }
        if options.against:
            add_commit(options.against, Path(scratch))
        text = options.text
        if text is None:
            text = Path(scratch, "text.txt")
            text.write_text(import_module("engine").read_text("state-of-the-union"), "utf-8")
        for name in options.names:
            for measure, result in import_module(f"benchmarks.{name}").measure(Path(scratch), text):
                print(f"| {measure} | {result} |", flush=True)


if __name__ == "__main__":
    main()
