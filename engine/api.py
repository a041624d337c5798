"""The engine in a few calls, for notebooks and the command line."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from engine.data import catalogue, loading, vectors_reader
from engine.data.archives import bundled
from engine.data.decoding import Decoding
from engine.data.labelled import Labelled, LabelReading
from engine.data.pairs import PairReading, Pairs
from engine.data.roles import Preview, TableReading
from engine.data.series import Reading, Series
from engine.data.texts import TextReading
from engine.data.vectors_reader import Imported
from engine.files import write_atomically
from engine.messages import InputError
from engine.runs import recording
from engine.runs.eviction import evict
from engine.runs.source import Source
from engine.runs.store import Run
from engine.runs.topics import find_topic
lazy from engine.doctor.verdicts import examine as examine


def read_series(data: str | Path, **reading: Any) -> Series:
    """A series from the catalogue or a file. `reading` overrules the reader: `column="Close"`."""
    found = loading.load_series(catalogue.find(data, "series"), Reading(**reading))
    _check_effect(Reading(**reading), found.preview)
    return found


def read_text(data: str | Path, **reading: Any) -> str:
    """A text from the catalogue or a file."""
    return loading.load_text(catalogue.find(data, "text"), TextReading(**reading))


def read_pairs(data: str | Path, *, target_file: str | Path | None = None, **reading: Any) -> Pairs:
    """Sentence pairs from the catalogue, a file, or a file and its parallel `target_file`.

    `reading` overrules the reader: `source_column="2"`.
    """
    found = loading.load_pairs(_find(data, "pairs", target_file), PairReading(**reading))
    _check_effect(PairReading(**reading), found.preview)
    return found


def read_labelled(data: str | Path, **reading: Any) -> Labelled:
    """Labelled texts from the catalogue or a file. `reading` overrules the reader: `label_column="stars"`."""
    found = loading.load_labelled(catalogue.find(data, "labelled"), LabelReading(**reading))
    _check_effect(LabelReading(**reading), found.preview)
    return found


def read_vectors(file: str | Path, *, metadata: str | Path | None = None, **reading: Any) -> Imported:
    """Word vectors from a file. For the Projector's pair, `metadata` names the file of words."""
    return vectors_reader.read_vectors(Path(file), Decoding(**reading), Path(metadata) if metadata else None)


TABLES: dict[str, tuple[type[TableReading], Callable[[Source, Any], Series | Pairs | Labelled]]] = {
    "series": (Reading, loading.load_series),
    "pairs": (PairReading, loading.load_pairs),
    "labelled": (LabelReading, loading.load_labelled),
}


def train(
    task: str,
    /,
    data: str | Path | None = None,
    *,
    target_file: str | Path | None = None,
    fresh: bool = False,
    progress: Callable[[Run], None] = lambda run: None,
    **choices: Any,
) -> Run:
    """Train in this process, with the app's defaults, and return the finished run.

    A run that is in the store is not trained again, unless `fresh`. `progress` is called after each slice.
    """
    topic = find_topic(task)
    source = _find(data or topic.data, topic.kind, target_file)
    if topic.kind in TABLES:
        settings, load = TABLES[topic.kind]
        if (reading := settings.among(choices)) != settings():
            _check_effect(reading, load(source, reading).preview)
    if topic.kind == "labelled":
        source = source.on(catalogue.find(choices.pop("text", find_topic("pretrain").data), "text"))
    run = Run(topic.spec.resolve(source, choices), source, fresh=fresh)
    run.finish(progress)
    evict(keep={run.folder})
    return run


def save_run(run: Run, file: str | Path) -> None:
    """Its settings, scores and checkpoints. The data stays out of the file."""
    write_atomically(Path(file), recording.packed(run))


def open_run(file: str | Path, *data: str | Path) -> Run:
    """A saved run, to be read and not trained. If it was trained on files, name them after it."""
    manifest, files = recording.read_manifest(Path(file)), [Source.from_file(Path(path)) for path in data]
    topic, sources = find_topic(manifest.task), []
    if topic.kind == "pairs" and len(data) == 2:
        files.append(bundled(*map(Path, data)))
    for needed, kind in zip(manifest.data, (topic.kind, "text"), strict=False):
        known = [*files, *map(Source, catalogue.names(kind))]
        if not (found := next((source for source in known if source.id == needed.id), None)):
            raise InputError(
                "This run needs the file {name}, exactly as it was then.", name=needed.name or needed.id
            )
        sources.append(found)
    source = sources[0].on(sources[-1]) if topic.kind == "labelled" else sources[0]
    run = recording.Recording(topic.spec(**manifest.spec), source, Path(file))
    if warning := recording.check(run.handle):
        warnings.warn(str(warning), stacklevel=2)
    return run


def _find(data: str | Path, kind: str, target_file: str | Path | None) -> Source:
    if not target_file:
        return catalogue.find(data, kind)
    if kind != "pairs":
        raise InputError("The setting {name} has no effect on this data.", name="target_file")
    return bundled(Path(data), Path(target_file))


def _check_effect(reading: TableReading, preview: Preview) -> None:
    """Refuse a setting that the reader has passed over, since its user expects another result."""
    if unused := reading.unused_in(preview):
        raise InputError("The setting {name} has no effect on this data.", name=unused[0])
