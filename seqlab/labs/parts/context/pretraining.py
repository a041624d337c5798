"""What pretraining asks of a model, on the visitor's own sentences."""

from collections.abc import Callable

from engine.contextual import diagnostics
from engine.contextual.records import (
    Continuation,
    InputAttention,
    InputEmbeddings,
    MaskedInput,
    MaskPredictions,
    NextSentencePrediction,
)
from engine.messages import N_
from seqlab.labs.elements import Columns, Empty, Fold, Part, Parts, Shown, Stack, info, side_by_side, small
from seqlab.labs.inputs import Button, Tab, draws
from seqlab.labs.parts.context.subjects import Examples, Subject
from seqlab.labs.parts.heads import HeadPanels
from seqlab.labs.parts.writing import sampling_menu
from seqlab.language import _
from seqlab.views import readers


def fill_blank(subject: Subject, examples: Examples) -> Parts:
    blanks = [(one,) for one in examples.blanks]
    (text,) = yield from examples.typed("blank", {_("A sentence with one _"): None}, blanks)
    found: MaskPredictions = subject.ask(diagnostics.fill_mask, text)
    yield side_by_side(readers.guesses(subject.entry, found), key="guesses")


def tabs(subject: Subject, examples: Examples) -> dict[Tab, Part]:
    views: dict[tuple[str, ...], dict[Tab, Callable[[Subject, Examples], Parts]]] = {
        ("both",): {
            ("bert-input", N_("BERT's input")): summed,
            ("masking", N_("Masking")): masking,
            ("next-sentence", N_("Next sentence")): next_sentence,
            ("heads", N_("Attention heads")): heads,
        },
        ("left",): {
            ("continue-text", N_("Continue a text")): continuing,
            ("heads", N_("Attention heads")): heads,
            ("gpt-input", N_("GPT's input")): summed,
        },
        ("left", "right"): {("continue-text", N_("Continue a text")): continuing},
    }
    return {label: view(subject, examples) for label, view in views[subject.entry.sides].items()}


def summed(subject: Subject, examples: Examples) -> Parts:
    texts = yield from _sentences(subject, examples)
    found: InputEmbeddings = subject.ask(diagnostics.input_embeddings, *texts)
    yield Shown(readers.input_embeddings(found), key="summed")


def masking(subject: Subject, examples: Examples) -> Parts:
    texts = yield from _sentences(subject, examples)
    yield (draw := draws("context.masking"))
    found: MaskedInput = subject.ask(diagnostics.mask_input, number := examples.visit[draw], *texts)
    yield readers.masked_input(found)
    yield Shown(figure := readers.masking(found), with_caption=False)
    yield Button(_("Draw again"), {draw.key: number + 1}, icon=":material/casino:")
    yield small(figure.caption)


def next_sentence(subject: Subject, examples: Examples) -> Parts:
    texts = yield from _sentences(subject, examples)
    found: NextSentencePrediction = subject.ask(diagnostics.predict_next_sentence, *texts)
    if found.is_next is None:
        yield info(
            _("This model was not trained to judge pairs. Tiny BERT, BERT base and Multilingual BERT were.")
        )
    else:
        yield Shown(readers.next_sentence(subject.entry, found.input, found.is_next), key="verdict")


def continuing(subject: Subject, examples: Examples) -> Parts:
    openings = [(blank.partition("_")[0].strip(),) for blank in examples.blanks]
    config, menu = sampling_menu(examples.visit, "context")
    (text,) = yield from examples.typed("opening", {_("A few words"): None}, openings, beside=menu)
    found: Continuation = subject.ask(diagnostics.continue_text, text, config)
    yield readers.continuation(found)


def heads(subject: Subject, examples: Examples) -> Parts:
    texts = yield from _sentences(subject, examples)
    found: InputAttention = subject.ask(diagnostics.attention_maps, *texts)
    told = readers.remarks(found.input).text
    yield Stack(small(told)) if told else Empty()  # the pictures keep their place
    views = HeadPanels(examples.visit, f"context.{subject.entry.name}", found.attention)
    yield Columns(views.every_head(), views.one_head(size=(540, 460)), widths=[4, 5])
    yield Fold(_("One weight"), views.one_cell(), key="context.cell")


def _sentences(subject: Subject, examples: Examples) -> Parts[list[str]]:
    if subject.entry.is_masked:
        return examples.typed("pair", {_("Sentence A"): None, _("Sentence B"): None}, examples.pairs)
    singles = list(dict.fromkeys(pair[:1] for pair in examples.pairs))
    return examples.typed("single", {_("A sentence"): None}, singles)
