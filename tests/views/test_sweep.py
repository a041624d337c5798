"""No picture is false: every view of every task, on random and extreme settings and on a diverged run."""

import json
import math
import re
import xml.etree.ElementTree as ET
from contextlib import suppress
from random import Random
from typing import Literal, get_args, get_origin

import altair
import jsonschema
import pytest

import seqlab
from engine import InputError
from engine.runs.topics import TASKS, find_topic
from seqlab.views.catalogue import views_of
from seqlab.views.charts.base import GREY, off_chart
from seqlab.views.charts.svg import FONT, Drawing, text_width
from seqlab.views.files import Still

VEGA_LITE = jsonschema.Draft7Validator(altair.load_schema())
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
NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?")
CONSTANTS = {0, 1, 5, 50, 90}  # that sentences name: "the 5-gram", "over 90%"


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


def check_caption(figure):
    """Each of its numbers is a fact, to the digits shown."""
    prose = re.sub(r"(`+).*?\1", "", figure.caption)
    assert not re.search(r"\b(nan|inf)\b|\*\*–", prose), prose
    texts = " ".join(fact for fact in figure.facts.values() if isinstance(fact, str))
    known = [
        abs(fact) * scale for fact in figure.facts.values() if isinstance(fact, float) for scale in (1, 100)
    ]
    for written in NUMBER.findall(prose):
        value = float(written.replace(",", ""))
        slack = 0.51 * 10 ** -len(written.partition(".")[2].partition("e")[0])
        is_fact = any(math.isclose(value, fact, rel_tol=0.006, abs_tol=slack) for fact in known)
        assert is_fact or value in CONSTANTS or written.rstrip(",") in texts, (written, prose, figure.facts)


def check_chart(spec, layouts):
    """A line may leave its chart only if the page says so, as it does for those that `off_chart` names."""
    if (layout := json.dumps(json.loads(Still.of(spec).content) | {"datasets": {}})) not in layouts:
        layouts.add(layout)
        VEGA_LITE.validate(json.loads(layout))
    named = off_chart(spec)
    for part in spec.get("layer", [spec]):
        encoding, rows = (
            part.get("encoding", {}),
            spec["datasets"][(part.get("data") or spec["data"])["name"]].to_pylist(),
        )
        colours = encoding.get("color", {}).get("scale") or {}
        guides = [
            name
            for name, colour in zip(colours.get("domain", []), colours.get("range", []), strict=False)
            if colour == GREY
        ]
        for axis in "xy":
            domain = (encoding.get(axis, {}).get("scale") or {}).get("domain")
            if isinstance(domain, list) and encoding[axis]["field"] == axis and rows and "name" in rows[0]:
                low, high = domain
                assert math.isfinite(low) and low < high < math.inf, (axis, domain)
                ends = {
                    row["name"]: row[axis] for row in rows if row[axis] is not None and row[axis] == row[axis]
                }
                outside = [
                    name for name, end in ends.items() if not low - 1e-9 <= end <= high * (1 + 1e-9) + 1e-9
                ]
                assert set(outside) <= {*named, *guides}, (axis, domain, ends)


def check_drawing(drawing):
    """No upright label reaches beyond the drawing."""
    for label in ET.fromstring(drawing.svg()).findall("text"):
        if label.text and "transform" not in label.attrib:
            width = text_width(label.text) * float(label.get("font-size", FONT)) / FONT
            left = (
                float(label.get("x"))
                - width * {"start": 0, "middle": 0.5, "end": 1}[label.get("text-anchor")]
            )
            assert left > -4 and left + width < drawing.width + 4, label.text
            assert 0 <= float(label.get("y")) <= drawing.height, label.text


def check_every_view(run, rng, layouts):
    for name, view in views_of(run.spec).items():
        for step, inputs in [(None, {}), (0, drawn_inputs(view, rng))]:
            try:
                figure = seqlab.show(run, name, step=step, **inputs)
            except InputError:
                if name in ("scores", "learning-curve") and not inputs:
                    raise
                continue
            try:
                check_caption(figure)
                assert len(figure.table) or step == 0
                if isinstance(figure.picture, list):
                    assert not re.search(r"\bnan\b", str(figure.picture))
                elif isinstance(figure.picture, dict):
                    check_chart(figure.picture, layouts)
                elif figure.has_still:
                    is_drawn = isinstance(figure.picture, Drawing)
                    check_drawing(figure.picture if is_drawn else figure.picture.drawing())
            except AssertionError as error:
                error.add_note(f"The view {name}, at step {step}, with {inputs}, of {run.spec!r}")
                raise


@pytest.fixture(scope="module")
def layouts():
    return set()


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
def test_random_and_extreme_settings(task, model, seed, layouts, shared_store):
    rng, run = Random(f"{task} {model} {seed}"), None
    usual = {"preset": "quick", "steps": 6, **SMALL[task]} | ({"model": model} if model else {})
    for _attempt in range(20):
        with suppress(InputError):  # a combination that is refused in words
            run = seqlab.train(task, **usual | drawn_settings(task, rng))
            break
    check_every_view(run, rng, layouts)


@pytest.mark.parametrize("task", TASKS)
def test_a_run_that_goes_wrong(task, layouts, shared_store):
    wild = {"learning_rate": 1, "subsample": 0, "steps": 12} if task == "word-vectors" else DIVERGING
    check_every_view(seqlab.train(task, preset="quick", **SMALL[task] | wild), Random(0), layouts)
