import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.messages import InputError
from engine.text.search import Decoder, exhaustive, search
from engine.translation.table import BOOK_TABLE, table_decoder

BOOK = table_decoder(BOOK_TABLE, 4)
seeds, alphas = st.integers(0, 10_000), st.sampled_from([0, 0.75, 2])


def random_decoder(seed, size, steps, end=0):
    def next_tokens(prefixes):
        return np.log([np.random.default_rng([seed, len(p), *p]).dirichlet(np.ones(size)) for p in prefixes])

    return Decoder(list, size, steps, end, next_tokens=next_tokens)


def total(decoder, tokens):
    return sum(decoder.next_tokens([decoder.prompt + tokens[:t]])[0, token] for t, token in enumerate(tokens))


def spelled(node):
    return " ".join(BOOK.spell(node.tokens))


def test_the_books_tables():
    greedy, beam = search(BOOK, 1).best, search(BOOK, 2).best
    assert (spelled(greedy), spelled(beam)) == ("A B C <eos>", "A C B <eos>")
    assert [greedy.probability, beam.probability] == pytest.approx([0.048, 0.054])
    assert [greedy.score, beam.score] == pytest.approx([-1.07358, -1.03194], abs=1e-5)
    assert {spelled(node): node.score for node in exhaustive(BOOK, 0.75).ranking}["A <eos>"] == pytest.approx(
        -1.369, abs=1e-3
    )
    assert exhaustive(BOOK, 0.75).best == beam
    assert spelled(exhaustive(BOOK, 0).best) in {"<eos>", "A <eos>"}


def test_costs():
    decoder = Decoder(
        list, 10_000, 10, next_tokens=lambda prefixes: np.full((len(prefixes), 10_000), -math.log(10_000))
    )
    assert (search(decoder, 1).cost, decoder.sequences, exhaustive(decoder, 1)) == (10**5, 10**40, None)
    assert search(decoder, 3).cost == 10_000 * (1 + 9 * 3)


@given(seeds, alphas, st.sampled_from([0, None]))
def test_a_beam_of_30_over_three_tokens_and_three_steps_is_exhaustive(seed, alpha, end):
    decoder = random_decoder(seed, 3, 3, end)
    sequences = {s[: s.index(end) + 1] if end in s else s for s in product(range(3), repeat=3)}
    best = max(sequences, key=lambda tokens: total(decoder, tokens) / len(tokens) ** alpha)
    assert search(decoder, 30, alpha).best.tokens == exhaustive(decoder, alpha).best.tokens == best
    assert sum(node.probability for node in exhaustive(decoder, alpha).ranking) == pytest.approx(1)


@given(seeds, alphas)
def test_a_beam_of_1_is_greedy(seed, alpha):
    decoder, tokens = random_decoder(seed, 5, 7), ()
    while len(tokens) < 7 and 0 not in tokens:
        tokens += (int(decoder.next_tokens([tokens]).argmax()),)
    assert search(decoder, 1, alpha).best.tokens == tokens


@given(seeds, st.integers(1, 8))
def test_the_trace_is_a_tree_with_true_numbers(seed, width):
    decoder = random_decoder(seed, 9, 5)
    found = search(decoder, width)
    kept = {node.tokens for node in found.nodes if node.fate == "kept"} | {()}
    assert all(node.tokens[:-1] in kept for node in found.nodes)
    assert [node.total for node in found.nodes] == pytest.approx(
        [total(decoder, node.tokens) for node in found.nodes]
    )
    assert len(found.ranking) == width


def test_a_long_prompt_counts_neither_in_the_length_nor_in_the_total():
    plain = Decoder(list, 2, 3, end=0, next_tokens=lambda prefixes: np.log([[0.3, 0.7]] * len(prefixes)))
    assert search(replace(plain, prompt=(1,) * 200), 2).nodes == search(plain, 2).nodes
    assert spelled(search(table_decoder(BOOK_TABLE, 3, "a c"), 1).best) == "B <eos>"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["A", 0, 0, None, 0]], "one above 0"),
        ([["D", 1, 1, 1, 1]], "A, B and C"),
        ([["AB", 1, 1, 1, 1], ["a b", 1, 1, 1, 1]], "two rows"),
    ],
)
def test_a_faulty_table_is_explained(rows, cause):
    with pytest.raises(InputError, match=cause):
        table_decoder(rows, 3)


def test_rows_are_scaled_and_impossible_tokens_never_enter_the_tree():
    found = search(table_decoder([["", 0, 6, 0, 2], [None] * 5], 1), 8)
    assert [(spelled(node), node.p) for node in found.nodes] == [
        ("B", pytest.approx(0.75)),
        ("<eos>", pytest.approx(0.25)),
    ]
