"""No picture is false: every view of every task, on random and extreme settings and on a diverged run."""

from contextlib import suppress
from random import Random
from typing import Literal, get_args, get_origin

import pytest

import seqlab
from engine import InputError
from engine.runs.topics import TASKS, find_topic
from seqlab.views.catalogue import views_of
from tests.views.checks import check_figure

SMALL = {
    "forecast": {},
    "language-model": {"data": "brackets", "first_tokens": 20_000, "hidden": 16},
    "recall": {"lag": 8},
    "translation": {"data": "dates", "first_pairs": 300, "width": 16},
    "word-vectors": {"data": "brackets", "epochs": 1, "dimensions": 16},
    "kernel-regression": {},
    "pretrain": {"data": "brackets", "width": 16, "layers": 1},
    "fine-tune": {"text": "brackets", "examples": 16, "model": "plain"},
}
# These choose the data, or would only make the sweep slow.
FIXED = {
    "data",
    "text",
    "preset",
    "steps",
    "epochs",
    "threads",
    "dimensions",
    "buckets",
    "encoding",
    "direction",
}
DIVERGING = {"optimiser": "sgd", "learning_rate": 100, "clip": 0, "decay_rate": False, "steps": 12}
TEXTS = ["", "a", "Zzyzzyva 学习 🙂 <b>", "the " * 200, "the _ of"]


def drawn_settings(task, rng):
    """Any model, with three settings at an end of their range or anywhere in it."""
    spec, settings = find_topic(task).spec, {}
    ranged = [name for name in spec.model_fields if name not in FIXED and spec.about(name).bounds]
    for name in rng.sample(ranged, 3):
        (low, high), kind = spec.about(name).bounds, spec.model_fields[name].annotation
        settings[name] = kind(rng.choice([low, low, high, rng.uniform(low, high)]))
    return settings


def drawn_inputs(view, rng):
    inputs = {
        name: rng.choice(get_args(kind)) for name, kind in view.inputs.items() if get_origin(kind) is Literal
    }
    return inputs | ({"text": rng.choice(TEXTS)} if "text" in view.inputs else {})


def check_every_view(run, rng):
    for name, view in views_of(run.spec).items():
        for step, inputs in [(None, {}), (0, drawn_inputs(view, rng))]:
            try:
                figure = seqlab.show(run, name, step=step, **inputs)
            except InputError:
                if name in ("scores", "learning-curve") and not inputs:
                    raise
                continue
            try:
                check_figure(figure)
                assert len(figure.table) or step == 0
            except AssertionError as error:
                error.add_note(f"The view {name}, at step {step}, with {inputs}, of {run.spec!r}")
                raise


MODELS = [
    (task, model)
    for task in TASKS
    for model in (find_topic(task).spec.about("model").choices if task != "kernel-regression" else [None])
    if model != "cove"  # it needs a download
]
# `make test` takes the last model of each task, with one seed.
CASES = [
    pytest.param(
        task, model, seed, marks=[] if seed == 0 and dict(MODELS)[task] == model else pytest.mark.extra
    )
    for task, model in MODELS
    for seed in range(2)
]


@pytest.mark.parametrize(("task", "model", "seed"), CASES)
def test_random_and_extreme_settings(task, model, seed, shared_store):
    rng, run = Random(f"{task} {model} {seed}"), None
    usual = {"preset": "quick", "steps": 6, **SMALL[task]} | ({"model": model} if model else {})
    for _attempt in range(20):
        with suppress(InputError):  # a combination that is refused in words
            run = seqlab.train(task, **usual | drawn_settings(task, rng))
            break
    check_every_view(run, rng)


@pytest.mark.parametrize("task", TASKS)
def test_a_run_that_goes_wrong(task, shared_store):
    wild = {"learning_rate": 1, "subsample": 0, "steps": 12} if task == "word-vectors" else DIVERGING
    check_every_view(seqlab.train(task, preset="quick", **SMALL[task] | wild), Random(0))
