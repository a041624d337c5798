"""What the language-model labs share: the choice of text, and the controls of a sample."""

from engine.language.dataset import DataConfig, Dataset, prepare
from engine.language.sampling import Sampling
from engine.runs.source import Source
from seqlab.labs.choices import Choices, Settled
from seqlab.labs.elements import Part, Parts, Popover, Sidebar
from seqlab.labs.inputs import Button
from seqlab.labs.reading import describe_data
from seqlab.labs.visit import Visit
from seqlab.language import _


def open_text(choices: Choices, source: Source, config: DataConfig) -> Parts[Dataset]:
    """The prepared text. The sidebar gets its controls, and says what the models will read."""
    yield Sidebar(choices.controls(config, "unit", "cleaning"))
    dataset = choices.visit.prepare(_("Reading the text…"), prepare, source, config)
    facts = _(
        "{train:,} training tokens; a vocabulary of {size:,}, with {unknown:.1%} of the held-out tenth "
        "unknown.",
        train=dataset.train_end,
        size=len(dataset.vocabulary),
        unknown=dataset.unknown_share,
    )
    yield describe_data(facts, dataset.share_used)
    return dataset


def sampling_menu(visit: Visit, lab: str) -> tuple[Sampling, Part]:
    """The chosen sampling, and its controls: a small menu, and a button for another sample."""
    choices = Choices(visit, f"{lab}.sampling", Sampling)
    sampling = Sampling(**choices.values)
    return sampling, [
        Settled(choices, sampling),
        Button(_("Again"), choices.setting(draw=sampling.draw + 1), icon=":material/refresh:", is_small=True),
        Popover(_("Sampling"), choices.controls(sampling, "temperature", "top_k"), size="small"),
    ]
