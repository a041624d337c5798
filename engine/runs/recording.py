"""A run as one file: a zip of a JSON manifest and a safetensors file for each checkpoint. No pickles."""

import io
import json
import math
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import BaseModel, Field

from engine.files import MEGABYTE, allowed, too_large
from engine.messages import InputError, Message
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Handle, History, Run
from engine.runs.task import State
from engine.runs.topics import open_task

FORMAT = 2
MANIFEST = "run.json"
MOST_BYTES = 180_000_000
MANIFEST_BYTES = 1_000_000
# Format 1 lacks these settings. Its weights belong to the vocabulary that these values give.
AS_IN_FORMAT_1 = {
    "language-model": {"whole_file": True, "by_script": False},
    "word-vectors": {"whole_file": True, "by_script": False},
    "pretrain": {"whole_file": True, "by_script": False},
    "fine-tune": {"whole_file": True, "by_script": False},
    "translation": {"by_script": False},
}
# Format 1's names for the Transformer's weights, as patterns, and today's.
RENAMED_WEIGHTS = {
    r"\.own\.": ".self_attention.",
    r"\.cross\.": ".cross_attention.",
    r"\.norms\.feed\.": ".norms.feed_forward.",
    r"^(body\.)?blocks\.": r"\1stack.blocks.",
}


class Data(BaseModel):
    id: str = Field(max_length=64)
    name: str = ""  # of a file; empty for the catalogue


class Manifest(BaseModel):
    format: int
    task: str
    spec: dict[str, Any]
    data: list[Data] = Field(min_length=1, max_length=2)  # and the text of its pretraining, if any
    history: History
    view: dict[str, Any] | None = None  # how the app showed it


def packed(run: Run, view: dict[str, Any] | None = None) -> bytes:
    """Without the optimiser's memory. A large run keeps fewer checkpoints, and always its last."""
    size = sum(array.nbytes for array in _weights(run.checkpoint().state).values())
    count = min(len(run.points), max(1, (MOST_BYTES - MANIFEST_BYTES) // max(size, 1)))
    kept = sorted(np.linspace(len(run.points) - 1, 0, count).round().astype(int).tolist())
    manifest = Manifest(
        format=FORMAT,
        task=run.spec.task,
        spec=run.spec.model_dump(),
        data=[Data(id=source.id, name=source.name) for source in filter(None, (run.source, run.source.base))],
        history=History(points=tuple(run.points[n] for n in kept), diverged_at=run.history.diverged_at),
        view=view,
    )
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        for checkpoint in map(run.checkpoint, kept):
            archive.writestr(_member(checkpoint.step), safetensors.numpy.save(_weights(checkpoint.state)))
    return content.getvalue()


def read_manifest(path: Path) -> Manifest:
    """It also checks the sizes and checksums of the whole file."""
    with _opened(path) as archive:
        if MANIFEST not in archive.namelist():
            raise _damaged()
        megabytes = allowed(math.ceil(1.1 * MOST_BYTES / MEGABYTE))
        if sum(member.file_size for member in archive.infolist()) > megabytes * MEGABYTE:
            raise too_large(megabytes)
        if archive.getinfo(MANIFEST).file_size > MANIFEST_BYTES:
            raise InputError("This run file is larger than any that SeqLab writes.")
        found = json.loads(archive.read(MANIFEST))
        if found["format"] > FORMAT:
            raise InputError(
                "This run was saved by a newer SeqLab, in format {found}. This one reads format {known}; "
                "update it.",
                found=int(found["format"]),
                known=FORMAT,
            )
        manifest = _migrated(Manifest.model_validate(found))
        steps = [point.step for point in manifest.history.points]
        if (
            not steps
            or steps != sorted({*steps})
            or {*map(_member, steps)} - {*archive.namelist()}
            or archive.testzip()
        ):
            raise _damaged()
    return manifest


class Recording(Run):
    """A run that is read from its file. It is never trained further, and never enters the store."""

    def __init__(self, spec: Spec, source: Source, path: Path) -> None:
        super().__init__(spec, source, fresh=True)
        self.path, self.history = path, read_manifest(path).history
        self.head = self.checkpoint()

    @property
    def finished(self) -> bool:
        return True

    @property
    def planned(self) -> tuple[int, ...]:
        return self.positions

    @property
    def handle(self) -> Handle:
        return Handle(type(self), (self.spec, self.source, self.path))

    def finish(self, progress: Callable[[Run], None] = lambda run: None) -> Run:
        return self

    def _state(self, step: int) -> State:
        with _opened(self.path) as archive:
            state = safetensors.numpy.load(archive.read(_member(step)))
        for old, new in RENAMED_WEIGHTS.items():
            state = {re.sub(old, new, name): array for name, array in state.items()}
        return state


def check(handle: Handle) -> Message | None:
    """That a recording's settings pass every limit, and that its numbers are those of their model.

    It gives a warning if the weights no longer give the saved scores, as when a table was misread then.
    """
    run = handle.open()
    run.spec.check(run.source)
    with open_task(run.spec, run.source) as task:
        metrics, expected = task.evaluate().keys(), _layout(_weights(task.state()))
    for position, point in enumerate(run.points):
        state = run.checkpoint(position).state
        is_finite = all(np.isfinite(x).all() for x in [*state.values(), np.array([*point.metrics.values()])])
        if _layout(state) != expected or not metrics <= point.metrics.keys() or not is_finite:
            raise InputError("The numbers in this run file do not fit its settings. Save the run again.")
    if not run.source.path or "heldout_mse" not in metrics:
        return None
    with open_task(run.spec, run.source) as task:
        task.load(task.state() | run.checkpoint().state)
        if math.isclose(task.evaluate()["heldout_mse"], run.points[-1].metrics["heldout_mse"], rel_tol=0.01):
            return None
    return Message(
        "This run's file is now read differently than when the run was saved, so its scores do not match its "
        "pictures. Check how the file is read, or train it again."
    )


def _migrated(manifest: Manifest) -> Manifest:
    """The catalogue's data reads the same either way, so only a run on a user's file needs it."""
    if manifest.format == 1 and any(data.name for data in manifest.data):
        added = AS_IN_FORMAT_1.get(manifest.task, {})
        for settings in (manifest.view or {}).get("specs", {}).values():
            if settings.keys() == manifest.spec.keys() - {"data"}:
                settings.update(added)
        manifest.spec.update(added)
    return manifest


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError("Cannot open {path}: {cause}.", path=path.name, cause=error.strerror) from None
    except (
        OSError, ValueError, KeyError, AttributeError, TypeError, EOFError, RuntimeError, OverflowError,
        zlib.error, zipfile.BadZipFile, safetensors.SafetensorError,
    ):  # fmt: skip
        raise _damaged() from None


def _damaged() -> InputError:
    return InputError("This is not a SeqLab run file, or it is damaged or cut short. Try copying it again.")


def _member(step: int) -> str:
    return f"step-{step}.safetensors"


def _weights(state: State) -> State:
    return {name: array for name, array in state.items() if not name.startswith("optimiser.")}


def _layout(state: State) -> dict[str, object]:
    return {name: (array.shape, array.dtype) for name, array in state.items()}
