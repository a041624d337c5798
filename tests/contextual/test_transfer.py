import numpy as np
import pytest

import engine
from engine import InputError
from engine.contextual.transfer.entries import METHODS
from engine.contextual.transfer.examples import prepare_examples
from engine.contextual.transfer.spec import FineTuneSpec, foundation
from engine.data.labelled import LabelReading
from engine.runs.source import Source
from engine.runs.store import Run
from engine.runs.trainer import advance
from engine.runs.visitors import Visitor

NOISE = ["the", "a", "film", "was", "very", "so", "and", "it", "plot", "we"]


def sentence(rng, *words):
    return " ".join(rng.permutation([*rng.choice(NOISE, 5), *words])) + "."


@pytest.fixture
def text(saved):
    rng = np.random.default_rng(0)
    return saved(" ".join(sentence(rng, "good") for _ in range(100)), "text.txt")


@pytest.fixture
def reviews(saved):
    rng = np.random.default_rng(1)
    return saved("\n".join(f"{sentence(rng, ['good', 'bad'][n % 2])}\t{n % 2}" for n in range(300)))


@pytest.mark.parametrize("method", [name for name in METHODS if name != "cove"])
def test_each_method_learns_a_task_that_one_new_word_decides(text, reviews, method):
    run = engine.train("fine-tune", reviews, text=text, model=method, steps=80)
    baselines = run.spec.baselines(run.source)
    assert run.points[-1].metrics["heldout_accuracy"] > 0.95
    assert baselines["majority"]["heldout_accuracy"] <= 0.5
    assert baselines["bag-of-words"]["heldout_accuracy"] == 1


@pytest.mark.parametrize("method", METHODS)
def test_pairs_train_every_free_weight_and_resume_exactly(text, saved, downloaded, method):
    if method == "cove":
        downloaded("tatoeba-fr")
    rng = np.random.default_rng(2)
    rows = "\n".join(f"{n % 3}\t{sentence(rng)}\t{sentence(rng, 'x' * n)}" for n in range(60))
    source = Source.from_file(saved(rows)).on(Source.from_file(text))
    spec = FineTuneSpec.resolve(source, {"model": method, "steps": 6, "preset": "quick"})
    whole = advance(spec, source, None, 6)
    halves = advance(spec, source, advance(spec, source, None, 2).head, 4)
    start = whole.evaluations[0][0].state
    assert all(np.array_equal(array, halves.head.state[name]) for name, array in whole.head.state.items())
    assert [name for name, array in whole.head.state.items() if np.array_equal(array, start[name])] == []
    assert any(name.startswith("body") for name in start) != METHODS[method].is_frozen
    assert ("s" in start) == (method == "elmo")


def test_fine_tuning_starts_from_the_pretrained_weights_and_scratch_does_not(text, reviews):
    runs = [
        engine.train("fine-tune", reviews, text=text, model=name, steps=1) for name in ("bert", "scratch")
    ]
    pretrained = Run(*foundation(runs[0].spec, runs[0].source)).checkpoint().state["position"]
    assert [np.array_equal(run.checkpoint(0).state["body.position"], pretrained) for run in runs] == [
        True,
        False,
    ]


def test_a_repeated_first_text_stays_on_one_side(saved):
    rows = "\n".join(
        f"{n % 3}\tThe premise number {n // 3} is here.\tA new guess, number {n}." for n in range(300)
    )
    examples = prepare_examples(Source.from_file(saved(rows)), LabelReading())
    assert (len(examples.pool), len(examples.heldout)) == (225, 75)
    assert not {one.texts[0] for one in examples.pool} & {one.texts[0] for one in examples.heldout}
    assert examples.sample(100, 3)[:32] == examples.sample(32, 3) != examples.sample(32, 4)


def test_a_run_on_a_visitors_pretraining_text_is_theirs_and_goes_with_it(text):
    visitor = Visitor.new()
    upload = visitor.upload("text", "mine", text.read_bytes())
    source = Source("era").on(upload)
    run = Run(FineTuneSpec.resolve(source, {"steps": 1, "examples": 8}), source).finish()
    assert run.folder.is_relative_to(visitor.cache)
    visitor.remove("text", upload)
    assert list(visitor.cache.glob("runs/*")) == []


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Good film.\t1\nBad film.\t0\n", "at least 20"),
        ("".join(f"Film {n} is good.\t1\n" for n in range(30)), "at least two"),
    ],
)
def test_a_task_that_is_no_task_is_refused(saved, rows, cause):
    with pytest.raises(InputError, match=cause):
        engine.train("fine-tune", saved(rows))
