"""Words in context: ELMo, GPT and BERT, pretrained live or published, and put to a task."""

from functools import partial

from engine.contextual.dataset import DataConfig, Dataset
from engine.contextual.spec import PretrainSpec
from engine.contextual.transfer.entries import METHODS
from engine.contextual.transfer.spec import FineTuneSpec, foundation
from engine.data.labelled import LabelReading
from engine.messages import N_, InputError
from seqlab.labs.choices import Choices
from seqlab.labs.data import pick_data
from seqlab.labs.elements import Columns, Guard, Panel, Part, Parts, Shown, Sidebar, info, note
from seqlab.labs.inputs import Radio, Switch, Tab, Tabs, Toggle
from seqlab.labs.parts.context.labelled import open_examples
from seqlab.labs.parts.context.subjects import Examples, Subject, open_text
from seqlab.labs.parts.shelf import is_ready, pick_model
from seqlab.labs.pins import Pins
from seqlab.labs.playing import Play
from seqlab.labs.reading import describe_data
from seqlab.labs.stage import Stage
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import contextual as views
from seqlab.views.frame import Frame
lazy from seqlab.labs.parts.context.pretraining import (  # the controls need not wait for torch
    fill_blank,
    tabs,
)
lazy from seqlab.labs.parts.context.probing import probe
lazy from seqlab.labs.parts.context.same_word import every_use, same_word
lazy from seqlab.labs.parts.context.transfer import Contest

MODES = {"word": N_("One word, two sentences"), "pretraining": N_("Pretraining"), "transfer": N_("Transfer")}
ORIGINS = {"here": N_("Trained here"), "published": N_("Published")}
ADVANCED = ["width", "layers", "heads", "max_tokens", "vocabulary", "steps", "batch", "learning_rate"]
ADVANCED += ["dropout", "weight_decay", "seed"]


def page(visit: Visit) -> Parts:
    mode = Radio(_("Words in context"), "context.mode", MODES, hides_label=True)
    origin = Switch(_("Models"), "context.origin", ORIGINS, hides_label=True, width="stretch")
    yield Sidebar(mode, origin)
    if visit[origin] == "published":
        yield published(visit, visit[mode])
    elif visit[mode] == "transfer":
        yield transfer(visit)
    else:
        yield trained_here(visit, visit[mode])


def trained_here(visit: Visit, mode: str) -> Parts:
    choices = Choices(visit, "context", PretrainSpec)
    source = yield from pick_data(choices, "text", "state-of-the-union")
    wanted = choices.values | ({"model": "bert"} if mode == "word" else {})
    draft = PretrainSpec(**wanted)
    yield Sidebar(choices.controls(draft, *(["model"] if mode != "word" else []), "preset"))
    more = [field for field in ADVANCED if field != "heads" or draft.entry.has_attention]
    try:
        dataset = open_text(visit, source, draft.part(DataConfig))
        spec = PretrainSpec.suited_to(dataset, source, wanted)
    except InputError:
        yield choices.foot(draft, *more)
        raise
    facts = _(
        "{sentences:,} sentences, a tenth of them held out. A vocabulary of {size:,} leaves {unknown:.0%} of "
        "the tokens unknown.",
        sentences=len(dataset.documents),
        size=len(dataset.vocabulary),
        unknown=dataset.unknown_share,
    )
    yield describe_data(facts, dataset.share_used), choices.foot(spec, *more)
    if mode == "word":
        rivals = [
            PretrainSpec.suited_to(dataset, source, wanted | {"model": name}) for name in ("elmo", "gpt")
        ]
        yield Play(choices, spec, source, partial(one_word, dataset, rivals))
    else:
        pins = Pins(choices, spec, same=[*DataConfig.model_fields, "max_tokens", "model"])
        yield Play(choices, spec, source, pretraining, pins, dataset)


