"""N-grams: a language model made of counts, and why it needs smoothing."""

from engine.data.catalogue import suited_settings
from engine.language import counting
from engine.language.counting import Counting
from engine.language.dataset import DataConfig, Dataset
from engine.messages import N_
from engine.runs.source import Source
from seqlab.labs.choices import Choices, Settled
from seqlab.labs.data import pick_data
from seqlab.labs.elements import Card, Columns, Part, Parts, Row, Shown, Sidebar, Text, latex, small
from seqlab.labs.inputs import Tab, Tabs, TextBox
from seqlab.labs.parts.writing import open_text, sampling_menu
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views.language import sample_figure
from seqlab.views.ngrams import FORMULAS, Counted

HEIGHT = 350


def page(visit: Visit) -> Parts:
    choices = Choices(visit, "ngrams", Counting)
    source = yield from pick_data(choices, "text", "state-of-the-union")
    config = Counting.among({**suited_settings(source), **choices.values})
    yield Sidebar(choices.controls(config, "order", "smoothing")), Settled(choices, config)
    data_config = config.part(DataConfig)
    dataset = yield from open_text(choices, source, data_config)
    yield Sidebar(choices.advanced(config, "epsilon", "vocabulary", "first_tokens"))
    scores = visit.run_job(
        _("Counting the text…"), counting.score_orders, source, data_config, config.epsilon
    )
    counted = Counted(dataset, config, scores)
    context = TextBox(_("Context"), f"ngrams.context.{source.id}", dataset.opening(), hides_label=True)

    def next_token() -> Shown:
        found = visit.run_job(
            _("Counting the text…"), counting.next_tokens, source, config, visit[context], ""
        )
        return Shown(counted.next_token(found), height=HEIGHT - 56)

    yield counted.scores()
    yield Columns(
        Card(_("Perplexity against order"), Shown(counted.perplexity_by_order(), height=HEIGHT)),
        Card(_("The next token"), context, next_token),
        widths=[11, 9],
    )
    tabs: dict[Tab, Part] = {
        ("arithmetic", N_("The arithmetic")): arithmetic(visit, source, counted, visit[context]),
        ("unseen-n-grams", N_("Unseen n-grams")): lambda: Shown(counted.unseen(), height=280),
        ("write", N_("Write")): write(visit, source, dataset, config, visit[context]),
    }
    yield Tabs("ngrams.tab", tabs)


def arithmetic(visit: Visit, source: Source, counted: Counted, context: str) -> Parts:
    config = counted.config
    token = TextBox(
        _("Token to explain"), f"ngrams.token.{source.id}", "", placeholder=_("The likeliest"), width=240
    )
    yield token
    found = visit.run_job(
        _("Counting the text…"), counting.next_tokens, source, config, context, visit[token]
    )
    yield latex(FORMULAS[config.smoothing]), map(Text, counted.arithmetic(found))
    if config.smoothing == "kneser-ney" and len(found.steps) > 1:
        yield small(
            _(
                "Each line leans on the one above it. Only the last counts occurrences; the others count "
                "how many different tokens came before."
            )
        )


def write(visit: Visit, source: Source, dataset: Dataset, config: Counting, context: str) -> Parts:
    sampling, menu = sampling_menu(visit, "ngrams")
    yield Row(menu)
    sample = visit.run_job(_("Writing…"), counting.sample, source, config, context, sampling)
    yield sample_figure(sample, dataset.joint)
