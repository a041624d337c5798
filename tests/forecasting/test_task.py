import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, read_series, train
from engine.data.series import Series
from engine.forecasting.baselines import least_squares, seasonal
from engine.forecasting.diagnostics import Forecasts, baseline_rmse, break_down, worst_stretch
from engine.forecasting.problem import pose
from engine.forecasting.spec import ForecastSpec
from engine.forecasting.traits import find_season, wanders

MODELS = ["linear", "mlp", "gru"]


def trained(data, **choices):
    return Forecasts.of(train("forecast", data, **choices), -1, read_series(data))


def column(values):
    return "x\n" + "\n".join(map(str, values))


def test_sine_is_learned_to_near_its_noise():
    errors = [train("forecast", "sine", seed=seed).points[-1].metrics["heldout_mse"] for seed in range(5)]
    assert 0.035 < np.mean(errors) <= 0.055


def test_co2_beats_the_last_value_at_1_12_and_52_weeks():
    model = np.mean([trained("co2", seed=seed).errors.mse for seed in range(5)], axis=0)
    x = read_series("co2").values[-458:]
    for k in (1, 12, 52):
        assert model[k - 1] < np.nanmean((x[k:] - x[:-k]) ** 2)


def test_a_users_trending_series_gets_differencing_and_its_season(saved):
    t = np.arange(400)
    values = 0.3 * t + 5 * np.sin(2 * np.pi * t / 24) + np.random.default_rng(0).normal(0, 0.5, 400)
    run = train("forecast", saved(column(values)))
    assert (run.spec.difference, run.spec.season, run.spec.window) == (True, 24, 25)
    assert run.points[-1].metrics["heldout_mse"] < run.spec.baselines(run.source)["last-value"]["heldout_mse"]


@pytest.mark.parametrize("strategy", ["recursive", "direct"])
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("difference", [{}, {"difference": False}])
def test_the_heldout_part_never_reaches_training(model, strategy, difference, saved):
    walk = np.random.default_rng(0).standard_normal(200).cumsum()
    walk[[30, 158, 159]] = np.nan  # a gap at the split must not be filled from beyond it
    moved = walk + 1000 * (np.arange(200) >= 160)
    choices = {"model": model, "strategy": strategy, "steps": 15, **difference}
    runs = [train("forecast", saved(column(x), f"{n}.csv"), **choices) for n, x in enumerate((walk, moved))]
    assert runs[0].spec.but(data="") == runs[1].spec.but(data="")
    np.testing.assert_equal(runs[0].checkpoint().state, runs[1].checkpoint().state)
    assert runs[0].points[-1].metrics["train_mse"] == runs[1].points[-1].metrics["train_mse"]
    assert "last-value" in runs[0].spec.baselines(runs[0].source)


@pytest.mark.parametrize("model", MODELS)
def test_a_rollout_equals_rereading_its_own_predictions(model):
    spec = ForecastSpec(model=model, window=5, hidden=7)
    network, z = spec.entry.build(spec, None), torch.randn(3, 5)
    rolled = network.roll_out(z, 11)
    whole, _ = network(torch.cat([z, rolled[:, :-1]], dim=1))
    torch.testing.assert_close(whole[..., 0], rolled)


@pytest.mark.parametrize("strategy", ["recursive", "direct"])
@pytest.mark.parametrize("model", MODELS)
def test_every_parameter_learns(model, strategy):
    run = train("forecast", "sunspots", model=model, strategy=strategy, steps=5)
    first, last = run.checkpoint(0).state, run.checkpoint().state
    assert all((first[name] != last[name]).any() for name in first)


@pytest.mark.parametrize("strategy", ["recursive", "direct"])
def test_errors_by_horizon_equal_a_loop_over_origins(strategy, saved):
    x = np.sin(np.arange(120) / 3) + np.arange(120) / 20
    x[[100, 110]] = np.nan
    forecasts = trained(saved(column(x)), strategy=strategy, horizon=6, steps=10)
    misses = {k: [] for k in range(1, 7)}
    for origin in range(95, 119):
        rollout = forecasts.roll_out(origin)
        for k, (step, value) in enumerate(zip(rollout.steps, rollout.values, strict=True)):
            if k and step < 120 and not np.isnan(x[step]):
                misses[k].append(abs(value - x[step]))
    np.testing.assert_allclose(
        forecasts.errors.mse, [np.mean(np.square(m)) for m in misses.values()], rtol=1e-4
    )
    np.testing.assert_allclose(
        forecasts.errors.high, [np.quantile(m, 0.9, method="lower") for m in misses.values()], rtol=1e-4
    )
    ahead = forecasts.ahead(0)[4]
    assert ahead.steps[0] == 99
    assert ahead.values[0] == pytest.approx(forecasts.roll_out(95).values[4], rel=1e-5)


