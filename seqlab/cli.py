"""The command line: `read` shows how a file is understood, `train` runs a task, the rest serve a class."""

import argparse
import io
import json
import os
import sys
import time
from typing import Any, NoReturn

from tqdm import tqdm

from engine.data.catalogue import find
from engine.data.loading import text_notes
from engine.data.texts import TextReading
from engine.installation import require
from engine.messages import InputError, one_line
from engine.runs.imports import ONE_THREAD
from engine.runs.store import Run
from engine.runs.topics import TASKS
from seqlab.launcher import serve
lazy from engine import api
lazy from engine.cluster import commands
lazy from engine.text.corpus import describe  # brings in pyarrow, which training a forecaster does without
lazy from seqlab.lessons import rehearsal
lazy from seqlab.ui.classroom.start import open_room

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
        return {"classroom": _classroom, "prepare": _prepare}.get(options.command, _cluster)(options)
    except (InputError, OSError) as error:
        print(f"seqlab: {error}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED


def installed() -> None:
    """The `seqlab` command. With no command's name, it starts the app."""
    arguments = sys.argv[1:]
    if arguments and not arguments[0].startswith(("--server.", "--theme.")):
        sys.exit(main())
    serve(arguments)


def _classroom(options: argparse.Namespace) -> int:
    serve(open_room(options))
    return 0


def _prepare(options: argparse.Namespace) -> int:
    os.environ.update(ONE_THREAD)
    failures = rehearsal.prepare(options.labs)
    for failure in failures:
        print(f"seqlab: {failure}", file=sys.stderr)
    return REFUSED if failures else 0


def _cluster(options: argparse.Namespace) -> int:
    require(distributed="distributed", cryptography="cryptography")
    return commands.scheduler(options) if options.command == "scheduler" else commands.worker(options)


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
