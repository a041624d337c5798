import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.attention import parts, scoring
from engine.attention.pooling import KERNELS, Points, draw, grid
from engine.messages import InputError


def test_kernels_on_three_points():
    points = Points(np.array([0.0, 0.5, 2]), np.array([1.0, 2, 6]), np.zeros(1), np.zeros(1))
    fits = {kernel: points.predict(np.zeros(1), kernel, 1)[0] for kernel in KERNELS}
    k = np.exp([0, -0.125, -2])
    assert fits == pytest.approx(
        {"gaussian": k @ points.y / k.sum(), "boxcar": 1.5, "triangular": 2 / 1.5, "epanechnikov": 2.5 / 1.75}
    )
    assert points.predict(grid(2), "gaussian", math.inf) == pytest.approx([3, 3])


def test_a_narrow_gaussian_goes_to_the_nearest_key():
    assert draw(4, 0.5, 0).weights(5.0, "gaussian", 0.02)[0] == pytest.approx([0, 0, 0, 1])


@given(st.sampled_from(list(KERNELS)), st.floats(0.02, 5), st.integers(4, 60))
def test_weights_are_a_distribution_even_out_of_reach(kernel, width, count):
    weights = draw(count, 0.5, 0).weights(grid(7), kernel, width)
    assert weights.min() >= 0
    assert weights.sum(1) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(3))
def test_the_learned_width_beats_the_fixed_one_and_the_average(seed):
    run = engine.train("kernel-regression", seed=seed)
    metrics = run.points[-1].metrics
    errors = {name: scores["heldout_mse"] for name, scores in run.spec.baselines(run.source).items()}
    assert errors["true-curve"] < metrics["heldout_mse"] < errors["unit-width"] < errors["average"]
    assert metrics["heldout_mse"] == pytest.approx(
        run.spec.sample().error("gaussian", metrics["width"]), rel=1e-4
    )
    assert metrics["train_mse"] > 0.1  # it would fall to 0 if a point could attend to itself


def test_typed_lengths():
    assert np.count_nonzero(scoring.masked("1 2 3; 6 4 0"), axis=2).tolist() == [[1, 2, 3], [6, 4, 0]]
    for lengths in ("", "2", "2, 7", "-1, 2", "1.5", "two 1 2"):
        with pytest.raises(InputError, match="from 0 to 6"):
            scoring.masked(lengths)


def test_dot_products_spread_like_the_root_of_d():
    plain, scaled = scoring.saturation(scaled=False), scoring.saturation(scaled=True)
    assert plain.spread == pytest.approx(np.sqrt(scoring.DIMENSIONS), rel=0.15)
    assert scaled.spread == pytest.approx([1] * len(scoring.DIMENSIONS), rel=0.15)
    assert plain.slope[-1] < 0.01 * scaled.slope[-1]


def test_only_the_additive_score_can_match_single_numbers():
    assert scoring.learn_to_match(True).accuracy > 0.9 > 2 * scoring.learn_to_match(False).accuracy


@given(st.integers(0, 15), st.integers(1, 20))
def test_a_shift_is_a_rotation(pair, shift):
    assert parts.rotation(pair, shift).error < 1e-4


def test_norms():
    by_layer, by_batch = parts.normalise(np.array([[1, 2], [2, 3]], np.float32))
    np.testing.assert_allclose(by_layer, [[-0.99998, 0.99998]] * 2, atol=1e-5)
    np.testing.assert_allclose(by_batch, [[-0.99998] * 2, [0.99998] * 2], atol=1e-5)
    assert parts.norms(8).layer_moved == 0 < parts.norms(8).batch_moved
