"""Runs that earn each verdict, as recorded. `python -m tests.doctor.histories` trains them again."""

import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import engine
from engine.doctor.criteria import Background, background
from engine.runs.source import Source
from engine.runs.store import History, Run
from engine.runs.topics import find_topic

FILE = Path(__file__).with_suffix(".jsonl")
QUICK = {"preset": "quick"}
# The verdict, a run that earns it, and whether its remedy must leave no fault. None if it has no remedy.
CASES = [
    ("diverged", "forecast", {"optimiser": "sgd", "learning_rate": 100}, True),
    ("not-learning", "forecast", {"learning_rate": 1e-4, "steps": 10}, True),
    ("not-learning", "forecast", {"data": "sunspots", "learning_rate": 1e-4, "steps": 2}, True),
    ("not-learning", "recall", {"model": "rnn"}, True),
    ("no-better", "language-model", {"steps": 15, "hidden": 32, "learning_rate": 0.01, **QUICK}, True),
    (
        "overfitting",
        "language-model",
        {
            "data": "brackets",
            "first_tokens": 30_000,
            "hidden": 96,
            "batch": 32,
            "steps": 1200,
            "weight_decay": 0,
        },
        False,
    ),
    ("running-away", "forecast", {"data": "sunspots", "window": 2, "difference": True}, True),
    ("copying", "forecast", {"data": "random-walk"}, None),
    ("too-little-data", "language-model", {"first_tokens": 500, "steps": 150, **QUICK}, True),
    ("too-little-data", "translation", {"first_pairs": 20, **QUICK}, True),
    ("behind", "language-model", QUICK, None),
    ("healthy", "translation", QUICK, None),
]


def recorded(number):
    """A case's run, with no weights, and what the doctor knows beside it."""
    kind, saved = find_topic(CASES[number][1]).spec, json.loads(FILE.read_text().splitlines()[number])
    run = Run(spec := kind(**saved["spec"]), Source(spec.data), fresh=True)
    run.history = History(**saved["history"])
    run.head = SimpleNamespace(step=run.points[-1].step)
    return run, Background(**saved["background"] | {"usual": kind(**saved["background"]["usual"])})


def record(task, choices):
    known = background(run := engine.train(task, **choices))
    found = vars(replace(known, usual=known.usual.model_dump()))
    line = json.dumps(
        {"spec": run.spec.model_dump(), "history": run.history.model_dump(), "background": found}
    )
    return json.dumps(json.loads(line, parse_float=lambda number: float(f"{float(number):.5g}")))


if __name__ == "__main__":
    FILE.write_text("".join(f"{record(task, choices)}\n" for _name, task, choices, _cures in CASES))
