import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.forecasting import diagnostics
from engine.forecasting.diagnostics import Forecasts
from engine.forecasting.spec import ForecastSpec
from engine.runs.source import Source
from seqlab.labs.choices import Choices
from seqlab.labs.course import BY_PATH
from seqlab.labs.elements import elements_of
from seqlab.labs.inputs import Number, Pills, Slider, Stops, Switch, Tabs, TextBox, Toggle, Weights, draws
from seqlab.labs.pins import Pins
from seqlab.labs.unseen import PatientVisit, scene_of
from seqlab.labs.visit import Visit
from seqlab.views import forecasting
from seqlab.views.frame import Frame

SCALARS = (
    st.none() | st.booleans() | st.integers(-3, 12) | st.floats(allow_nan=False) | st.text("ab", max_size=4)
)
JSON = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("a"), inner))
# An input, a value that it takes, and one that it does not.
INPUTS = [
    (Toggle("", "x", True), False, "no"),
    (TextBox("", "x", "a", max_chars=2), "bb", "bbb"),
    (Number("", "x", 1, 9, 3), 9, 10),
    (Slider("", "x", 0.0, 2.0, 1.5), 2, 2.1),
    (Slider("", "x", 1, 6, (3, 6)), [2, 2], [4, 2]),
    (Stops("", "x", [1, 10], 10), 1, 5),
    (Switch("", "x", {"a": "A", "b": "B"}), "b", "B"),
    (Pills("", "x", {"a": "A", "b": "B"}, ["a"]), [], ["a", ["b"]]),
    (Weights("", "x", [[1]], {"a": 50}, ["a"]), [["1/3"]], [[1], [2]]),
    (Weights("", "x", [["", 1]], {"a": 50}), [["A", 2], [None, None]], [[3, 1]]),
    (Tabs("x", {("a", "A"): None, ("b", "B"): None}), "b", "c"),
    (draws("x"), 7, -1),
]


@pytest.mark.parametrize(("one", "good", "bad"), INPUTS)
def test_an_input_takes_its_own_values_and_names_any_other(one, good, bad):
    assert (json.loads(json.dumps(one.value_in({"x": good}))), one.refused_in({"x": good})) == (good, set())
    assert (one.value_in({"x": bad}), one.refused_in({"x": bad})) == (one.default, {"x"})
    assert (one.value_in({}), one.refused_in({})) == (one.default, set())


@pytest.mark.parametrize("one", [case[0] for case in INPUTS])
@given(JSON)
def test_whatever_a_link_holds_a_page_gets_a_value_of_the_declared_type(one, value):
    found = one.value_in({"x": value})
    assert type(found) is type(one.default) and one.allows(found)


def test_a_link_holds_the_choices_on_the_page_and_no_others():
    stored = {"bleu.k": 2, "bleu.corpus.0": "in a tab that is closed", "zipf.query": "in another lab"}
    values = scene_of(BY_PATH["bleu"], stored).values
    assert (values["bleu.k"], values["bleu.tab"], values.keys() & stored.keys()) == (2, "working", {"bleu.k"})


def test_a_pins_chip_removes_only_that_pin_whatever_was_removed_since_it_was_drawn():
    spec, stored = ForecastSpec.resolve(Source("sine"), {}), {}
    pins = Pins(Choices(Visit(None, stored), "forecasting", ForecastSpec), spec, same=[])
    for window in (2, 3, 5):
        stored |= pins.setting(spec.but(window=window), pinned=True)
    for chip in list(elements_of(pins.chips().parts))[:2]:
        stored |= chip.changes()
    assert [pin.window for pin in pins.specs] == [5]


def test_a_refusal_leaves_the_controls_that_can_mend_it():
    scene = scene_of(BY_PATH["bleu"], {"bleu.references": ""})
    assert scene.refusal
    assert ("bleu.references" in scene.controls, scene.tabs) == (True, {"bleu.tab": "A whole corpus"})


@pytest.mark.parametrize("limit", [0, diagnostics.SLOW])
def test_only_a_slow_forecaster_is_asked_in_a_worker_and_it_gives_the_same_errors(limit, monkeypatch):
    monkeypatch.setattr(diagnostics, "SLOW", limit)
    run, jobs = scene_of(BY_PATH["forecasting"], {}).frame.run, []

    def run_job(*call):
        jobs.append(call)
        return PatientVisit(None, {}).run_job("", *call)

    there, here = (forecasting.ask(Frame(run, 5, None, by), Forecasts.score) for by in (run_job, None))
    assert (there.mse, len(jobs)) == (pytest.approx(here.mse), 0 if limit else 1)
