"""What the labs that train a translator share: its data and settings, and the sentence to translate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from engine.data.pairs import PairReading
from engine.messages import InputError
from engine.runs.source import Source
from engine.runs.task import Metrics
from engine.translation.baselines import baselines
from engine.translation.dataset import DataConfig, Dataset, prepare
from engine.translation.spec import TranslationSpec
from seqlab.labs.choices import Choices
from seqlab.labs.data import pick_data
from seqlab.labs.elements import Part, Parts, Sidebar
from seqlab.labs.inputs import Button, TextBox
from seqlab.labs.pins import Pins
from seqlab.labs.playing import Play
from seqlab.labs.reading import describe_data, read_table
from seqlab.labs.stage import Stage
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views.frame import Frame

ADVANCED = ["width", "steps", "learning_rate", "decay_rate", "optimiser", "dropout", "smoothing"]
ADVANCED += ["weight_decay", "clip", "batch", "unit", "min_count", "max_tokens", "first_pairs", "seed"]


@dataclass(frozen=True)
class Bench:
    source: Source
    dataset: Dataset
    choices: Choices
    wanted: dict[str, Any]  # the lab's own defaults, under the visitor's choices
    spec: TranslationSpec

    @property
    def pins(self) -> Pins:
        return Pins(self.choices, self.spec, same=set(DataConfig.model_fields) - {"min_count", "first_pairs"})

    def play(self, draw: Callable[[Frame, Stage], Part], pins: Pins | None = None) -> Play:
        return Play(self.choices, self.spec, self.source, draw, pins, self.dataset)

    def but(self, **changes: Any) -> TranslationSpec:
        """With the defaults that follow from the changes."""
        return TranslationSpec.suited_to(self.dataset, self.source, self.wanted | changes)

    def baselines(self, stage: Stage) -> dict[str, Metrics]:
        return stage.meanwhile(baselines, self.source, self.dataset.config) or {}

    @property
    def sentence(self) -> TextBox:
        """The text to translate, which is the same in every lab."""
        first = next(iter(self.dataset.examples), "")
        return TextBox(_("A sentence to translate"), f"sentence.{self.source.id}", first, hides_label=True)

    def another(self) -> Button:
        following = next(iter(self.dataset.examples_after(self.choices.visit[self.sentence])), "")
        return Button(
            _("Another"),
            {self.sentence.key: following},
            icon=":material/shuffle:",
            help=_("A held-out sentence, which the model has never seen."),
        )


def open_bench(visit: Visit, lab: str, defaults: Mapping[str, Any], fields: list[str]) -> Parts[Bench]:
    """Fill the sidebar. `fields` are the settings that matter most in this lab."""
    choices = Choices(visit, lab, TranslationSpec)
    source = yield from pick_data(choices, "pairs", "grammar-fr")
    wanted = {**defaults, **choices.values}
    draft = TranslationSpec(**wanted)
    yield Sidebar(choices.controls(draft, *fields))
    config = TranslationSpec.data_config(source, wanted)
    for_files = ["unit", "min_count"] if source.path else []
    yield Sidebar(choices.controls(config, *for_files))
    every = ["layers", *(["heads"] if draft.entry.has_heads else []), *ADVANCED]
    more = [field for field in every if field not in fields + for_files]
    try:
        dataset = yield from _open_pairs(choices, source, config)
        spec = TranslationSpec.suited_to(dataset, source, wanted)
    except InputError:
        yield choices.foot(draft.but(**config.model_dump()), *more)
        raise
    yield choices.foot(spec, *more)
    return Bench(source, dataset, choices, wanted, spec)


def _open_pairs(choices: Choices, source: Source, config: DataConfig) -> Parts[Dataset]:
    read = partial(choices.visit.prepare, _("Reading the pairs…"), prepare, source, config)
    dataset = yield from read_table(choices, source, config.part(PairReading), read)
    facts = _(
        "{pairs:,} training pairs and {heldout:,} held-out sentences. Vocabularies of {source:,} and "
        "{target:,}.",
        pairs=dataset.pairs,
        heldout=len(dataset.heldout),
        source=len(dataset.source.vocabulary),
        target=len(dataset.target.vocabulary),
    )
    yield describe_data(facts, dataset.share_used)
    return dataset