def test_the_curves_first_point_is_the_runs_own_score():
    assert trained("co2").errors.mse[0] == pytest.approx(
        train("forecast", "co2").points[-1].metrics["heldout_mse"]
    )


@given(st.integers(1, 9), st.integers(1, 8), st.booleans())
def test_targets_restore_to_the_series(window, horizon, difference):
    x = np.random.default_rng(window).normal(50, 3, 80).cumsum()
    problem = pose(Series("x", x), 0.2, window, horizon, difference)
    origins = problem.train_origins[:10]
    future = x[origins[:, None] + np.arange(1, horizon + 1)]
    np.testing.assert_allclose(
        problem.restore(origins, problem.targets(origins, horizon), stepwise=False), future
    )
    np.testing.assert_allclose(
        problem.restore(origins, problem.z[origins[:, None] + np.arange(1, horizon + 1)], stepwise=True),
        future,
    )


@pytest.mark.parametrize("difference", [False, True])
def test_least_squares_continues_a_linear_recurrence_exactly(difference):
    problem = pose(Series("x", 3 + np.sin(0.4 * np.arange(200))), 0.2, 2, 20, difference)
    assert problem.mse(least_squares(problem, problem.heldout_origins)).max() < 1e-12


def test_the_seasonal_baseline_repeats_the_last_cycle():
    assert seasonal(np.arange(10.0), np.array([6]), 7, 3).tolist() == [[4, 5, 6, 4, 5, 6, 4]]


def test_seasons_and_wandering():
    assert find_season(read_series("sunspots").values, 100) in {10, 11}
    assert find_season(read_series("el-nino").values, 100) == 12
    noise = np.random.default_rng(0).standard_normal(500)
    assert (find_season(noise, 100), wanders(noise)) == (0, False)
    assert (find_season(noise.cumsum(), 100), wanders(noise.cumsum())) == (0, True)


@pytest.mark.parametrize("seed", range(3))
def test_what_the_lesson_asks_students_to_find(seed):
    sine = trained("sine", seed=seed).errors
    assert sine.growth > 2
    assert trained("sine", seed=seed, window=4).errors.mse[15] > sine.mse[15]
    assert (
        trained("chaos", seed=seed).errors.mse[0]
        < trained("chaos", seed=seed, model="linear", steps=99).errors.mse[0] / 20
    )
    assert (
        trained("co2", seed=seed, difference=False).errors.mse[0]
        > 2 * trained("co2", seed=seed).errors.mse[0]
    )
    changing = trained("regime-change", seed=seed)
    worst, usual = worst_stretch(changing.error_over_time()["model"], changing.problem.split)
    assert worst > 1.5 * usual


def test_the_sources_of_error_add_up():
    recursive, direct = (trained("sine", strategy=strategy) for strategy in ("recursive", "direct"))
    parts = break_down(recursive.errors, direct.errors, baseline_rmse(direct.problem, 0)["best-possible"], 64)
    assert parts.unpredictable == pytest.approx(0.2**2, rel=0.15)
    assert parts.unpredictable + parts.model + parts.feedback == pytest.approx(recursive.errors.mse[63])


def test_an_exploding_rollout_is_scored_as_infinite():
    assert trained("sine", optimiser="sgd", learning_rate=100, model="linear").errors.mse[-1] == np.inf


@pytest.mark.parametrize(
    ("values", "choices", "cause"),
    [
        (range(12), {}, "at least 20"),
        ([5] * 40, {}, "never changes"),
        (range(40), {"window": 31}, "Shorten the window"),
        (range(40), {"horizon": 30}, "horizon to 8"),
    ],
)
def test_a_series_that_cannot_be_forecast_says_why(values, choices, cause, saved):
    with pytest.raises(InputError, match=cause):
        train("forecast", saved(column(values)), **choices)
