"""Beam search: the tree of a real search, on a table, a translator or a language model."""

from functools import partial

from engine.language.spec import LanguageSpec
from engine.messages import N_
from engine.text.search import Searching
from engine.translation.table import BOOK_TABLE, SYMBOLS, table_decoder
from engine.translation.widths import find_disagreement, try_widths
from seqlab.labs.choices import Choices, Settled
from seqlab.labs.data import pick_data
from seqlab.labs.elements import (
    Card,
    Changes,
    Columns,
    Into,
    Parts,
    Row,
    Sidebar,
    Slot,
    Text,
    info,
    side_by_side,
    small,
)
from seqlab.labs.inputs import Action, Button, Radio, Slider, Tabs, TextBox, Weights, as_typed
from seqlab.labs.parts.searching import search_tabs, search_tree
from seqlab.labs.parts.translating import Bench, open_bench
from seqlab.labs.parts.writing import open_text
from seqlab.labs.playing import Play
from seqlab.labs.stage import Stage
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import language, search, translation
from seqlab.views.figure import Caption
from seqlab.views.frame import Frame
from seqlab.views.search import Searches
lazy from engine.contextual.published.jobs import PART, searched  # the other models do without these
lazy from seqlab.labs.parts.shelf import answered, is_ready, pick_model
lazy from seqlab.views.readers import remarks

MODELS = {
    "table": N_("The book's table"),
    "translator": N_("A translator"),
    "language": N_("A language model"),
    "published": N_("GPT-2"),
}


def page(visit: Visit) -> Parts:
    choices = Choices(visit, "beam", Searching)
    config, model = Searching(**choices.values), Radio(_("Search"), "beam.model", MODELS)
    yield Sidebar(model, choices.controls(config, "width", "alpha")), Settled(choices, config)
    views = {
        "table": on_table,
        "translator": on_translator,
        "language": on_language_model,
        "published": on_gpt,
    }
    yield views[visit[model]](visit, config)


def on_table(visit: Visit, config: Searching) -> Parts:
    steps = Slider(_("Most steps T"), "beam.table.steps", 1, 7, 4)
    prefix = TextBox(_("Forced prefix"), "beam.table.prefix", "", max_chars=20, placeholder="A C")
    columns = {symbol: 62 if len(symbol) > 1 else 50 for symbol in SYMBOLS}
    table = Weights(_("P(next | prefix)"), "beam.table", BOOK_TABLE, columns)
    rows = as_typed(visit[table])
    reset = (
        Button(_("Reset"), {table.key: None}, icon=":material/undo:")
        if rows != as_typed(BOOK_TABLE)
        else None
    )
    advice = _(
        "Edit a number, or add a row. A row is scaled to sum to 1, and a prefix with no row gets equal odds."
    )
    top, left = Slot(), Slot()
    yield Sidebar(steps, prefix), top
    yield Columns(left, Card(table.label, table, small(advice), beside_title=reset), widths=[8, 5])
    searches = Searches.of(table_decoder(rows, visit[steps], visit[prefix]), config, " ".join)
    yield Into(top, searches.scores())
    yield Into(left, search_tree(visit, searches, width=585))
    yield Tabs("beam.tab", search_tabs(searches))


def on_translator(visit: Visit, config: Searching) -> Parts:
    bench = yield from open_bench(visit, "beam.translator", {"preset": "quick"}, ["model", "preset"])
    yield bench.play(partial(translate, bench, config))


