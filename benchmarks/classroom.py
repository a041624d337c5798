"""A class on one computer, over loopback, spread evenly over the labs.

In the labs that train, each visitor has a quick run of their own. A third of the class has the lesson open,
and a fifth a text of 1 MB that is theirs alone. One is heavy: a GRU forecasts 50,000 rows from a window of
256, on *Error along the series*. All arrive within a few seconds, and use a control every ten seconds or so.
"""

import asyncio
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.timing import Rows, peak_memory
from engine import read_text
from engine.runs.visitors import Visitor
from seqlab.labs.course import BY_PATH
from seqlab.ui.serving.presence import COOKIE
from tools.browser import Server, classroom
from tools.crowd import join, open_tab

ROUND_SECONDS, ARRIVAL_SECONDS, THINKING_SECONDS, DEADLINE = 100, 10, 10, 120
SENTENCES = [
    f"{who} did not buy the {colour} car." for who in ("we", "she", "they") for colour in ("red", "black")
]
# For each lab: the choices that open its view, a control that starts no new run, and values for that.
CONTROLS: dict[str, tuple[dict[str, Any], str, list[Any]]] = {
    "recurrent": ({}, "Prefix", SENTENCES),
    "translation": ({}, "A sentence to translate", SENTENCES),
    "word-vectors": ({}, "Find a word", ["france", "three", "tax", "army", "navy", "peace"]),
    "context": (
        {"context.mode": "pretraining"},
        "A sentence with one _",
        [s.replace("car", "_") for s in SENTENCES],
    ),
    "transformer": ({}, "A sentence to translate", SENTENCES),
    "gradients": (
        {"gradients.tab": "why-it-happens"},
        "The factor c in aₜ = 1 + c·aₜ₋₁",
        [0.6, 0.7, 0.8, 1.1],
    ),
    "attention": ({}, "Query x", [0.5, 1.0, 2.0, 3.0]),
    "forecasting": ({}, "", []),
    "zipf": ({}, "Find words", SENTENCES),
    "ngrams": ({}, "Context", SENTENCES),
    "subwords": ({}, "A text to cut", SENTENCES),
    "bleu": ({}, "Hypothesis", SENTENCES),
    "markov": ({}, "Steps, k", [3.0, 4.0, 5.0]),
    "beam-search": ({}, "Forced prefix", ["A", "B", "C"]),
}
TRAINING = list(CONTROLS)[:8]
ON_TEXT = ("recurrent", "word-vectors", "zipf", "ngrams", "subwords")
HEAVY = {"model": "gru", "window": 256}


@dataclass
class Visit:
    lab: str
    settings: dict[str, Any]
    choices: dict[str, Any] = field(default_factory=dict)  # any others
    upload: tuple[str, bytes] | None = None  # its kind and its content
    first_point: float = np.inf
    end: float = np.inf
    answers: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def sign_in(self, url: str, code: str) -> str:
        """The cookies of a new visitor, whose folder holds these choices."""
        cookies, store = join(url, code), BY_PATH[self.lab].store
        visitor = Visitor(SimpleCookie(cookies)[COOKIE].value)
        choices = CONTROLS[self.lab][0] | self.choices | ({store: self.settings} if self.settings else {})
        if self.upload:
            choices[f"{store}.source"] = visitor.upload(self.upload[0], "mine.txt", self.upload[1]).id
        visitor.choices.write(choices)
        return cookies

    async def make(self, url: str, cookies: str, *, delay: float = 0, stay: float = 0) -> Visit:
        await asyncio.sleep(delay)
        _values, label, options = CONTROLS[self.lab]
        began, rng = time.monotonic(), Random(delay)
        async with open_tab(f"{url}/{self.lab}", cookies) as tab:

            async def watch() -> None:
                await tab.until(lambda: tab.finishes and (tab.run_bar or not self.settings))
                self.first_point = time.monotonic() - began
                await tab.until(lambda: tab.has_ended or not self.settings)
                self.end = time.monotonic() - began

            watching = asyncio.create_task(watch())
            with suppress(TimeoutError):
                async with asyncio.timeout(DEADLINE):
                    while time.monotonic() < began + stay - delay - THINKING_SECONDS:
                        await asyncio.sleep(THINKING_SECONDS * rng.uniform(0.5, 1.5))
                        if label in tab.widgets:
                            self.answers.append(np.inf)  # until it comes
                            self.answers[-1] = await tab.use(label, options[len(self.answers) % len(options)])
                    await watching
            watching.cancel()
            self.errors = tab.errors
        return self


def a_class(size: int, text: str) -> list[Visit]:
    labs = [list(CONTROLS)[n % len(CONTROLS)] for n in range(size - 1)]
    visits = [
        Visit(
            lab, {"seed": size + n, "preset": "quick"} if lab in TRAINING else {}, {"lesson.open": n % 3 == 0}
        )
        for n, lab in enumerate(labs)
    ]
    for n, visit in enumerate([visit for visit in visits if visit.lab in ON_TEXT][: size // 5]):
        visit.upload = "text", text[1000 * n :][:1_000_000].encode()
    series = np.sin(np.arange(50_000) / 40) + np.random.default_rng(0).normal(0, 0.2, 50_000)
    rows = "".join(f"{value:.4f}\n" for value in series).encode()
    return [*visits, Visit("forecasting", HEAVY, {"forecasting.tab": "error-along-series"}, ("series", rows))]


async def lesson(url: str, code: str, visits: list[Visit]) -> None:
    delays = Random(0).sample(list(np.linspace(0, ARRIVAL_SECONDS, len(visits))), len(visits))
    await asyncio.gather(
        *(
            visit.make(url, visit.sign_in(url, code), delay=delay, stay=ROUND_SECONDS)
            for visit, delay in zip(visits, delays, strict=True)
        )
    )


def crowd(server: Server, code: str, visits: list[Visit]) -> Rows:
    with peak_memory(server.process.pid) as peak:
        asyncio.run(lesson(server.url, code, visits))
    answers = np.concatenate([one.answers for one in visits])
    middle, high = np.quantile(answers, [0.5, 0.95], method="higher")
    yield (
        f"{len(visits)} visitors: {len(answers):,} controls",
        f"median {middle:.2f} s, 95th percentile {high:.2f} s; "
        f"{sum(len(one.errors) for one in visits)} errors; peak memory {peak[1]:.1f} GB",
    )
    for lab, error in {(one.lab, " ".join(error.split())) for one in visits for error in one.errors}:
        yield f"{len(visits)} visitors: an error in `/{lab}`", error
    own = [one for one in visits if "preset" in one.settings]
    yield (
        f"{len(visits)} visitors: {len(own)} quick runs",
        f"the median first point came after {np.median([one.first_point for one in own]):.1f} s; "
        f"{sum(one.end < np.inf for one in own)} ended within {DEADLINE} s",
    )


def measure(scratch: Path, text: Path) -> Rows:
    """Every lab is opened once first, as a teacher's rehearsal would."""
    folder = scratch / "classroom"
    with (
        patch.dict(os.environ, SEQLAB_WORK_DIR=str(folder / "work")),
        classroom(folder) as (server, code, _key),
    ):
        for lab in CONTROLS:
            visit = Visit(lab, {"preset": "quick"} if lab in TRAINING else {})
            asyncio.run(visit.make(server.url, visit.sign_in(server.url, code)))
        for size in (60, 120):
            yield from crowd(server, code, a_class(size, read_text(text)))
