"""Words in context: ELMo, GPT and BERT, pretrained live or published, and put to a task."""

from functools import partial

import streamlit as st

from engine.contextual.dataset import DataConfig, Dataset
from engine.contextual.spec import PretrainSpec
from engine.contextual.transfer.entries import METHODS
from engine.contextual.transfer.spec import FineTuneSpec, foundation
from engine.data.labelled import LabelReading
from engine.messages import N_
from engine.runs.source import Source
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.figures import panel
from seqlab.ui.parts.context.labelled import open_examples
from seqlab.ui.parts.context.subjects import Examples, Subject, open_text
from seqlab.ui.parts.shelf import is_ready, pick_model
from seqlab.ui.reading import describe_data
from seqlab.ui.refusing import refusals
from seqlab.ui.running.pins import Pins
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Stage, train_first
from seqlab.ui.serving.loading import load_engine
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import lazy_tabs, radio, switch, toggle
from seqlab.views import contextual as views
from seqlab.views.frame import Frame

MODES = {"word": N_("One word, two sentences"), "pretraining": N_("Pretraining"), "transfer": N_("Transfer")}
ORIGINS = {"here": N_("Trained here"), "published": N_("Published")}
ADVANCED = [
    "width",
    "layers",
    "heads",
    "max_tokens",
    "vocabulary",
    "steps",
    "batch",
    "learning_rate",
    "dropout",
]


def main() -> None:
    with st.sidebar:
        mode = radio(_("Words in context"), "context.mode", MODES, label_visibility="collapsed")
        origin = switch(_("Models"), "context.origin", ORIGINS, label_visibility="collapsed", width="stretch")
    if origin == "published":
        published(mode)
    elif mode == "transfer":
        transfer()
    else:
        trained_here(mode)


def trained_here(mode: str) -> None:
    choices = Choices("context", PretrainSpec)
    with st.sidebar:
        source = pick_data(choices, "text", "state-of-the-union")
        wanted = choices.values | ({"model": "bert"} if mode == "word" else {})
        draft = PretrainSpec(**wanted)
        choices.controls(draft, *(["model"] if mode != "word" else []), "preset")
    more = [*ADVANCED, "weight_decay", "seed"]
    more = [field for field in more if field != "heads" or draft.entry.has_attention]
    with choices.mending(draft, *more):
        dataset = open_text(source, draft.part(DataConfig))
        spec = PretrainSpec.suited_to(dataset, source, wanted)
    facts = _(
        "{sentences:,} sentences, a tenth of them held out. A vocabulary of {size:,} leaves {unknown:.0%} of "
        "the tokens unknown.",
        sentences=len(dataset.documents),
        size=len(dataset.vocabulary),
        unknown=dataset.unknown_share,
    )
    describe_data(facts, dataset.share_used)
    choices.finish(spec, *more)
    if mode == "word":
        rivals = [
            PretrainSpec.suited_to(dataset, source, wanted | {"model": name}) for name in ("elmo", "gpt")
        ]
        play(choices, spec, source, None, partial(one_word, source, dataset, rivals))
    else:
        pins = Pins(choices.name, spec, same=[*DataConfig.model_fields, "max_tokens", "model"])
        play(choices, spec, source, pins, partial(pretraining, source, dataset, spec), data=dataset)


def one_word(
    source: Source, dataset: Dataset, rivals: list[PretrainSpec], frame: Frame, stage: Stage
) -> None:
    from seqlab.ui.parts.context.same_word import every_use, same_word  # the controls need not wait for torch

    frames = [*filter(None, map(stage.follow, rivals)), frame]
    subjects = [Subject.trained(one, dataset) for one in frames]
    word = same_word(subjects, Examples.from_text(source, dataset))

    def mapped() -> None:
        if stage.playback.playing and not all(one.run.finished for one in frames):
            st.info(_("The map waits while the models train, to leave them the processor."))
        else:
            every_use(subjects, dataset, word)

    stage.tabs("context.word.tab", {("every-use-of-word", N_("Every use of the word")): mapped})


def pretraining(source: Source, dataset: Dataset, spec: PretrainSpec, frame: Frame, stage: Stage) -> None:
    from seqlab.ui.parts.context.pretraining import fill_blank, tabs

    subject, examples = Subject.trained(frame, dataset), Examples.from_text(source, dataset)
    show(views.scores(frame))
    left, right = st.columns(2)
    with left, panel():
        show(views.learning_curve(frame, pinned=stage.pinned), height=270)
    with right, panel(), refusals():
        fill_blank(subject, examples)
    stage.tabs(f"context.{spec.model}.tab", tabs(subject, examples))


def transfer() -> None:
    load_engine()
    from seqlab.ui.parts.context.transfer import Contest

    choices = Choices("context.transfer", FineTuneSpec)
    labelled, examples = open_examples(choices)
    with st.sidebar:
        draft = FineTuneSpec(**choices.values)
        choices.controls(draft, "model")
        methods = Contest.rivals(draft.model)
        shared = Choices("context", PretrainSpec)
        text = pick_data(shared, "text", "state-of-the-union", label=_("Pretraining text"), is_base=True)
    source = labelled.on(text)
    spec = FineTuneSpec.suited_to(examples, source, choices.values)
    for_files = ["whole_file"] if text.path else []
    choices.finish(spec, "examples", "preset", "steps", "learning_rate", "dropout", "seed", *for_files)
    dataset = open_text(text, DataConfig(whole_file=spec.whole_file, by_script=spec.by_script))
    st.sidebar.caption(
        _(
            "Pretraining never met {unknown:.0%} of this task's tokens. The networks read {cut:.0%} of its "
            "examples only in part.",
            unknown=examples.unknown_share(dataset.vocabulary),
            cut=examples.cut_share(PretrainSpec().max_tokens),
        )
    )
    if (unknown := examples.unknown_share(dataset.vocabulary)) > 0.4:
        st.caption(
            _(
                "The pretraining text lacks **{share:.0%}** of this task's tokens, so expect little from it.",
                share=unknown,
            )
        )
    if start := computed(_("Reading the text…"), foundation, spec, source):
        train_first(*start, _("Pretraining for {methods}…", methods=_(METHODS[spec.model].label)))
    play(choices, spec, source, None, Contest(source, examples, choices, spec, methods).draw)


def published(mode: str) -> None:
    with st.sidebar:
        model = pick_model(_("Model"), "context.published")
    if not is_ready(model):
        return
    load_engine()
    from seqlab.ui.parts.context import pretraining, probing, same_word

    subject, examples = Subject.published(model), Examples.for_model(model)
    if mode == "word":
        choices = Choices("context", PretrainSpec)
        with st.sidebar:
            source = pick_data(choices, "text", "state-of-the-union", label=_("Find the word's uses in"))
        word = same_word.same_word([subject], examples)
        if toggle(_("Every use of the word"), "context.uses", False):
            same_word.every_use([subject], open_text(source, DataConfig.among(choices.values)), word)
    elif mode == "pretraining":
        tabs = {("fill-in-blank", N_("Fill in a blank")): partial(pretraining.fill_blank, subject, examples)}
        lazy_tabs(f"context.published.{model.kind}.tab", tabs | pretraining.tabs(subject, examples))
    else:
        choices = Choices("context.transfer", FineTuneSpec)
        source, labelled = open_examples(choices)
        probing.probe(subject, source, labelled, LabelReading.among(choices.values))


main()
