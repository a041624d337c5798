"""Every remedy that the doctor offers improves what it claims to, on several data sets and seeds."""

import pytest

import engine
from engine.doctor.criteria import background
from engine.doctor.remedies import TESTED_ON
from engine.runs.topics import find_topic

SEEDS = range(3)
QUICK = {"preset": "quick"}
SOTU = "state-of-the-union"
# A task's small runs, on each of its data sets. The two generated tasks vary their data by a setting.
DATA = {
    "forecast": [{"data": "sine"}, {"data": "sunspots"}],
    "language-model": [{"data": name, "hidden": 32, **QUICK} for name in ("brackets", SOTU)],
    "recall": [{"lag": 8, **QUICK}, {"lag": 24, "model": "gru", **QUICK}],
    "translation": [{"data": name, **QUICK} for name in ("dates", "grammar-fr")],
    "kernel-regression": [{"points": 50}, {"points": 120, "noise": 1.0}],
    "word-vectors": [{"data": name, "dimensions": 16, **QUICK} for name in ("shakespeare", SOTU)],
    "pretrain": [{"data": name, "layers": 1, **QUICK} for name in ("wikitext-2", "shakespeare")],
    "fine-tune": [{"data": name, "model": "plain", "text": "brackets"} for name in ("era", "topics")],
}
TOO_BOLD = {"optimiser": "sgd", "learning_rate": 100, "clip": 0, "steps": 20}
TOO_TIMID = {"learning_rate": 1e-4, "steps": 2}
FAULTS = {task: [TOO_BOLD, TOO_TIMID] for task in DATA} | {
    "word-vectors": [{"learning_rate": 1e-3, "epochs": 1, "subsample": 1e-6}],
    "kernel-regression": [{"learning_rate": 1e-4, "steps": 2}],
}
OVERFIT = {"weight_decay": 0, **QUICK}
TRIALS = {
    **{
        ("usual-training", task): [data | fault for data in DATA[task] for fault in FAULTS[task]]
        for task in DATA
    },
    ("more-data", "language-model"): [data | {"first_tokens": 500} for data in DATA["language-model"]],
    ("more-data", "translation"): [data | {"first_pairs": 20} for data in DATA["translation"]],
    ("more-data", "kernel-regression"): [{"points": 5}, {"points": 8, "noise": 0.2}],
    ("more-data", "fine-tune"): [data | {"examples": 8} for data in DATA["fine-tune"]],
    ("stop-earlier", "language-model"): [
        {"data": name, "steps": 200, **OVERFIT} for name in ("short-speech", "short-brackets")
    ],
    ("direct", "forecast"): [
        {"data": "sunspots", "window": 2, "difference": True},
        {"data": "el-nino", "window": 1, "difference": True, "horizon": 128},
    ],
    ("clipping", "recall"): [
        {"model": "rnn", "lag": lag, "optimiser": "sgd", "learning_rate": rate, "clip": 0}
        for lag, rate in [(6, 1), (4, 2), (8, 1)]
    ],
    ("gates", "recall"): [
        {"model": "rnn", "lag": 48, "steps": 20},
        {"model": "gru", "lag": 32, "gate_bias": 0, "steps": 20},
        {"lag": 24, "truncation": "regular", "reach": 4, "steps": 20},
    ],
}


def test_every_remedy_has_trials_on_each_task_that_it_is_offered_for():
    assert TRIALS.keys() == {(name, task) for name, tasks in TESTED_ON.items() for task in tasks}


def measure(remedy, run):
    """What the remedy claims to improve, as a number for which higher is better."""
    criteria, last = find_topic(run.spec.task).criteria, run.points[-1].metrics
    if remedy == "direct":
        return -background(run).horizons["model"][-1]
    if remedy == "stop-earlier":
        return -last[criteria.train.replace("train", "heldout")]
    return last[criteria.score] if criteria.margin else -last[criteria.score]


@pytest.mark.extra
@pytest.mark.parametrize(("remedy", "task"), TRIALS)
def test_it_helps_whenever_it_is_offered(remedy, task, data_set):
    for trial in TRIALS[remedy, task]:
        offered = 0
        for seed in SEEDS:
            choices = trial | {"seed": seed, "data": data_set(trial.get("data"))}
            verdict = engine.examine(run := engine.train(task, **choices))
            if verdict.remedy_name == remedy:
                offered += 1
                changed = {
                    name: value for name, value in (choices | verdict.remedy).items() if value is not None
                }
                before, after = measure(remedy, run), measure(remedy, engine.train(task, **changed))
                assert after - before > 0.03 * abs(after), (trial, seed, before, after, str(verdict))
        assert offered >= 2, (trial, str(verdict))
