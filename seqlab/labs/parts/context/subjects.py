"""A model that a view can question, and the sentences to try on it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from engine.contextual import uses
from engine.contextual.dataset import DataConfig, Dataset, prepare
from engine.contextual.entries import PretrainEntry
from engine.contextual.published import jobs
from engine.contextual.published.shelf import Published
from engine.runs.keeping import keep_result
from engine.runs.source import Source
from seqlab.labs.elements import Part, Parts, Row
from seqlab.labs.inputs import Button, TextBox
from seqlab.labs.parts.shelf import answered, title
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views.charts.curves import MODEL_COLOURS
from seqlab.views.frame import Frame
lazy from engine.contextual.reader import Trained  # the controls need not wait for torch

MAX_TYPED = 6000  # more than any model reads, so that a long text is cut with a note


@dataclass(frozen=True)
class Examples:
    visit: Visit
    store: str  # under which typed text is remembered
    meanings: Sequence[tuple[str, ...]]
    blanks: Sequence[str]
    pairs: Sequence[tuple[str, ...]]

    @classmethod
    def from_text(cls, visit: Visit, source: Source, dataset: Dataset) -> Examples:
        return cls(
            visit, f"context.{source.id}", uses.meanings(dataset), uses.blanks(dataset), uses.pairs(dataset)
        )

    @classmethod
    def for_model(cls, visit: Visit, model: Published) -> Examples:
        if not model.knows_chinese:
            return cls(visit, "context.published", uses.MEANINGS, uses.BLANKS, uses.PAIRS)
        return cls(
            visit,
            "context.chinese",
            uses.CHINESE_MEANINGS + uses.MEANINGS,
            uses.CHINESE_BLANKS + uses.BLANKS,
            uses.CHINESE_PAIRS + uses.PAIRS,
        )

    def typed(
        self,
        name: str,
        fields: dict[str, int | None],
        examples: Sequence[tuple[str, ...]],
        beside: Part = None,
    ) -> Parts[list[str]]:
        """A row of text boxes, each a label with its width, and a button that fills in the next example."""
        boxes = [
            TextBox(
                label,
                f"{self.store}.{name}.{n}",
                example,
                max_chars=MAX_TYPED,
                placeholder=label,
                hides_label=True,
                width=width or "stretch",
            )
            for n, ((label, width), example) in enumerate(zip(fields.items(), examples[0], strict=True))
        ]
        texts = [self.visit[box] for box in boxes]
        place = examples.index(tuple(texts)) + 1 if tuple(texts) in examples else 0
        changes = {box.key: text for box, text in zip(boxes, examples[place % len(examples)], strict=True)}
        another = Button(_("Another"), changes, key=f"another.{name}", icon=":material/shuffle:")
        yield Row(boxes, another, beside, gap="xsmall", vertical_alignment="center")
        return texts


@dataclass(frozen=True)
class Subject:
    title: str
    entry: PretrainEntry
    ask: Callable[..., Any]  # takes one of the diagnostics and its arguments after the reader
    is_published: bool = False

    @classmethod
    def trained(cls, frame: Frame, dataset: Dataset) -> Subject:
        reader = Trained.of(frame.run, frame.position, dataset)
        return cls(_(reader.entry.label), reader.entry, partial(_ask, reader))

    @classmethod
    def published(cls, visit: Visit, model: Published) -> Subject:
        ask = partial(answered, visit, model, jobs.ask)
        return cls(title(model), model.entry, ask, is_published=True)

    @property
    def colour(self) -> str:
        return MODEL_COLOURS[self.entry.name]


def open_text(visit: Visit, source: Source, config: DataConfig) -> Dataset:
    return visit.prepare(_("Reading the text…"), prepare, source, config)


@keep_result
def _ask[T](reader: Hashable, question: Callable[..., T], *arguments: Hashable) -> T:
    """A page asks again whenever it is drawn."""
    return question(reader, *arguments)
