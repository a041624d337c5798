import random

import numpy as np
import pytest

import engine
from engine.doctor.criteria import ORACLES
from engine.doctor.standing import BASELINES
from engine.doctor.verdicts import VERDICTS, examine
from engine.forecasting.diagnostics import errors_by_horizon
from engine.runs.topics import TASKS, find_topic
from tests.doctor.histories import CASES, recorded
from tests.seeds import SEEDS


def treated(task, choices, verdict):
    return engine.train(task, **{k: v for k, v in (choices | verdict.remedy).items() if v is not None})


def test_every_task_has_criteria_and_every_verdict_a_case():
    assert [find_topic(task).spec.task for task in TASKS] == list(TASKS)
    assert {case[0] for case in CASES} == VERDICTS.keys()


@pytest.mark.parametrize("number", range(len(CASES)), ids=[f"{case[0]}-{case[1]}" for case in CASES])
def test_a_recorded_history_earns_its_verdict(number):
    name, _task, _choices, cures = CASES[number]
    verdict = examine(*recorded(number))
    assert (verdict.name, bool(verdict.remedy)) == (name, cures is not None), str(verdict)


@pytest.mark.extra
@pytest.mark.parametrize(("name", "task", "choices", "cures"), CASES)
def test_a_real_run_earns_the_verdict_and_its_remedy_cures_it(name, task, choices, cures):
    verdict = engine.examine(engine.train(task, **choices))
    assert (verdict.name, bool(verdict.remedy)) == (name, cures is not None), str(verdict)
    assert "the strongest baseline, " in str(verdict)
    if cures:
        assert not engine.examine(treated(task, choices, verdict)).is_fault


DEFAULTS = [(task, {}) for task in TASKS] + [
    ("forecast", {"data": name}) for name in ("co2", "sunspots", "el-nino", "chaos")
]
DEFAULTS += [("translation", {"model": "transformer", "layers": 2})]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("task", "choices"), DEFAULTS, ids=str)
def test_a_default_run_gets_no_false_alarm_and_is_healthy_only_if_it_leads(task, choices, seed, shared_store):
    verdict = engine.examine(run := engine.train(task, seed=seed, **choices))
    if task == "forecast":
        errors = {name: np.mean(rmse) for name, rmse in errors_by_horizon(run).items()}
    else:
        score, every = (
            find_topic(task).criteria.score,
            run.spec.baselines(run.source) | {"model": run.points[-1].metrics},
        )
        sign = 1 if score in ("heldout_mse", "heldout_perplexity") else -1
        errors = {name: sign * metrics[score] for name, metrics in every.items() if score in metrics}
    first, second, *_ = sorted(errors.keys() - ORACLES, key=errors.get)
    assert verdict.name == ("healthy" if first == "model" else "behind"), str(verdict)
    assert f"the strongest baseline, {BASELINES[second if first == 'model' else first]}:" in str(verdict)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_rnn_whose_gradient_explodes_is_told_to_clip_it(seed):
    choices = {"model": "rnn", "lag": 6, "optimiser": "sgd", "learning_rate": 1, "clip": 0, "seed": seed}
    verdict = engine.examine(engine.train("recall", **choices))
    assert verdict.remedy == {"clip": 0.25}
    assert treated("recall", choices, verdict).points[-1].metrics["heldout_accuracy"] > 0.9


def test_a_forecast_is_judged_at_every_horizon(saved):
    """One step ahead, a slow drift is lost in the noise."""
    judged = 0
    for seed in range(6):
        walk = np.cumsum(0.3 + np.random.default_rng(seed).normal(size=150))
        run = engine.train("forecast", saved("\n".join(map(str, walk))))
        errors = errors_by_horizon(run)
        won = np.less(errors["model"], errors["last-value"])
        if won.mean() > 0.8 and not won[0]:
            judged += 1
            assert engine.examine(run).name in ("healthy", "behind", "overfitting")
    assert judged


@pytest.mark.parametrize("length", range(20, 34))
def test_a_very_short_series_trains_and_always_has_too_little_data(saved, length):
    values = 50 + np.arange(length) + 3 * np.random.default_rng(1).normal(size=length)
    verdict = engine.examine(engine.train("forecast", saved("\n".join(map(str, values)))))
    assert verdict.name == "too-little-data"


def test_no_setting_is_offered_for_word_vectors_on_a_page_of_text(saved):
    verdict = engine.examine(
        engine.train("word-vectors", saved(engine.read_text("state-of-the-union")[:6000]))
    )
    assert (verdict.name, verdict.remedy) == ("too-little-data", {})
    assert "No setting makes up for that" in str(verdict)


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
