"""Word vectors: train them in seconds or import them, explore the space, and see how the methods work."""

from functools import partial
from typing import Any

from engine.data.decoding import Decoding
from engine.embeddings.baselines import baselines
from engine.embeddings.dataset import DataConfig, prepare
from engine.embeddings.entries import MODELS
from engine.embeddings.files import open_vectors
from engine.embeddings.space import Space
from engine.embeddings.spec import VectorSpec
from engine.messages import N_, InputError
from engine.runs.task import Metrics
from seqlab.labs.choices import Choices
from seqlab.labs.data import NothingYet, pick_data
from seqlab.labs.elements import Parts, Sidebar, info, note, on_cards, side_by_side
from seqlab.labs.inputs import Radio, Switch, Tabs
from seqlab.labs.parts.projector import Moment
from seqlab.labs.parts.vector_workings import workings
from seqlab.labs.parts.word_views import Explorer
from seqlab.labs.pins import Pins
from seqlab.labs.playing import Play
from seqlab.labs.stage import Stage
from seqlab.labs.visit import Visit
from seqlab.language import _, say
from seqlab.views import embeddings as views
from seqlab.views.frame import Frame
lazy from engine.contextual.published.jobs import word_table  # the other modes do without these
lazy from seqlab.labs.parts.shelf import answered, is_ready, pick_model

MODES = {
    "train": N_("Train on a text"),
    "import": N_("Import vectors"),
    "published": N_("From BERT or GPT-2"),
    "workings": N_("How it works"),
}
ADVANCED = ["epochs", "learning_rate", "min_count", "vocabulary", "unit", "cleaning", "threads", "seed"]


def page(visit: Visit) -> Parts:
    yield Sidebar(mode := Radio(_("Word vectors"), "vectors.mode", MODES, hides_label=True))
    yield {"train": train, "import": imported, "published": published, "workings": workings}[visit[mode]](
        visit
    )


def train(visit: Visit) -> Parts:
    choices = Choices(visit, "vectors", VectorSpec)
    source = yield from pick_data(choices, "text", "state-of-the-union")
    draft = VectorSpec(**choices.values)
    yield Sidebar(
        choices.controls(draft, "model", *([] if draft.entry.fits_counts else ["objective"]), "preset")
    )
    config = VectorSpec.data_config(choices.values)
    more = ["dimensions", "window", *draft.entry.settings, *ADVANCED]
    try:
        dataset = visit.prepare(_("Reading the text…"), prepare, source, config)
        spec = VectorSpec.suited_to(dataset, source, choices.values)
    except InputError:
        yield choices.foot(draft, *more)
        raise
    facts = _("{tokens:,} tokens, read {epochs} times.", tokens=dataset.blocks.size, epochs=spec.epochs)
    threads = _("Several threads: this run cannot be repeated exactly.") if spec.threads > 1 else ""
    warning = _("Vectors learn whatever their text repeats, its prejudices included.")
    yield Sidebar(note(f"{facts} {warning} {threads}")), choices.foot(spec, *more)
    pins = Pins(choices, spec, same=DataConfig.model_fields)
    yield Play(choices, spec, source, partial(draw, choices), pins, dataset)


def draw(choices: Choices, frame: Frame[VectorSpec], stage: Stage) -> Parts:
    source = stage.source
    explorer = Explorer(
        stage.visit, views.space_at(frame), f"vectors.word.{source.id}", famous=bool(source.path)
    )
    counted = stage.meanwhile(baselines, source, frame.data.config) or {}
    yield views.scores(frame, baselines=counted)
    yield explorer.main_picture(frame.key, stage.meanwhile, lambda share: moment(frame.at(share)))
    tabs = explorer.tabs() | {
        ("two-runs", N_("Two runs")): compare(explorer, choices, frame, stage),
        ("learning", N_("Learning")): learning(frame, stage, counted),
        ("export", N_("Export")): explorer.export(),
    }
    yield stage.tabs("vectors.tab", tabs)


def moment(frame: Frame[VectorSpec]) -> Moment:
    return frame.key, views.space_at(frame)


def compare(explorer: Explorer, choices: Choices, frame: Frame[VectorSpec], stage: Stage) -> Parts:
    """Beside the pinned runs or, with none, beside another seed or model."""
    spec, others = frame.spec, stage.pinned
    if not others:
        rivals = {"seed": N_("Another seed")} | {
            model: name for model, name in MODELS.labels.items() if model != spec.model
        }
        yield (switch := Switch(_("The other run"), f"vectors.rival.{spec.model}", rivals))
        rival = stage.visit[switch]
        change = {"seed": spec.next_seed} if rival == "seed" else {"model": rival}
        other = VectorSpec.suited_to(frame.data, stage.source, choices.values | change)
        if not (frames := (yield from stage.alongside(other))):
            return
        others = {_(rivals[rival]): frames[0]}
    spaces = {_("This run"): explorer.space} | {name: views.space_at(run) for name, run in others.items()}
    yield on_cards(views.shared_neighbours(spaces, explorer.word), key="rival")


def learning(frame: Frame, stage: Stage, counted: dict[str, Metrics]) -> Parts:
    names: list[Any] = [name for name in views.SCORES if name in frame.metrics]
    curve = partial(views.learning_curve, frame, pinned=stage.pinned, baselines=counted)
    yield side_by_side([curve(score=name) for name in names], height=300)


def imported(visit: Visit) -> Parts:
    choices = Choices(visit, "vectors.import", Decoding)
    try:
        source = yield from pick_data(choices, "vectors", "")
    except NothingYet:
        yield info(
            _(
                "Add a file of vectors with *Use your own*, in the sidebar: a word2vec or GloVe text file "
                "of up to 200 MB, or the Embedding Projector's two files."
            )
        )
        return
    reading = Decoding(**choices.values)
    yield Sidebar(choices.controls(reading, "encoding"))
    space, found, scores, coverage = visit.run_job(_("Reading the file…"), open_vectors, source, reading)
    yield Sidebar(note("  \n".join(map(say, found.notes))))
    yield explore(visit, space, source.id, scores, coverage)


def published(visit: Visit) -> Parts:
    model, shelf = pick_model(visit, _("Model"), "vectors.published")
    about = _(
        "The rows of its input embedding that are whole words: static vectors, before any layer has "
        "read them."
    )
    yield Sidebar(
        shelf, note(about), note(_("Vectors learn whatever their text repeats, its prejudices included."))
    )
    if (yield from is_ready(visit, model)):
        space, scores, coverage = answered(visit, model, word_table)
        yield explore(visit, space, model.title, scores, coverage)


def explore(visit: Visit, space: Space, name: str, scores: Metrics, coverage: Metrics) -> Parts:
    yield views.space_scores(space, scores, coverage, None)
    explorer = Explorer(visit, space, f"vectors.word.{name}", famous=True)
    yield explorer.main_picture(name, partial(visit.run_job, _("Drawing the map…")))
    yield Tabs("vectors.tab", explorer.tabs() | {("export", N_("Export")): explorer.export()})
