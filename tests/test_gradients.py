from itertools import product

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils import parameters_to_vector

from engine import train
from engine.gradients.diagnostics import Backward, gradient_norms, recursion
from engine.gradients.spec import RecallSpec
from engine.gradients.task import truncation
from tests.seeds import SEEDS

MODELS = ["rnn", "gru", "lstm"]


def trained(spec):
    return train("recall", **spec.model_dump(exclude={"data"}))


def accuracy(run):
    return run.points[-1].metrics["heldout_accuracy"]


def small(model):
    torch.manual_seed(0)
    spec = RecallSpec(model=model, lag=4, hidden=5, reach=3)
    backward = Backward(spec, spec.entry.build(spec, None))

    def gradient(xi):
        loss = cross_entropy(backward.model(backward.x, xi), backward.keys)
        return parameters_to_vector(
            torch.autograd.grad(loss, list(backward.model.layers.parameters()))
        ).numpy()

    return spec, backward, gradient


def test_the_recursion_equals_autograd():
    w, h, b, c = torch.tensor(0.8, dtype=torch.double, requires_grad=True), torch.tensor(0.3).double(), [], []
    for x in (0.5, -1.0, 0.2, 0.9):
        before, h = h, torch.tanh(w * h + x)
        b.append((1 - h.item() ** 2) * before.item())
        c.append((1 - h.item() ** 2) * w.item())
    assert recursion(b, c)[-1] == pytest.approx(torch.autograd.grad(h, w)[0].item())


@pytest.mark.parametrize("model", MODELS)
def test_random_truncation_is_unbiased_and_the_errors_shown_are_those_of_training(model):
    spec, backward, gradient = small(model)
    full, pi = gradient(None), 1 - 1 / spec.reach
    np.testing.assert_allclose(backward.terms.sum(axis=0), full, atol=1e-12)

    draws = list(product([0, 1], repeat=5))
    chances = np.array([pi ** sum(draw) * (1 - pi) ** (5 - sum(draw)) for draw in draws])
    gradients = np.array([gradient([kept / pi for kept in draw]) for draw in draws])
    np.testing.assert_allclose(chances @ gradients, full, atol=1e-12)

    regular = gradient(truncation(spec.but(truncation="regular"), None))
    errors = np.linalg.norm(regular - full), np.sqrt(chances @ ((gradients - full) ** 2).sum(axis=1))
    assert backward.truncation_errors.at(3) == pytest.approx(errors / np.linalg.norm(full))
    assert backward.truncation_errors.random_bias.max() < 1e-6


def test_the_random_factors_have_mean_1():
    xi = [truncation(RecallSpec(truncation="random"), np.random.default_rng(seed)) for seed in range(300)]
    assert np.mean(xi) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_rnns_gradient_vanishes_and_gates_save_the_task(seed):
    rnn, *gated = (train("recall", model=model, seed=seed) for model in MODELS)
    assert Backward.of(rnn, 0).norms[-1] < 1e-9
    assert accuracy(rnn) < 0.5
    for run in gated:
        assert Backward.of(run, 0).norms[-1] > 0.01
        assert accuracy(run) > 0.9


@pytest.mark.parametrize("seed", SEEDS)
def test_clipping_saves_the_run(seed):
    plain, clipped = map(trained, RecallSpec(seed=seed).clipping_trial())
    assert accuracy(plain) < 0.5
    assert accuracy(clipped) > 0.9
    before, after = gradient_norms(clipped, -1)
    np.testing.assert_allclose(after, np.minimum(before, clipped.spec.clip), rtol=1e-4)
    assert before.max() > 4 * clipped.spec.clip


@pytest.mark.parametrize("seed", SEEDS)
def test_only_regular_truncation_cannot_learn_beyond_its_reach(seed):
    full, regular, random = (
        accuracy(trained(spec)) for spec in RecallSpec(seed=seed, steps=240).truncation_trial()
    )
    assert regular < 0.5 < 0.9 < min(full, random)
