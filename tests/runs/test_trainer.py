import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError, train
from engine.forecasting.spec import ForecastSpec
from engine.runs import spec as spec_module
from engine.runs.source import Source
from engine.runs.trainer import advance

SINE = Source("sine")


@pytest.mark.parametrize(("model", "optimiser"), [("mlp", "adam"), ("gru", "momentum"), ("linear", "sgd")])
@settings(max_examples=8)
@given(slices=st.lists(st.integers(0, 12), max_size=6))
def test_any_slicing_gives_the_same_weights(model, optimiser, slices):
    spec = ForecastSpec.resolve(SINE, {"model": model, "optimiser": optimiser, "steps": 30, "window": 3})
    whole = advance(spec, SINE, None, 30)
    head, scores = None, []
    for steps in [*slices, 30]:
        torch.manual_seed(steps)  # whatever else happens in a worker between two slices
        piece = advance(spec, SINE, head, steps)
        head = piece.head
        scores += [(checkpoint.step, metrics) for checkpoint, metrics in piece.evaluations]
    np.testing.assert_equal(head.state, whole.head.state)
    assert scores == [(checkpoint.step, metrics) for checkpoint, metrics in whole.evaluations]
    assert tuple(step for step, _ in scores) == spec.positions()


def test_a_spent_budget_ends_a_slice_after_one_step():
    assert advance(ForecastSpec.resolve(SINE, {}), SINE, None, 50, budget=0).head.step == 1


def test_training_leaves_torch_as_it_found_it():
    before = torch.get_rng_state(), torch.get_num_threads()
    train("forecast", steps=2)
    assert torch.equal(torch.get_rng_state(), before[0])
    assert torch.get_num_threads() == before[1]


@pytest.mark.parametrize("steps", [100, 5000])
def test_a_diverging_run_keeps_its_last_finite_state(steps):
    run = train("forecast", optimiser="sgd", learning_rate=100, steps=steps)
    assert run.finished
    assert run.points[-1].step < run.history.diverged_at < 100
    assert all(np.isfinite(tensor).all() for tensor in run.checkpoint().state.values())
    assert all(math.isfinite(score) for point in run.points for score in point.metrics.values())
    assert f"step {run.history.diverged_at}:" in str(run.failure)
    assert "Lower the learning rate" in str(run.failure)
    np.testing.assert_equal(
        advance(run.spec, SINE, None, run.points[-1].step).head.state, run.checkpoint().state
    )


def test_clipping_saves_that_run():
    assert train("forecast", optimiser="sgd", learning_rate=100, clip=0.05).failure is None


@given(st.integers(1, spec_module.MAX_STEPS))
def test_positions_rise_from_the_first_step_to_the_last(steps):
    positions = ForecastSpec(steps=steps).positions()
    gaps = np.diff(positions)
    assert (positions[0], positions[-1]) == (0, steps)
    assert 0 < gaps[0] <= gaps[-1]
    assert gaps.all()


def test_the_key_follows_the_spec_and_the_engine(monkeypatch):
    key = ForecastSpec(window=4).key()
    assert key == ForecastSpec(window="4").key() != ForecastSpec(window=4, seed=1).key()
    monkeypatch.setattr(spec_module, "task_digest", lambda package: "changed")
    assert ForecastSpec(window=4).key() != key


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("window", 0, "from 1 to 256"),
        ("window", "x", "whole number"),
        ("model", "lstm", "linear, mlp, gru"),
        ("learning_rate", "nan", "a number"),
        ("colour", 1, "no setting"),
    ],
)
def test_a_bad_setting_says_what_is_accepted(field, value, cause):
    with pytest.raises(InputError, match=cause):
        ForecastSpec(**{field: value})
