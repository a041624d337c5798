"""The command line: `read` shows how a file is understood, `train` runs a task, the rest serve a class."""

import argparse
import io
import json
import os
import sys
import time
from importlib import import_module
from typing import Any, NoReturn

from tqdm import tqdm

from engine import api
from engine.data.catalogue import find
from engine.data.loading import text_notes
from engine.data.texts import TextReading
from engine.installation import APP, require
from engine.messages import InputError, one_line
from engine.runs.store import Run
from engine.runs.topics import TASKS
lazy from engine.text.corpus import describe  # brings in pyarrow, which training a forecaster does without

REFUSED, DIVERGED, INTERRUPTED = 2, 1, 130
COLUMNS = {"pairs": "source_column", "labelled": "label_column"}  # what --column names


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(REFUSED, f"{self.prog}: {one_line(message)}\n")


def build_parser() -> Parser:
    parser = Parser(prog="seqlab", description="With no command, the installed seqlab starts the app.")
    commands = parser.add_subparsers(required=True, dest="command")
    read = commands.add_parser("read", help="print, as JSON, how a file is understood")
    read.add_argument("kind", choices=["series", "text", "pairs", "labelled", "vectors"])
    read.add_argument("file")
    read.add_argument("--column", help="by name or number: a series' column, the sources' or the labels'")
    train = commands.add_parser("train", help="train a model with the app's defaults")
    train.add_argument("task", choices=list(TASKS))
    train.add_argument("--data", help="a name from the catalogue, or a file")
    train.add_argument("--json", action="store_true", help="print a line for each evaluation")
    train.add_argument("--fresh", action="store_true", help="train even if the run is in the store")
    train.add_argument("--save", metavar="FILE", help="save the run, to open it in the app or from Python")
    prepare = commands.add_parser("prepare", help="download the data sets and train the lessons' runs")
    prepare.add_argument(
        "labs", nargs="*", metavar="LAB", help="a lab's address, such as forecasting; by default all"
    )
    classroom = commands.add_parser("classroom", help="serve other computers, which join with a code")
    classroom.add_argument("--address", default="0.0.0.0", help="to listen on; by default, every network")
    classroom.add_argument("--port", type=int, default=8501)
    classroom.add_argument("--url", help="what students open, if a name or a proxy stands in front")
    classroom.add_argument("--new-code", action="store_true", help="shut out everyone who has joined")
    scheduler = commands.add_parser("scheduler", help="start a cluster, and write the file that joins it")
    scheduler.add_argument("--address", help="to listen on; by default, this computer's on its main network")
    scheduler.add_argument("--port", type=int, default=8786)
    scheduler.add_argument("--join-file", metavar="FILE", default="cluster.join", help="where to write it")
    worker = commands.add_parser("worker", help="lend this machine to a cluster")
    worker.add_argument("cluster", help="its join file, or an address on this computer")
    worker.add_argument("--processes", type=int, default=os.cpu_count(), help="by default, one for each core")
    for command in (read, train):
        command.add_argument("fields", nargs="*", default=[], metavar="field=value", help="a setting")

    return parser


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected on Windows, it has only one code page
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = build_parser()
    options, later_fields = parser.parse_known_args(arguments)
    if later_fields and options.command not in ("read", "train"):
        parser.error(f"unexpected {later_fields[0]}")
    fields = {}
    for field in getattr(options, "fields", []) + later_fields:
        name, equals, value = field.partition("=")
        if not equals or name in {"data", "file", "fresh", "progress"}:
            parser.error(f"expected an option or field=value, not {field}")
        fields[name] = value
    try:
        if options.command in ("read", "train"):
            return (_read if options.command == "read" else _train)(options, fields)
        return _in_cluster(options) if options.command in ("scheduler", "worker") else _in_app(options)
    except (InputError, OSError) as error:
        print(f"seqlab: {error}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED


def _in_app(options: argparse.Namespace) -> int:
    sys.path.insert(0, str(APP))
    return getattr(import_module("launcher"), options.command)(options)


def _in_cluster(options: argparse.Namespace) -> int:
    require(distributed="distributed", cryptography="cryptography")
    return getattr(import_module("engine.cluster.commands"), options.command)(options)


def _read(options: argparse.Namespace, fields: dict[str, str]) -> int:
    if options.column:
        fields[COLUMNS.get(options.kind, "column")] = options.column
    found = getattr(api, f"read_{options.kind}")(options.file, **fields)
    if options.kind == "text":
        notes = text_notes(find(options.file, "text"), TextReading.among(fields))
        _print(describe(found) | {"notes": [str(note) for note in notes]})
    else:
        _print(found.summary())
    return 0


def _train(options: argparse.Namespace, fields: dict[str, Any]) -> int:
    began, printed = time.perf_counter(), 0
    baselines: dict[str, Any] = {}
    with tqdm(unit="step", disable=options.json or None, leave=False) as bar:

        def report(run: Run) -> None:
            nonlocal printed
            baselines.update(baselines or run.spec.baselines(run.source))
            bar.total = run.spec.steps
            bar.update(max(run.step, 0) - bar.n)
            if options.json:
                for point in run.points[printed:]:
                    _print(
                        point.model_dump() | {"elapsed": time.perf_counter() - began, "baselines": baselines}
                    )
            printed = len(run.points)

        run = api.train(options.task, options.data, fresh=options.fresh, progress=report, **fields)

    if not options.json:
        last = run.points[-1]
        print(f"{last.step:,} steps in {last.seconds:.2f} s")
        for name, metrics in {"model": last.metrics, **baselines}.items():
            print(
                f"{name:<15}",
                "  ".join(f"{metric} {value:.4g}" for metric, value in reversed(metrics.items())),
            )
        if not run.failure:
            print(api.examine(run))
    if options.save:
        api.save_run(run, options.save)
    if run.failure:
        print(f"seqlab: {run.failure}", file=sys.stderr)
    return DIVERGED if run.failure else 0


def _print(record: dict[str, Any]) -> None:
    """JSON is UTF-8, whatever the terminal's locale."""
    sys.stdout.buffer.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")
    sys.stdout.buffer.flush()
