"""Word vectors: train them in seconds or import them, explore the space, and see how the methods work."""

from functools import partial
from typing import Any

import streamlit as st

from engine.data.decoding import Decoding
from engine.embeddings.baselines import baselines
from engine.embeddings.dataset import DataConfig, prepare
from engine.embeddings.entries import MODELS
from engine.embeddings.files import open_vectors
from engine.embeddings.space import Space
from engine.embeddings.spec import VectorSpec
from engine.messages import N_
from engine.runs.task import Metrics
from seqlab.language import _, say
from seqlab.ui.components import show, show_cards, show_row
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import NothingYet, pick_data
from seqlab.ui.parts.projector import Moment
from seqlab.ui.parts.vector_workings import workings
from seqlab.ui.parts.word_views import Explorer
from seqlab.ui.running.pins import Pins
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Stage
from seqlab.ui.serving.waiting import computed, prepared
from seqlab.ui.widgets import Tabs, lazy_tabs, radio, switch
from seqlab.views import embeddings as views
from seqlab.views.frame import Frame
lazy from engine.contextual.published.jobs import word_table  # the other modes do without these
lazy from seqlab.ui.parts.shelf import answered, is_ready, pick_model

MODES = {
    "train": N_("Train on a text"),
    "import": N_("Import vectors"),
    "published": N_("From BERT or GPT-2"),
    "workings": N_("How it works"),
}
OWN_FIELDS = {"glove": ["cap"], "fasttext": ["negatives", "subsample", "shortest", "longest", "buckets"]}
ADVANCED = ["epochs", "learning_rate", "min_count", "vocabulary", "unit", "cleaning", "threads", "seed"]


def main() -> None:
    with st.sidebar:
        mode = radio(_("Word vectors"), "vectors.mode", MODES, label_visibility="collapsed")
    {"train": train, "import": imported, "published": published, "workings": workings}[mode]()


def train() -> None:
    choices = Choices("vectors", VectorSpec)
    with st.sidebar:
        source = pick_data(choices, "text", "state-of-the-union")
        draft = VectorSpec(**choices.values)
        choices.controls(draft, "model", *([] if draft.entry.fits_counts else ["objective"]), "preset")
    config = VectorSpec.data_config(choices.values)
    more = [
        "dimensions",
        "window",
        *OWN_FIELDS.get(draft.model, ["negatives", "subsample"]),
        *ADVANCED,
    ]
    with choices.mending(draft, *more):
        dataset = prepared(_("Reading the text…"), prepare, source, config)
        spec = VectorSpec.suited_to(dataset, source, choices.values)
    facts = _("{tokens:,} tokens, read {epochs} times.", tokens=dataset.blocks.size, epochs=spec.epochs)
    threads = _("Several threads: this run cannot be repeated exactly.") if spec.threads > 1 else ""
    warning = _("Vectors learn whatever their text repeats, its prejudices included.")
    st.sidebar.caption(f"{facts} {warning} {threads}")
    choices.finish(spec, *more)
    pins = Pins(choices.name, spec, same=DataConfig.model_fields)
    play(choices, spec, source, pins, partial(draw, choices), data=dataset)


def draw(choices: Choices, frame: Frame[VectorSpec], stage: Stage) -> None:
    source = stage.source
    explorer = Explorer(views.space_at(frame), f"vectors.word.{source.id}", famous=bool(source.path))
    counted = stage.meanwhile(baselines, source, frame.data.config) or {}
    show(views.scores(frame, baselines=counted))
    explorer.main_picture(frame.key, stage.meanwhile, lambda share: moment(frame.at(share)))
    tabs: Tabs = explorer.tabs() | {
        ("two-runs", N_("Two runs")): partial(compare, explorer, choices, frame, stage),
        ("learning", N_("Learning")): partial(learning, frame, stage, counted),
        ("export", N_("Export")): explorer.export,
    }
    stage.tabs("vectors.tab", tabs)


def moment(frame: Frame[VectorSpec]) -> Moment:
    return frame.key, views.space_at(frame)


def compare(explorer: Explorer, choices: Choices, frame: Frame[VectorSpec], stage: Stage) -> None:
    """Beside the pinned runs or, with none, beside another seed or model."""
    spec, others = frame.spec, stage.pinned
    if not others:
        rivals = {"seed": N_("Another seed")} | {
            model: name for model, name in MODELS.labels.items() if model != spec.model
        }
        rival = switch(_("The other run"), f"vectors.rival.{spec.model}", rivals)
        change = {"seed": spec.next_seed} if rival == "seed" else {"model": rival}
        if not (
            frames := stage.alongside(VectorSpec.suited_to(frame.data, stage.source, choices.values | change))
        ):
            return
        others = {_(rivals[rival]): frames[0]}
    spaces = {_("This run"): explorer.space} | {name: views.space_at(run) for name, run in others.items()}
    show_cards(views.shared_neighbours(spaces, explorer.word), key="rival")


def learning(frame: Frame, stage: Stage, counted: dict[str, Metrics]) -> None:
    names: list[Any] = [name for name in views.SCORES if name in frame.metrics]
    curve = partial(views.learning_curve, frame, pinned=stage.pinned, baselines=counted)
    show_row([curve(score=name) for name in names], height=300)


def imported() -> None:
    choices = Choices("vectors.import", Decoding)
    try:
        with st.sidebar:
            source = pick_data(choices, "vectors", "")
    except NothingYet:
        st.info(
            _(
                "Add a file of vectors with *Use your own*, in the sidebar: a word2vec or GloVe text file "
                "of up to 200 MB, or the Embedding Projector's two files."
            )
        )
        return
    reading = Decoding(**choices.values)
    with st.sidebar:
        choices.controls(reading, "encoding")
    space, found, scores, coverage = computed(_("Reading the file…"), open_vectors, source, reading)
    st.sidebar.caption("  \n".join(map(say, found.notes)))
    explore(space, source.id, scores, coverage)


def published() -> None:
    with st.sidebar:
        model = pick_model(_("Model"), "vectors.published")
        st.caption(
            _(
                "The rows of its input embedding that are whole words: static vectors, before any layer has "
                "read them."
            )
        )
        st.caption(_("Vectors learn whatever their text repeats, its prejudices included."))
    if is_ready(model):
        space, scores, coverage = answered(model, word_table)
        explore(space, model.title, scores, coverage)


def explore(space: Space, name: str, scores: Metrics, coverage: Metrics) -> None:
    show(views.space_scores(space, scores, coverage, None))
    explorer = Explorer(space, f"vectors.word.{name}", famous=True)
    explorer.main_picture(name, partial(computed, _("Drawing the map…")))
    lazy_tabs("vectors.tab", explorer.tabs() | {("export", N_("Export")): explorer.export})


main()
