"""Subwords: byte pair encoding, merge by merge, and the n-grams of fastText."""

from collections.abc import Iterator

from engine.messages import N_
from engine.text.merging import Learned, Merging, learn_text
from engine.text.tokens import clean
from seqlab.labs.choices import Choices, Settled
from seqlab.labs.data import pick_data
from seqlab.labs.elements import Card, Columns, Part, Parts, Row, Shown, Sidebar, Stack, note
from seqlab.labs.inputs import Button, Kept, Slider, Stops, Tab, Tabs, TextBox, Toggle
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import subwords as views
lazy from engine.contextual.published.jobs import tokenised  # the other tabs do without these
lazy from seqlab.labs.parts.shelf import answered, is_ready, pick_model


def page(visit: Visit) -> Parts:
    choices, source = Choices(visit, "subwords", Merging), None
    config = Merging(**choices.values)
    book = Toggle(_("The book's four words"), "subwords.book", False, help="fast, faster, tall, taller")
    yield Settled(choices, config), Sidebar(book)
    if not visit[book]:
        source = yield from pick_data(choices, "text", "state-of-the-union")
        yield Sidebar(choices.controls(config, "merges"))
    learned = visit.run_job(_("Learning the merges…"), learn_text, source, config)
    yield Sidebar(map(note, remarks(learned, config)))
    name, most = source.id if source else "book", len(learned.tokeniser.merges)
    merges = yield from choose_merges(visit, name, most)
    box = TextBox(_("A text to cut"), f"subwords.text.{name}", learned.example, hides_label=True)
    text = visit[box]
    yield views.scores(learned, merges)
    yield Columns(
        Card(_("A text to cut"), box, cut(learned, merges, text)),
        latest_merge(learned, merges) if most else None,
        widths=[7, 3],
    )
    tabs: dict[Tab, Part] = {
        ("tokens-per-word", N_("Tokens per word")): lambda: Shown(
            views.tokens_per_word(learned, merges), height=300
        ),
        ("vocabulary", N_("The vocabulary")): lambda: views.vocabulary(learned, merges),
        ("fasttext-n-grams", N_("fastText's n-grams")): ngrams(visit),
        ("bert-and-gpt-2", N_("BERT's and GPT-2's")): published(visit, learned, merges, text),
    }
    yield Tabs("subwords.tab", tabs)


def remarks(learned: Learned, config: Merging) -> Iterator[str]:
    if (count := len(learned.tokeniser.merges)) < config.merges:
        yield _(
            "It stopped after {count:,} merges: every word is one token, so no pair is left.", count=count
        )
    if learned.share_used < 1:
        yield _(
            "The commonest {share:.0%} of this text's different words are used.", share=learned.share_used
        )


def choose_merges(visit: Visit, name: str, most: int) -> Parts[int]:
    """The slider has every one of the first merges, which matter most, and the buttons reach the rest."""
    at = Kept(
        f"subwords.at.{name}", min(most, 10 if name == "book" else 300), lambda count: 0 <= count <= most
    )
    merges = visit[at]
    rounded = (int(float(f"{1.1**n:.2g}")) for n in range(100) if 1.1**n < 0.95 * most)
    marks = sorted({*range(min(most, 40)), *rounded, most, merges})
    yield Row(
        Button(_("Back"), {at.key: merges - 1}, icon=":material/skip_previous:", is_disabled=merges == 0),
        Button(
            _("Merge"),
            {at.key: merges + 1},
            icon=":material/skip_next:",
            type="primary",
            is_disabled=merges == most,
        ),
        Stops(_("Merges"), at.key, marks, merges, hides_label=True) if most else at,
        vertical_alignment="center",
    )
    return merges


def cut(learned: Learned, merges: int, text: str) -> Parts:
    yield Shown(views.trees(learned, merges, text), key="trees")
    yield views.cut(learned, merges, text)


def latest_merge(learned: Learned, merges: int) -> Card:
    title = _("Merge {number:,}", number=merges) if merges else _("The first merge will be")
    return Card(title, Shown(views.merge(learned, max(merges, 1)), key="pairs"))


def ngrams(visit: Visit) -> Parts:
    boxes = [
        TextBox(title, f"subwords.word.{example}", example, max_chars=30)
        for title, example in ((_("A word"), "where"), (_("Another word"), "somewhere"))
    ]
    lengths = Slider(_("Lengths n"), "subwords.lengths", 1, 6, (3, 6))
    yield Row(boxes, lengths, gap="medium")
    yield views.shared_ngrams([clean(visit[box], "lower").strip() for box in boxes], *visit[lengths])


def published(visit: Visit, learned: Learned, merges: int, text: str) -> Parts:
    model, shelf = pick_model(visit, _("Tokeniser"), "subwords.published")
    yield Stack(shelf, width=300, gap="xsmall")
    if (yield from is_ready(visit, model, weights=False)):
        pieces, size = answered(visit, model, tokenised, text)
        yield views.published(model.entry, pieces, size, len(learned.tokeniser.encode(text, merges)))
