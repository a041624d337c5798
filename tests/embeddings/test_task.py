import io
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from engine import InputError, read_vectors, train
from engine.data.unsuitable import is_suitable
from engine.embeddings import examples, toy
from engine.embeddings.entries import MODELS
from engine.embeddings.files import as_projector, as_word2vec
from engine.embeddings.scores import ANALOGY_WORDS, Evaluator
from engine.embeddings.spec import VectorSpec
from engine.embeddings.vectors import space_of
from engine.runs.source import Source
from engine.runs.trainer import advance
from tests.seeds import SEEDS

TOPICS = [
    ["大象", "狮子", "兔子", "老虎", "熊猫"],
    ["苹果", "香蕉", "葡萄", "西瓜", "橘子"],
    ["汽车", "火车", "飞机", "轮船", "地铁"],
]
NEIGHBOURS = {"navy": "army", "three": "four", "schools": "teachers", "tax": "taxes", "france": "britain"}


def space(run):
    return space_of(run, -1, run.spec.dataset(run.source))


@pytest.fixture
def topics(saved):
    """Chinese, with no spaces. Each paragraph keeps to one topic."""
    rng = np.random.default_rng(0)
    return saved("\n".join("".join(rng.choice(TOPICS[rng.integers(3)], 40)) + "。" for _ in range(150)))


@pytest.mark.parametrize(
    "choices",
    [
        *({"model": model} for model in MODELS),
        {"objective": "hierarchical"},
        {"model": "cbow", "objective": "softmax"},
        {"threads": 2},
    ],
    ids=str,
)
def test_every_method_finds_the_topics(topics, choices):
    run = train("word-vectors", topics, epochs=8, subsample=0, **choices)
    assert {word for word, _ in space(run).neighbours("熊猫", 4)} == set(TOPICS[0][:4])
    metrics = run.points[-1].metrics
    assert metrics.keys() == {"heldout_context"}
    assert metrics["heldout_context"] > 0.75 > run.spec.baselines(run.source)["random"]["heldout_context"]


@pytest.mark.parametrize("model", MODELS)
def test_one_thread_gives_the_same_vectors_in_any_slicing(topics, model):
    source = Source.from_file(topics)
    spec = VectorSpec.resolve(source, {"model": model})
    whole = advance(spec, source, None, 9).head
    sliced = advance(spec, source, advance(spec, source, None, 4).head, 5).head
    assert all(np.array_equal(whole.state[name], sliced.state[name]) for name in whole.state)


@pytest.mark.parametrize("choices", [{"window": 16, "negatives": 32}, {"learning_rate": 0.25}], ids=str)
def test_many_terms_or_a_high_rate_stay_stable(choices):
    run = train("word-vectors", **choices, epochs=1, preset="quick", vocabulary=3000)
    assert run.failure is None
    assert run.points[-1].metrics["heldout_context"] > 0.6


def test_divergence_stops_at_finite_vectors(topics):
    run = train("word-vectors", topics, model="glove", learning_rate=1)
    assert "diverged" in str(run.failure)
    assert np.linalg.norm(space(run).unit, axis=1) == pytest.approx(1, abs=1e-4)


def test_an_unknown_word_gets_suggestions_or_is_composed(topics):
    with pytest.raises(InputError, match="Try “熊猫"):
        space(train("word-vectors", topics, preset="quick")).neighbours("大熊猫")
    assert (
        space(train("word-vectors", topics, model="fasttext", subsample=0)).neighbours("大熊猫")[0][0]
        in TOPICS[0]
    )


@pytest.mark.parametrize(
    ("text", "choices", "cause"),
    [
        ("red green blue", {"min_count": 2}, "No token is left.*Lower the minimum count to 1"),
        ("red green blue " * 99, {}, "8 different words"),
        (
            "a b c d e f g h " * 99,
            {"model": "fasttext", "buckets": 2_000_000},
            "fewer dimensions, words or buckets",
        ),
    ],
)
def test_refusals(saved, text, choices, cause):
    with pytest.raises(InputError, match=cause):
        train("word-vectors", saved(text), **choices)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_examples_work_on_the_default_run(seed):
    run = train("word-vectors", seed=seed)
    found = space(run)
    for word in examples.WORDS:
        assert NEIGHBOURS[word] in dict(found.neighbours(word))
    for a, b, c, d in map(str.split, examples.ANALOGIES):
        assert found.analogy(a, b, c).answers[0][0] == d
    assert run.points[-1].metrics["wordsim"] > 0.35


def test_gensim_loads_an_export_and_agrees_on_neighbours_analogies_and_scores(saved):
    found = space(train("word-vectors", model="cbow", preset="quick"))
    path = saved(as_word2vec(found), "vectors.txt")
    theirs = KeyedVectors.load_word2vec_format(path)
    for ours, expected in [
        (found.neighbours("Navy"), theirs.most_similar("navy")),
        (found.analogy("he", "his", "she").answers, theirs.most_similar(["his", "she"], ["he"], topn=5)),
    ]:
        assert dict(ours) == pytest.approx(dict(expected), abs=1e-5)

    awkward = [word for word in found.words if not is_suitable(word)]
    assert len(awkward) > 3
    for word in ["race", *(theirs.most_similar(word)[0][0] for word in awkward)]:
        assert [other for other, _ in found.neighbours(word)] == [
            other for other, _ in theirs.most_similar(word)
        ]

    exam = Evaluator(found.words)
    _, spearman, missing = theirs.evaluate_word_pairs(datapath("wordsim353.tsv"))
    asked = "\n".join(" ".join(found.words.tokens[row] for row in question) for question in exam.questions)
    accuracy, _ = theirs.evaluate_word_analogies(saved(f": all\n{asked}"), restrict_vocab=ANALOGY_WORDS)
    assert exam(found.vectors) == pytest.approx(
        {"wordsim": spearman.statistic, "analogy": accuracy}, abs=2e-3
    )
    assert exam.coverage["wordsim"] == pytest.approx(1 - missing / 100)

    pair = as_projector(found)
    assert zipfile.ZipFile(io.BytesIO(pair)).namelist() == ["vectors.tsv", "metadata.tsv"]
    for again in (read_vectors(path), read_vectors(saved(pair, "projector.zip"))):
        assert again.words == found.words.tokens
        np.testing.assert_allclose(again.vectors, found.vectors, rtol=1e-6)


@pytest.mark.parametrize("cbow", [False, True])
def test_the_worked_update_is_its_formula(cbow):
    update = toy.one_update(toy.SENTENCES, 2, cbow)
    assert update.errors == pytest.approx(update.labels - update.predictions(after=False), abs=3e-3)
    np.testing.assert_allclose(
        update.u[1], update.u[0] + toy.RATE * np.outer(update.errors, update.h[0]), atol=1e-5
    )
    assert update.loss(after=True) < update.loss(after=False)


def test_the_books_masked_sigmoid_loss():
    logits = np.float32([[1.1], [-2.2], [3.3], [-4.4]])
    for labels, expected in [([1, 0, 0, 0], 0.9352), ([0, 1], 1.8462)]:
        update = toy.Update([], [], (np.ones(1),), [], np.array(labels), None, (logits[: len(labels)],))
        assert update.loss(after=False) / len(labels) == pytest.approx(expected, abs=1e-4)


def test_the_worked_updates_noise_is_never_in_the_window():
    update = toy.one_update("the cat sat on the mat", 2, False)
    words = toy.Toy.of("the cat sat on the mat").words
    assert {words[row] for row, label in zip(update.rows, update.labels, strict=True) if not label} == {"mat"}
