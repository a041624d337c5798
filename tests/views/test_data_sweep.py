"""No picture is false in the labs that train nothing, at random and extreme inputs."""

from contextlib import suppress
from random import Random

import pytest

from engine import InputError
from engine.language import counting
from engine.language.counting import Counting
from engine.language.dataset import DataConfig, prepare
from engine.markov.chain import Chain
from engine.runs.source import Source
from engine.text.merging import Merging, learn_text
from engine.text.tokens import Tokenising
from engine.text.zipf import MAX_FIT_RANK, survey
from engine.translation.bleu import score_sentence
from seqlab.views import bleu, markov, ngrams, scoring, subwords, transformer_parts, zipf
from tests.views.checks import check_figure

TEXTS = ["a", "Zzyzzyva 学习 🙂 <b>", "the " * 60, "the cat sat on the mat .", "x" * 200]
CORPORA = [
    "ab " * 400,
    "学而时习之，不亦说乎。有朋自远方来，不亦乐乎。" * 40,
    " ".join(f"w{'abcdefghij'[n % 10] * (1 + n % 7)}" for n in range(900)),
]


def of_markov(rng, source):
    count = rng.choice([2, 3, 6])
    weights = [[rng.choice([0, 0, 1, 1e-6, rng.random()]) for _ in range(count)] for _ in range(count)]
    chain = Chain.from_weights(["Sun", "Fog", "Rain", "Snow", "Wind", "Hail"][:count], weights)
    walk = markov.Walk(chain, rng.randrange(count), rng.choice([10, 10_000]))
    yield from (walk.scores(), walk.after_k_steps(), markov.graph(chain))
    yield markov.matrix_power(chain, rng.choice([1, 32]))
    yield markov.hidden_states(rng.choice([0.5, 0.99]), rng.choice([0.5, 0.99]))
    yield from (markov.reversed_graph(chain), markov.both_ways(chain, 0))


def of_bleu(rng, source):
    hypothesis, references, k = rng.choice(["", *TEXTS]), rng.sample(TEXTS, 2), rng.choice([1, 4])
    working, _scoring = score_sentence(hypothesis, references, k)
    yield from (bleu.scores(working), bleu.matches(working), bleu.brevity(working))
    yield bleu.corpus(hypothesis, references[0], k)


def of_zipf(rng, source):
    config = Tokenising(unit=rng.choice(["words", "characters"]))
    text = zipf.Text("Mine", survey(source, config), config, rng.random() < 0.5)
    ranks = rng.choice([(1, 3), (10, 1000), (30_000, MAX_FIT_RANK)])
    yield from (zipf.scores(text, ranks), zipf.commonest(text), zipf.growth([text]), *zipf.top_ngrams(text))
    yield zipf.count_against_rank(text, ranks, query=rng.choice(TEXTS), beside=[text])


def of_ngrams(rng, source):
    config = Counting(
        order=rng.choice(Counting.about("order").bounds),
        smoothing=rng.choice([*Counting.about("smoothing").choices]),
        unit=rng.choice(["words", "characters"]),
    )
    data = config.part(DataConfig)
    counted = ngrams.Counted(
        prepare(source, data), config, counting.score_orders(source, data, config.epsilon)
    )
    yield from (counted.scores(), counted.perplexity_by_order(), counted.unseen())
    yield counted.next_token(counting.next_tokens(source, config, rng.choice(TEXTS), ""))


def of_subwords(rng, source):
    learned, text = (
        learn_text(source, Merging(merges=rng.choice(Merging.about("merges").bounds))),
        rng.choice(TEXTS),
    )
    merges = rng.choice([0, len(learned.tokeniser.merges)])
    yield from (subwords.scores(learned, merges), subwords.merge(learned, max(merges, 1)))
    yield from (subwords.tokens_per_word(learned, merges), subwords.vocabulary(learned, merges))
    yield from (subwords.trees(learned, merges, text), subwords.cut(learned, merges, text))
    yield subwords.shared_ngrams([rng.choice(TEXTS)[:30], "where"], *rng.choice([(1, 1), (1, 6), (6, 6)]))


def of_attention(rng, source):
    pair = rng.choice([0, 9])
    yield from (transformer_parts.encoding(), transformer_parts.waves(pair))
    yield transformer_parts.rotation(pair, rng.choice([1, 20]))
    yield from transformer_parts.norms(rng.choice([0, 20]))
    yield from scoring.masked_softmax(rng.choice(["0, 0", "6, 6", "1 2 3; 6 4 0"]))


@pytest.mark.parametrize("figures_of", [of_markov, of_bleu, of_zipf, of_ngrams, of_subwords, of_attention])
def test_random_and_extreme_inputs(figures_of, saved):
    checked = 0
    for seed in range(9):
        path = saved(CORPORA[seed % len(CORPORA)], f"{seed}.txt")
        with suppress(InputError):  # what is refused in words
            for figure in figures_of(Random(seed), Source(f"{seed}", path.name, path)):
                check_figure(figure)
                checked += 1
    assert checked >= 20