def one_word(dataset: Dataset, rivals: list[PretrainSpec], frame: Frame, stage: Stage) -> Parts:
    frames = [*filter(None, map(stage.follow, rivals)), frame]
    subjects = [Subject.trained(one, dataset) for one in frames]
    word = yield from same_word(subjects, Examples.from_text(stage.visit, stage.source, dataset))
    uses: Part = every_use(stage.visit, subjects, dataset, word)
    if stage.playback.playing and not all(one.run.finished for one in frames):
        uses = info(_("The map waits while the models train, to leave them the processor."))
    yield stage.tabs("context.word.tab", {("every-use-of-word", N_("Every use of the word")): uses})


def pretraining(frame: Frame[PretrainSpec], stage: Stage) -> Parts:
    subject, examples = (
        Subject.trained(frame, frame.data),
        Examples.from_text(stage.visit, stage.source, frame.data),
    )
    yield views.scores(frame)
    yield Columns(
        Panel(Shown(views.learning_curve(frame, pinned=stage.pinned), height=270)),
        Panel(Guard(fill_blank(subject, examples))),
    )
    yield stage.tabs(f"context.{frame.spec.model}.tab", tabs(subject, examples))


def transfer(visit: Visit) -> Parts:
    visit.load_engine()
    choices = Choices(visit, "context.transfer", FineTuneSpec)
    labelled, examples = yield from open_examples(choices)
    draft = FineTuneSpec(**choices.values)
    yield Sidebar(choices.controls(draft, "model"))
    methods = yield from Contest.rivals(visit, draft.model)
    shared = Choices(visit, "context", PretrainSpec)
    text = yield from pick_data(
        shared, "text", "state-of-the-union", label=_("Pretraining text"), is_base=True
    )
    source = labelled.on(text)
    spec = FineTuneSpec.suited_to(examples, source, choices.values)
    for_files = ["whole_file"] if text.path else []
    yield choices.foot(spec, "examples", "preset", "steps", "learning_rate", "dropout", "seed", *for_files)
    dataset = open_text(visit, text, DataConfig(whole_file=spec.whole_file, by_script=spec.by_script))
    unknown = examples.unknown_share(dataset.vocabulary)
    facts = _(
        "Pretraining never met {unknown:.0%} of this task's tokens. The networks read {cut:.0%} of its "
        "examples only in part.",
        unknown=unknown,
        cut=examples.cut_share(PretrainSpec().max_tokens),
    )
    yield Sidebar(note(facts))
    if unknown > 0.4:
        yield note(
            _(
                "The pretraining text lacks **{share:.0%}** of this task's tokens, so expect little from it.",
                share=unknown,
            )
        )
    if start := visit.run_job(_("Reading the text…"), foundation, spec, source):
        visit.train_first(*start, _("Pretraining for {methods}…", methods=_(METHODS[spec.model].label)))
    yield Play(choices, spec, source, Contest(source, examples, choices, spec, methods).draw)


def published(visit: Visit, mode: str) -> Parts:
    model, shelf = pick_model(visit, _("Model"), "context.published")
    yield Sidebar(shelf)
    if not (yield from is_ready(visit, model)):
        return
    visit.load_engine()
    subject, examples = Subject.published(visit, model), Examples.for_model(visit, model)
    if mode == "word":
        choices = Choices(visit, "context", PretrainSpec)
        source = yield from pick_data(
            choices, "text", "state-of-the-union", label=_("Find the word's uses in")
        )
        word = yield from same_word([subject], examples)
        yield (mapped := Toggle(_("Every use of the word"), "context.uses", False))
        if visit[mapped]:
            yield every_use(
                visit, [subject], open_text(visit, source, DataConfig.among(choices.values)), word
            )
    elif mode == "pretraining":
        first: dict[Tab, Part] = {("fill-in-blank", N_("Fill in a blank")): fill_blank(subject, examples)}
        yield Tabs(f"context.published.{model.kind}.tab", first | tabs(subject, examples))
    else:
        choices = Choices(visit, "context.transfer", FineTuneSpec)
        source, labelled = yield from open_examples(choices)
        yield probe(visit, subject, source, labelled, LabelReading.among(choices.values))
