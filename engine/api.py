"""The engine in a few calls, for notebooks and the command line."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from engine.data import catalogue, loading, vectors_reader
from engine.data.decoding import Decoding
from engine.data.labelled import Labelled, LabelReading
from engine.data.pairs import PairReading, Pairs
from engine.data.series import Reading, Series
from engine.data.vectors_reader import Imported, VectorReading
from engine.doctor import examine as examine
from engine.files import write_atomically
from engine.messages import InputError
from engine.runs import recording
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run, evict


@dataclass(frozen=True)
class TaskEntry:
    spec: str  # "module:class", imported only when the task is used
    kind: str  # of data
    data: str  # the default

    def spec_class(self) -> type[Spec]:
        module, name = self.spec.split(":")
        return getattr(import_module(module), name)


TASKS = {
    "forecast": TaskEntry("engine.forecasting.spec:ForecastSpec", "series", "sine"),
    "language-model": TaskEntry("engine.language.spec:LanguageSpec", "text", "state-of-the-union"),
    "recall": TaskEntry("engine.gradients.spec:RecallSpec", "symbols", "recall"),
    "translation": TaskEntry("engine.translation.spec:TranslationSpec", "pairs", "grammar-fr"),
    "word-vectors": TaskEntry("engine.embeddings.spec:VectorSpec", "text", "state-of-the-union"),
    "kernel-regression": TaskEntry("engine.attention.spec:KernelSpec", "points", "curve"),
    "pretrain": TaskEntry("engine.contextual.spec:PretrainSpec", "text", "state-of-the-union"),
    "fine-tune": TaskEntry("engine.contextual.transfer.spec:FineTuneSpec", "labelled", "era"),
}


def find_task(name: str) -> TaskEntry:
    if name not in TASKS:
        raise InputError("There is no task {name}. The tasks are {names}.", name=name, names=", ".join(TASKS))
    return TASKS[name]


def read_series(data: str | Path, **reading: Any) -> Series:
    """A series from the catalogue or a file. `reading` overrules the reader: `column="Close"`."""
    return loading.load_series(catalogue.find(data, "series"), Reading(**reading))


def read_text(data: str | Path, **decoding: Any) -> str:
    """A text from the catalogue or a file."""
    return loading.load_text(catalogue.find(data, "text"), Decoding(**decoding).encoding)[0]


def read_pairs(data: str | Path, **reading: Any) -> Pairs:
    """Sentence pairs from the catalogue or a file. `reading` overrules the reader: `source_column="2"`."""
    return loading.load_pairs(catalogue.find(data, "pairs"), PairReading(**reading))


def read_labelled(data: str | Path, **reading: Any) -> Labelled:
    """Labelled texts from the catalogue or a file. `reading` overrules the reader: `label_column="stars"`."""
    return loading.load_labelled(catalogue.find(data, "labelled"), LabelReading(**reading))


def read_vectors(file: str | Path, **reading: Any) -> Imported:
    """Word vectors from a file. For the Projector's pair, `metadata` names the file of words."""
    return vectors_reader.read_vectors(Path(file), VectorReading(**reading))


def train(
    task: str,
    /,
    data: str | Path | None = None,
    *,
    fresh: bool = False,
    progress: Callable[[Run], None] = lambda run: None,
    **choices: Any,
) -> Run:
    """Train in this process, with the app's defaults, and return the finished run.

    A run that is in the store is not trained again, unless `fresh`. `progress` is called after each slice.
    """
    entry = find_task(task)
    source = catalogue.find(data or entry.data, entry.kind)
    if entry.kind == "labelled":
        source = source.on(catalogue.find(choices.pop("text", TASKS["pretrain"].data), "text"))
    run = Run(entry.spec_class().resolve(source, choices), source, fresh=fresh)
    run.finish(progress)
    evict(keep={run.folder})
    return run


def save_run(run: Run, file: str | Path) -> None:
    """Its settings, scores and checkpoints. The data stays out of the file."""
    write_atomically(Path(file), recording.packed(run))


def open_run(file: str | Path, *data: str | Path) -> Run:
    """A saved run, to be read and not trained. If it was trained on files, name them after it."""
    manifest, files = recording.read_manifest(Path(file)), [Source.from_file(Path(path)) for path in data]
    entry, sources = find_task(manifest.task), []
    for needed, kind in zip(manifest.data, (entry.kind, "text"), strict=False):
        known = [*files, *map(Source, catalogue.names(kind))]
        if not (found := next((source for source in known if source.id == needed.id), None)):
            raise InputError(
                "This run needs the file {name}, exactly as it was then.", name=needed.name or needed.id
            )
        sources.append(found)
    source = sources[0].on(sources[-1]) if entry.kind == "labelled" else sources[0]
    run = recording.Recording(entry.spec_class()(**manifest.spec), source, Path(file))
    recording.check(run.handle)
    return run
