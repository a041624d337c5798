"""Where a run stands among the baselines, in numbers and in words."""

from dataclasses import dataclass
from math import inf, isnan
from statistics import fmean
from typing import Self

import numpy as np

from engine.doctor.criteria import ORACLES, Background
from engine.forecasting.diagnostics import horizons_won
from engine.messages import N_, Message
from engine.runs.store import Run
from engine.runs.topics import VerdictCriteria, find_topic

BASELINES = {
    "last-value": N_("repeating the last value"),
    "seasonal": N_("repeating the last season"),
    "least-squares": N_("least squares"),
    "uniform": N_("guessing evenly"),
    "unigram": N_("the unigram model"),
    "bigram": N_("the bigram model"),
    "kneser-ney": N_("the Kneser-Ney 5-gram"),
    "chance": N_("chance"),
    "word-by-word": N_("translating word by word"),
    "nearest-sentence": N_("copying the nearest sentence"),
    "average": N_("the plain average"),
    "unit-width": N_("a kernel of width 1"),
    "random": N_("random vectors"),
    "counts": N_("counting contexts"),
    "majority": N_("the commonest label"),
    "bag-of-words": N_("the bag of words"),
}
SCORES = {
    "heldout_mse": N_("mean squared error"),
    "mean_rmse": N_("error, averaged over the horizons,"),
    "heldout_perplexity": N_("perplexity"),
    "heldout_accuracy": N_("accuracy"),
    "heldout_bleu": N_("BLEU"),
    "heldout_context": N_("context score"),
    "heldout_loss": N_("loss"),
}


@dataclass(frozen=True)
class Standing:
    criteria: VerdictCriteria
    known: Background
    measure: str  # a key of SCORES
    own: float
    rivals: dict[str, float]

    @classmethod
    def of(cls, run: Run, known: Background) -> Self:
        """A forecast is judged at every horizon, as its chart shows it, and not one step ahead alone."""
        criteria = find_topic(run.spec.task).criteria
        if known.horizons:
            measure, scores = "mean_rmse", {name: fmean(rmse) for name, rmse in known.horizons.items()}
        else:
            measure, every = criteria.score, known.baselines | {"model": run.points[-1].metrics}
            scores = {name: metrics[measure] for name, metrics in every.items() if measure in metrics}
        scores = {
            name: inf if isnan(score) else score for name, score in scores.items() if name not in ORACLES
        }
        return cls(criteria, known, measure, scores.pop("model"), scores)

    @property
    def strongest(self) -> str:
        return (max if self.criteria.margin else min)(self.rivals, key=self.rivals.__getitem__)

    @property
    def leads(self) -> bool:
        return self.criteria.is_better(self.own, self.rivals[self.strongest])

    @property
    def floor(self) -> float:
        return self.rivals[self.criteria.floor]

    @property
    def margin(self) -> float:
        return max(self.criteria.margin, self.known.noise)

    @property
    def has_learned(self) -> bool:
        """Whether it is clearly above the floor. A forecast may be so one step ahead, or at most horizons."""
        if rmse := self.known.horizons:
            near, won = (
                rmse["model"][0] < rmse[self.criteria.floor][0],
                self.horizons_won(self.criteria.floor),
            )
            if near or 2 * won > len(rmse["model"]):
                return True
        return self.criteria.is_better(self.own, self.floor + self.margin)

    def horizons_won(self, baseline: str) -> int:
        rmse = self.known.horizons
        return horizons_won(np.array(rmse["model"]), np.array(rmse[baseline]))

    def told(self) -> Message:
        """It names the strongest baseline, and says whether the run beat it."""
        rival = self.rivals[self.strongest]
        digits = next((n for n in (3, 4, 5) if f"{self.own:.{n}g}" != f"{rival:.{n}g}"), 3)
        parts = {
            "score": Message(SCORES[self.measure]),
            "own": shown(self.measure, self.own, digits),
            "rival": shown(self.measure, rival, digits),
            "name": Message(BASELINES[self.strongest]),
        }
        told = (
            Message(
                "It beats the strongest baseline, {name}: its held-out {score} is {own}, against {rival}.",
                **parts,
            )
            if self.leads
            else Message(
                "It does not beat the strongest baseline, {name}: its held-out {score} is {own}, "
                "against {rival}.",
                **parts,
            )
        )
        if self.known.horizons:
            won, horizons = self.horizons_won(self.strongest), len(self.known.horizons["model"])
            return joined(
                told, Message("It is ahead at {won} of {horizons} horizons.", won=won, horizons=horizons)
            )
        if abs(self.own - rival) < self.margin:
            return joined(told, Message("A difference this small may be chance."))
        return told


def shown(metric: str, value: float, digits: int = 3) -> Message:
    if value == inf:
        return Message("∞")
    if "accuracy" in metric:
        return Message("{value:.1%}", value=value)
    return Message("{value:.3g}", value=value) if digits == 3 else Message("{value:.5g}", value=value)


def joined(first: Message, second: Message) -> Message:
    return Message("{first} {second}", first=first, second=second)
