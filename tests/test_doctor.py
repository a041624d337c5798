import random

import pytest

import engine
from engine.api import TASKS
from engine.doctor import EXAMS, VERDICTS

QUICK = {"preset": "quick"}
# The verdict, a run that earns it, and whether the remedy must cure it.
CASES = [
    ("diverged", "forecast", {"optimiser": "sgd", "learning_rate": 100}, True),
    ("not-learning", "forecast", {"learning_rate": 1e-4, "steps": 10}, True),
    ("not-learning", "recall", {"model": "rnn"}, True),
    ("no-better", "language-model", {"steps": 15, "hidden": 32, "learning_rate": 0.01, **QUICK}, False),
    (
        "overfitting",
        "language-model",
        {"data": "brackets", "first_tokens": 30_000, "hidden": 96, "steps": 1200, "weight_decay": 0},
        False,
    ),
    ("copying", "forecast", {"data": "random-walk"}, False),
    ("too-little-data", "language-model", {"first_tokens": 500, "steps": 150, **QUICK}, True),
    ("too-little-data", "translation", {"first_pairs": 20, **QUICK}, True),
]


def test_every_task_has_an_exam_and_every_verdict_a_case():
    assert EXAMS.keys() == TASKS.keys()
    assert {case[0] for case in CASES} | {"healthy", "running-away"} == VERDICTS.keys()


@pytest.mark.parametrize(("name", "task", "choices", "cures"), CASES)
def test_a_real_run_earns_the_verdict_and_its_remedy_helps(name, task, choices, cures):
    run = engine.train(task, **choices)
    verdict = engine.examine(run)
    assert (verdict.name, bool(verdict.remedy)) == (name, True), str(verdict)
    if name != "copying":  # nothing can forecast a random walk, as its advice says
        treated = engine.train(task, **{k: v for k, v in (choices | verdict.remedy).items() if v is not None})
        before, after = (one.points[-1].metrics[EXAMS[task].score] for one in (run, treated))
        assert after > before if EXAMS[task].margin else after < before
        assert engine.examine(treated).name == "healthy" or not cures


def test_a_forecast_that_runs_away_is_told_to_predict_directly():
    choices = {"data": "sunspots", "window": 2, "difference": True}
    verdict = engine.examine(engine.train("forecast", **choices))
    assert (verdict.name, verdict.remedy) == ("running-away", {"strategy": "direct"})
    assert engine.examine(engine.train("forecast", **choices | verdict.remedy)).name == "healthy"


DEFAULTS = [(task, {}) for task in TASKS] + [
    ("forecast", {"data": name}) for name in ("co2", "sunspots", "el-nino", "chaos")
]
DEFAULTS += [("translation", {"model": "transformer", "layers": 2})]


@pytest.mark.parametrize(("task", "choices"), DEFAULTS, ids=str)
def test_no_default_run_gets_a_false_alarm(task, choices):
    verdicts = [engine.examine(engine.train(task, seed=seed, **choices)) for seed in range(3)]
    assert [str(verdict) for verdict in verdicts if verdict.name != "healthy"] == []


@pytest.mark.parametrize("seed", range(4))
def test_random_labels_are_never_healthy_and_no_remedy_asks_for_data_that_is_not_there(saved, seed):
    rng = random.Random(seed)
    rows = "".join(f"Text {n} says w{rng.randrange(9)} now.\t{rng.randrange(2)}\n" for n in range(60))
    verdict = engine.examine(engine.train("fine-tune", saved(rows), model="plain", text="brackets"))
    assert (verdict.name, verdict.remedy) == ("too-little-data", {})


@pytest.mark.parametrize(
    ("label", "cause"),
    [(lambda n, rng: int(n % 12 == 0), "may be chance"), (lambda n, rng: rng.randrange(2), "by heart")],
    ids=["a perfect score on a rare label", "random labels"],
)
def test_a_classifier_that_fits_its_examples_is_not_told_to_learn_more(saved, label, cause):
    rng = random.Random(1)
    texts = [[f"w{rng.randrange(60)}" for _ in range(6)] + ["prize"] * (n % 12 == 0) for n in range(240)]
    rows = "".join(f"{' '.join(words)}.\t{label(n, rng)}\n" for n, words in enumerate(texts))
    verdict = engine.examine(
        engine.train("fine-tune", saved(rows), model="plain", text="brackets", steps=300)
    )
    assert verdict.name == "too-little-data"
    assert cause in str(verdict)
