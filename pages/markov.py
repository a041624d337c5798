"""Markov chains: one table of next-step probabilities, and all that follows from it."""

from engine.data.catalogue import suited_settings
from engine.markov.chain import MAX_STATES, Chain, estimate
from engine.messages import N_
from engine.text.tokens import Tokenising
from engine.text.weights import read_weight
from seqlab.labs.choices import Choices, Settled
from seqlab.labs.data import pick_data
from seqlab.labs.elements import Card, Columns, Parts, Row, Shown, Sidebar, Stack, Text, note
from seqlab.labs.inputs import Button, Pick, Slider, Stops, Switch, Tabs, Weights, as_typed, draws
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import markov as views
from seqlab.views.text import visible

WEATHER = [N_("Sun"), N_("Fog"), N_("Rain"), N_("Snow"), N_("Wind"), N_("Hail")]
FIRST_WEIGHTS = [[0.8, 0.15, 0.05], [0.3, 0.4, 0.3], [0.2, 0.2, 0.6]]
ORIGINS = {"table": N_("Your table"), "text": N_("A text")}
HEIGHT = 320


def page(visit: Visit) -> Parts:
    yield Sidebar(origin := Switch(_("The chain comes from"), "markov.origin", ORIGINS, width="stretch"))
    chain = yield from from_text(visit) if visit[origin] == "text" else from_table(visit)
    names = {str(n): visible(state) for n, state in enumerate(chain.states)}
    start = Pick(_("Start in"), f"markov.start.{len(names)}", names)
    walkers = Stops(_("Simulated walkers"), "markov.walkers", [10, 30, 100, 300, 1000, 10_000], 1000)
    yield Sidebar(start, walkers)
    walk = views.Walk(chain, int(visit[start]), visit[walkers])
    yield walk.scores()
    yield Columns(
        Card(_("The chain"), Shown(views.graph(chain), key="chain")),
        Card(_("Where it is after k steps"), Shown(walk.after_k_steps(), height=HEIGHT)),
        widths=[9, 11],
    )
    tabs = {
        ("matrix", N_("The matrix")): matrix(visit, chain),
        ("backwards", N_("Backwards")): backwards(visit, chain),
        ("hidden-states", N_("Hidden states")): hidden_states(visit),
    }
    yield Tabs("markov.tab", tabs)


def from_table(visit: Visit) -> Parts[Chain]:
    yield Sidebar(states := Slider(_("States"), "markov.states", 2, len(WEATHER), 3))
    count = visit[states]
    names = [_(state) for state in WEATHER[:count]]
    first = [
        [(row[j] if j < 3 else 0.1) for j in range(count)]
        for row in (FIRST_WEIGHTS + [[0.2] * 3] * 3)[:count]
    ]
    table = Weights(_("Your table"), f"markov.weights.{count}", first, dict.fromkeys(names, 56), names)
    place = Sidebar if count <= 3 else Stack  # a wider table needs the page
    yield place(note(_("From a row's state to a column's. Each row is scaled to add up to 1.")), table)
    return Chain.from_weights(names, [[read_weight(cell) for cell in row] for row in as_typed(visit[table])])


def from_text(visit: Visit) -> Parts[Chain]:
    choices = Choices(visit, "markov", Tokenising)
    source = yield from pick_data(choices, "text", "state-of-the-union")
    config = Tokenising.among({"unit": "characters", **suited_settings(source), **choices.values})
    meaning = _("The commonest tokens, and one state for all the others.")
    count = Slider(_("States"), "markov.tokens", 2, MAX_STATES, 4, help=meaning)
    yield Sidebar(choices.controls(config, "unit", "cleaning"), count), Settled(choices, config)
    return visit.run_job(_("Counting the text…"), estimate, source, config, visit[count])


def matrix(visit: Visit, chain: Chain) -> Parts:
    yield (k := Slider(_("Steps, k"), "markov.power", 1, 32, 2, width=400))
    yield Shown(views.matrix_power(chain, visit[k]), as_bars=True)


def backwards(visit: Visit, chain: Chain) -> Parts:
    draw, figure = draws("markov.draw"), views.reversed_graph(chain)
    another = Button(_("Another path"), {draw.key: visit[draw] + 1}, icon=":material/refresh:")
    yield Columns(
        Card(figure.title, Shown(figure, key="reversed")),
        [draw, views.both_ways(chain, visit[draw]), another],
        widths=[9, 11],
    )


def hidden_states(visit: Visit) -> Parts:
    yield Text(
        _(
            "Someone tosses one of two biased coins, and now and then swaps them. You see only the tosses. "
            "Which coin is it?"
        )
    )
    stay = Slider(_("Chance of keeping the coin"), "markov.stay", 0.5, 0.99, 0.95)
    bias = Slider(_("Each coin's bias"), "markov.bias", 0.5, 0.99, 0.75)
    yield Row(stay, bias, gap="large")
    yield Shown(views.hidden_states(visit[stay], visit[bias]), height=HEIGHT)
