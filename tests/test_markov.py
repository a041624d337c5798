from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.markov.chain import Chain, estimate
from engine.markov.hidden import forward_backward, two_coins
from engine.runs.source import Source
from engine.text.tokens import Tokenising
from engine.text.weights import read_weight

CHAINS = st.builds(
    lambda n, seed: Chain.from_weights("abcde"[:n], np.random.default_rng(seed).random((n, n)) + 0.01),
    st.integers(2, 5),
    st.integers(0, 99),
)


@given(CHAINS)
def test_powers_match_walkers_and_tend_to_the_stationary_distribution(chain):
    np.testing.assert_allclose(chain.after(0, 4), chain.simulate(0, 4, 20_000), atol=0.02)
    np.testing.assert_allclose(chain.after(1, 300)[-1], chain.stationary, atol=1e-6)
    assert chain.settles


@given(CHAINS, st.integers(0, 99))
def test_both_factorisations_give_one_probability(chain, draw):
    path = chain.example_path(6, draw)
    assert chain.factors(path).prod() == pytest.approx(chain.reversed().factors(path[::-1]).prod())
    np.testing.assert_allclose(chain.reversed().p.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("weights", "settles"), [([[0, 1], [1, 0]], False), ([[1, 0], [0, 1]], False), ([[1, 0], [1, 1]], True)]
)
def test_cycles_and_traps(weights, settles):
    chain = Chain.from_weights("ab", weights)
    assert chain.settles == settles
    np.testing.assert_allclose(chain.stationary @ chain.p, chain.stationary, atol=1e-12)
    np.testing.assert_allclose(chain.reversed().p.sum(axis=1), 1)


def test_an_empty_row_is_named():
    with pytest.raises(InputError, match="row of “b”"):
        Chain.from_weights("ab", [[1, 0], [0, None]])


def test_a_chain_from_a_text(saved):
    chain = estimate(Source.from_file(saved("a a b a c a d b")), Tokenising(), 3)
    assert chain.states == ["a", "b", "…"]
    assert chain.p.tolist() == [[0.25, 0.25, 0.5], [1, 0, 0], [0.5, 0.5, 0]]


@given(CHAINS)
def test_forward_backward_equals_a_sum_over_all_paths(chain):
    n = len(chain.p)
    likelihoods = np.random.default_rng(n).random((4, n))

    def posterior(t, seen):
        joint = np.zeros(n)
        for path in product(range(n), repeat=seen):
            joint[path[t]] += chain.factors(list(path)).prod() * likelihoods[range(seen), path].prod()
        return joint / joint.sum()

    filtered, smoothed = forward_backward(chain.stationary, chain.p, likelihoods)
    np.testing.assert_allclose([filtered[1], smoothed[1]], [posterior(1, 2), posterior(1, 4)])


@pytest.mark.parametrize("draw", range(3))
def test_smoothing_beats_filtering_beats_one_toss(draw):
    found = two_coins(0.95, 0.75, draw)
    assert found.accuracy(found.smoothed) > found.accuracy(found.filtered) > found.accuracy_from_one_toss


@pytest.mark.parametrize(
    ("weights", "start", "shares"),
    [
        ([[1, 0, 0], [1, 0, 3], [0, 0, 1]], 0, [1, 0, 0]),
        ([[1, 0, 0], [1, 0, 3], [0, 0, 1]], 1, [0.25, 0, 0.75]),
        ([[0, 1, 0], [0, 0, 1], [1, 0, 0]], 0, [1 / 3] * 3),
        ([[1e6, 1, 0], [1, 1e6, 0], [1, 1, 1]], 0, [0.5, 0.5, 0]),
    ],
)
def test_the_long_run_follows_the_start(weights, start, shares):
    assert Chain.from_weights("abc", weights).long_run(start) == pytest.approx(shares, abs=1e-4)


def test_a_weight_that_is_no_number_is_named():
    for cell in ("half", "1/0", "-1", "1e9", "nan"):
        with pytest.raises(InputError, match=f"“{cell}” is not a weight"):
            read_weight(cell)
