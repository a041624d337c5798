"""The labs, in the order of the course."""

from dataclasses import dataclass
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType

from engine.installation import APP
from engine.messages import N_
lazy from seqlab.labs.elements import Parts
lazy from seqlab.labs.visit import Visit

STORES = {"beam-search": "beam", "word-vectors": "vectors"}


@dataclass(frozen=True)
class Lab:
    path: str  # its address, and the name of its page, lesson and picture
    section: str
    title: str
    question: str
    module: str  # what its workers need to import
    book: str  # the sections of Dive into Deep Learning that it goes with

    @property
    def store(self) -> str:
        """How the keys of its choices begin."""
        return STORES.get(self.path, self.path)

    def owns(self, key: str) -> bool:
        """The labs with a translator share the sentence to translate."""
        start = key.partition(".")[0]
        return start == self.store or (start == "sentence" and self.module == "engine.translation.task")

    def page(self, visit: Visit) -> Parts:
        return _module(self.path.replace("-", "_")).page(visit)


@cache
def _module(name: str) -> ModuleType:
    """By its path, since `pages/` lies beside the package in a checkout, and within it once installed."""
    found = spec_from_file_location(f"pages.{name}", APP / "pages" / f"{name}.py")
    assert found and found.loader
    found.loader.exec_module(module := module_from_spec(found))
    return module


LABS = [
    Lab(
        "forecasting",
        N_("Sequences"),
        N_("Forecasting"),
        N_("Why is the far future so much harder than the next step?"),
        "engine.forecasting.task",
        "8.1",
    ),
    Lab(
        "markov",
        N_("Sequences"),
        N_("Markov chains"),
        N_("What follows if only the present matters?"),
        "engine.markov.chain",
        "8.1, 9.4",
    ),
    Lab(
        "zipf",
        N_("Text"),
        N_("Zipf's law"),
        N_("Why is most of a vocabulary made of rare words?"),
        "engine.text.zipf",
        "8.2, 8.3",
    ),
    Lab(
        "ngrams",
        N_("Text"),
        N_("N-grams"),
        N_("How far can counting alone predict a language?"),
        "engine.language.counting",
        "8.3",
    ),
    Lab(
        "subwords",
        N_("Text"),
        N_("Subwords"),
        N_("How can a small vocabulary spell every word?"),
        "engine.text.merging",
        "14.6",
    ),
    Lab(
        "recurrent",
        N_("Recurrent networks"),
        N_("Recurrent models"),
        N_("What does a network remember as it reads?"),
        "engine.language.task",
        "8.4–8.6, 9.1–9.4",
    ),
    Lab(
        "gradients",
        N_("Recurrent networks"),
        N_("Gradients"),
        N_("Why is the distant past so hard to learn from?"),
        "engine.gradients.task",
        "8.5, 8.7",
    ),
    Lab(
        "translation",
        N_("Translation"),
        N_("Translation"),
        N_("How does one sentence become another?"),
        "engine.translation.task",
        "9.5–9.7, 10.4",
    ),
    Lab(
        "beam-search",
        N_("Translation"),
        N_("Beam search"),
        N_("Why is the best next word not always the best choice?"),
        "engine.translation.task",
        "9.8",
    ),
    Lab(
        "bleu",
        N_("Translation"),
        N_("BLEU"),
        N_("How can counting judge a translation?"),
        "engine.translation.bleu",
        "9.7",
    ),
    Lab(
        "attention",
        N_("Attention"),
        N_("Attention"),
        N_("How does a query choose among keys?"),
        "engine.attention.task",
        "10.1–10.3",
    ),
    Lab(
        "transformer",
        N_("Attention"),
        N_("Transformer"),
        N_("What can attention do with no recurrence at all?"),
        "engine.translation.task",
        "10.5–10.7",
    ),
    Lab(
        "word-vectors",
        N_("Representations"),
        N_("Word vectors"),
        N_("How does the company a word keeps become its meaning?"),
        "engine.embeddings.task",
        "14.1–14.7",
    ),
    Lab(
        "context",
        N_("Representations"),
        N_("Words in context"),
        N_("Why is one vector a word not enough?"),
        "engine.contextual.task",
        "14.8–14.10",
    ),
]

BY_PATH = {lab.path: lab for lab in LABS}