def translate(bench: Bench, config: Searching, frame: Frame, stage: Stage) -> Parts:
    visit, label = stage.visit, _("Forced prefix")
    box = TextBox(label, f"beam.prefix.{bench.source.id}", "", placeholder=label, hides_label=True, width=170)
    text, prefix = visit[bench.sentence], visit[box]

    def disagreement() -> Changes | str:
        stage.playback.seek(frame.position)
        doing = _("Searching held-out sentences…")
        if found := visit.run_job(doing, find_disagreement, frame.run.handle, frame.position, config, text):
            return {bench.sentence.key: found, box.key: "", "beam.until": None}
        return _(
            "Greedy does as well on all the sentences tried. Move the training slider back, to a less "
            "certain model."
        )

    find = Action(
        _("Find a disagreement"), icon=":material/call_split:", is_disabled=config.width == 1, do=disagreement
    )
    yield (top := Slot()), Row(bench.sentence, bench.another(), box, find, gap="xsmall")
    searches = translation.searches(frame, text, prefix, config)
    yield Into(top, searches.scores())
    yield search_tree(
        visit,
        searches,
        remark=translation.search_remark(frame, text),
        rewind=lambda share: translation.searches(frame.at(share), text, prefix, config),
    )
    widths = {("against-width", N_("Against width")): held_out_widths(config, frame, stage)}
    yield stage.tabs("beam.tab", search_tabs(searches) | widths)


def held_out_widths(config: Searching, frame: Frame, stage: Stage) -> Parts:
    if stage.playback.playing or not (
        trials := stage.meanwhile(try_widths, frame.run.handle, frame.position, config.alpha)
    ):
        yield info(_("Searching held-out sentences, once the training stands still…"))
    else:
        yield side_by_side(search.held_out_widths(trials), height=260)


def on_language_model(visit: Visit, config: Searching) -> Parts:
    choices = Choices(visit, "beam.language", LanguageSpec)
    yield Sidebar(steps := Slider(_("Most steps T"), "beam.length", 1, 15, 6))
    source = yield from pick_data(choices, "text", "state-of-the-union")
    wanted = {"unit": "words", "cleaning": "lower"} | choices.values
    yield Sidebar(choices.controls(LanguageSpec(**wanted), "model", "preset"))
    dataset = yield from open_text(choices, source, LanguageSpec.data_config(source, wanted))
    spec = LanguageSpec.suited_to(dataset, source, wanted)
    yield Play(choices, spec, source, partial(continue_text, visit[steps], config), data=dataset)


def continue_text(steps: int, config: Searching, frame: Frame, stage: Stage) -> Parts:
    box = TextBox(
        _("Forced prefix"), f"beam.opening.{stage.source.id}", frame.data.opening(), hides_label=True
    )
    yield (top := Slot()), Row(Text(box.label, width="content"), box, vertical_alignment="center")
    searches = language.searches(frame, prefix := stage.visit[box], steps, config)
    yield Into(top, searches.scores())
    yield search_tree(
        stage.visit, searches, rewind=lambda share: language.searches(frame.at(share), prefix, steps, config)
    )
    yield stage.tabs("beam.tab", search_tabs(searches))


def on_gpt(visit: Visit, config: Searching) -> Parts:
    steps = Slider(_("Most steps T"), "beam.published.steps", 1, 15, 4)
    model, shelf = pick_model(visit, _("Model"), "beam.published", kinds=["gpt"])
    yield Sidebar(steps, shelf)
    if not (yield from is_ready(visit, model)):
        return
    box = TextBox(
        _("Forced prefix"),
        "beam.published.prefix",
        "The students opened their",
        max_chars=6000,
        hides_label=True,
    )
    yield (top := Slot()), box
    ask = partial(answered, visit, model, searched, prefix := visit[box], visit[steps])
    beam = ask(config)
    searches = Searches(
        beam.problem,
        config,
        lambda tokens: prefix.rstrip()[-60:] + "".join(tokens).replace(PART, ""),
        lambda width: ask(config.but(width=width)).found,
        beam.greedy,
    )
    yield Into(top, searches.scores())
    remark = remarks(beam.input)
    if PART in beam.spellings.values():
        remark += Caption("{mark} is a token that holds only part of a character.", mark=PART)
    yield search_tree(visit, searches, remark=remark)
    yield Tabs("beam.tab", search_tabs(searches))
