"""A class on one computer, over loopback. It runs a fixed number of rounds, each with a deadline.

In a round, half the visitors are on defaults: most share one lab's default run, and the rest are in the labs
that train nothing. The other half each start a quick run of their own. All arrive within a few seconds,
and then use a control every ten seconds or so.
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from benchmarks.timing import Rows, peak_memory
from seqlab.ui.labs import BY_PATH
from seqlab.ui.sharing.links import View, address
from tools.browser import Server, classroom
from tools.crowd import join, open_tab

ROUND_SECONDS, ARRIVAL_SECONDS, THINKING_SECONDS, DEADLINE = 100, 10, 10, 240
SENTENCES = [
    f"{who} did not buy the {colour} car." for who in ("we", "she", "they") for colour in ("red", "black")
]
# For each lab: the choices that open its view, a control that starts no new run, and values for that.
CONTROLS: dict[str, tuple[dict[str, Any], str, list[Any]]] = {
    "recurrent": ({}, "Prefix", SENTENCES),
    "translation": ({}, "A sentence to translate", SENTENCES),
    "word-vectors": ({}, "Find a word", ["france", "three", "tax", "army", "schools", "peace"]),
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
TRAINING, COUNTING, SHARED = list(CONTROLS)[:8], list(CONTROLS)[8:], list(CONTROLS)[:4]


@dataclass
class Visit:
    lab: str
    settings: dict[str, Any]
    first_point: float = np.inf
    end: float = np.inf
    answers: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    async def make(self, url: str, cookies: str, *, delay: float = 0, stay: float = 0) -> Visit:
        await asyncio.sleep(delay)
        values, label, options = CONTROLS[self.lab]
        own = {BY_PATH[self.lab].store: self.settings} if self.settings else {}
        began, rng = time.monotonic(), Random(delay)
        async with open_tab(address(url, View(lab=self.lab, values=values | own)), cookies) as tab:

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


async def one_round(url: str, passes: list[str], number: int) -> list[Visit]:
    half, seed = len(passes) // 2, 1000 * number + 10 * len(passes)
    visits = [Visit(SHARED[number % len(SHARED)], {"seed": seed}) for _ in range(2 * half // 3)]
    visits += [Visit(COUNTING[n % len(COUNTING)], {}) for n in range(half - len(visits))]
    visits += [
        Visit(TRAINING[n % len(TRAINING)], {"seed": seed + 1 + n, "preset": "quick"}) for n in range(half)
    ]
    delays = Random(number).sample(list(np.linspace(0, ARRIVAL_SECONDS, len(visits))), len(visits))
    return await asyncio.gather(
        *(
            visit.make(url, cookies, delay=delay, stay=ROUND_SECONDS)
            for visit, cookies, delay in zip(visits, passes, delays, strict=True)
        )
    )


def alone(server: Server, code: str) -> dict[str, float]:
    """Every lab is opened once, as a teacher's rehearsal would; then each shared run is timed alone."""
    cookies = join(server.url, code)
    for lab in CONTROLS:
        asyncio.run(Visit(lab, {"preset": "quick"} if lab in TRAINING else {}).make(server.url, cookies))
    return {lab: asyncio.run(Visit(lab, {"seed": 1}).make(server.url, cookies)).end for lab in SHARED}


def crowd(server: Server, code: str, visitors: int, rounds: int, solo: dict[str, float]) -> Rows:
    passes, visits, peaks, slowdowns = [join(server.url, code) for _ in range(visitors)], [], [], []
    for number in range(rounds):
        with peak_memory(server.process.pid) as peak:
            found = asyncio.run(one_round(server.url, passes, number))
        visits += found
        peaks.append(peak[1])
        slowdowns.append(
            max(one.end for one in found if one.settings == found[0].settings) / solo[found[0].lab]
        )
    answers = np.concatenate([one.answers for one in visits])
    own = [one for one in visits if "preset" in one.settings]
    firsts, ends = [one.first_point for one in own], [one.end for one in own]
    title, (middle, high) = f"{visitors} visitors", np.quantile(answers, [0.5, 0.95], method="higher")
    yield (
        f"{title}: {len(answers):,} controls",
        f"{np.mean(answers < 0.5):.1%} within 500 ms; median {1000 * middle:.0f} ms, "
        f"95th percentile {1000 * high:.0f} ms; "
        f"{sum(len(one.errors) for one in visits)} errors",
    )
    yield (
        f"{title}: the shared run, against its time alone",
        ", ".join(f"{ratio:.1f}×" for ratio in slowdowns),
    )
    yield (
        f"{title}: {len(own)} quick runs",
        f"first point: median {np.median(firsts):.1f} s, at worst {max(firsts):.1f} s; "
        f"end: median {np.median(ends):.0f} s, "
        f"at worst {max(ends):.0f} s",
    )
    yield f"{title}: peak memory in each round, GB", ", ".join(f"{peak:.2f}" for peak in peaks)


def measure(scratch: Path, text: Path) -> Rows:
    with classroom(scratch / "classroom") as (server, code, _key):
        solo = alone(server, code)
        yield "Default runs alone", ", ".join(f"`{lab}` {seconds:.0f} s" for lab, seconds in solo.items())
        for visitors, rounds in ((30, 9), (60, 1)):
            yield from crowd(server, code, visitors, rounds, solo)
