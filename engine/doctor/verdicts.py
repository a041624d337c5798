"""The verdict on a finished run."""

from dataclasses import dataclass, field

from engine.doctor import remedies
from engine.doctor.criteria import Background, Changes, background, overfitted_since
from engine.doctor.remedies import Remedy
from engine.doctor.standing import BASELINES, SCORES, Standing, joined, shown
from engine.messages import N_, InputError, Message
from engine.runs.store import Point, Run
from engine.runs.task import Metrics
from engine.runs.topics import VerdictCriteria, find_topic

VERDICTS = {
    "diverged": N_("Diverged"),
    "too-little-data": N_("Too little data"),
    "overfitting": N_("Overfitting"),
    "running-away": N_("Its forecasts run away"),
    "copying": N_("It only copies the last value"),
    "not-learning": N_("Not learning"),
    "no-better": N_("No better than the baseline"),
    "behind": N_("Learned, but behind a baseline"),
    "healthy": N_("Healthy"),
}
BLOWN_UP = 10  # times the error at the start
RUNAWAY = 3  # times the last value's error, at the longest horizon
BY_HEART = 0.25  # between the accuracy on the training part and the held-out one
COPYING = 0.3  # of the series' own movement
LIKE_COPYING = 0.97  # of the last value's error


@dataclass(frozen=True)
class Verdict:
    name: str
    evidence: Message
    advice: Message | None = None
    remedy: Changes = field(default_factory=dict)  # empty if no setting is known to help
    remedy_name: str = ""
    rival: Message | None = None  # the strongest baseline

    @property
    def is_fault(self) -> bool:
        """A small network often trains well and still loses to a good baseline."""
        return self.name not in ("healthy", "behind")

    def __str__(self) -> str:
        return f"{VERDICTS[self.name]}. {self.evidence} {self.advice or ''}".strip()


def examine(run: Run, known: Background | None = None) -> Verdict:
    """Of a finished run. The first verdict that applies wins, in the order of `VERDICTS`."""
    if not run.is_complete:
        raise InputError("This run has not reached its end, so there is no verdict yet.")
    known = known or background(run)
    standing = Standing.of(run, known)
    rival = Message(BASELINES[standing.strongest])
    if fault := _divergence(run, known) or _excess(run, known) or _failure(run, standing):
        name, cause, remedy = fault
        evidence = joined(cause, standing.told()) if cause else standing.told()
        advice = None if run.failure else remedy.advice  # a failure brings its own
        return Verdict(name, evidence, advice, remedy.changes, remedy.name, rival)
    return Verdict("healthy" if standing.leads else "behind", standing.told(), rival=rival)


Fault = tuple[str, Message | None, Remedy]  # a verdict's name, its own evidence, and what to do


def _divergence(run: Run, known: Background) -> Fault | None:
    criteria, first, last = find_topic(run.spec.task).criteria, run.points[0].metrics, run.points[-1].metrics
    fit = criteria.train or criteria.score  # overfitting also raises the held-out error, but lowers this one
    if not run.failure and (criteria.margin or last[fit] <= BLOWN_UP * first[fit]):
        return None
    grown = Message(
        "The error grew from {first:.3g} to {last:.3g} in training.", first=first[fit], last=last[fit]
    )
    return "diverged", run.failure or grown, remedies.usual_training(run.spec, known)


def _excess(run: Run, known: Background) -> Fault | None:
    """Too much model or training for the data. On very little, a good score is as much luck as a bad one."""
    spec, criteria = run.spec, find_topic(run.spec.task).criteria
    best = overfitted_since(spec.task, run.points, known.noise)
    earlier = remedies.stop_earlier(spec, best) if best else Remedy()
    if known.examples < criteria.least:
        lack = Message(
            "It has {examples:,} examples to learn from, and this task needs about {least:,}.",
            examples=known.examples,
            least=criteria.least,
        )
        lack = joined(lack, _overfitting(criteria, best, run.points[-1])) if best else lack
        return "too-little-data", lack, remedies.more_data(spec, known) or earlier or _bring_more()
    if not best:
        return None
    return "overfitting", _overfitting(criteria, best, run.points[-1]), earlier


def _failure(run: Run, standing: Standing) -> Fault | None:
    """Why it has learned nothing of use, if it has not."""
    spec, criteria, known = run.spec, standing.criteria, standing.known
    first, last = run.points[0].metrics, run.points[-1].metrics
    if known.horizons and (fault := _poor_forecast(run, standing)):
        return fault
    remedy = (remedies.for_recall if spec.task == "recall" else remedies.usual_training)(spec, known)
    start, end = first[criteria.score], last[criteria.score]
    has_improved = criteria.is_better(end, start + standing.margin if criteria.margin else 0.9 * start)
    if standing.has_learned and (has_improved or standing.leads or not remedy):
        return None  # an untrained model may be above the floor too, but then its training is at fault
    if lack := _few_labels(last, standing):
        return "too-little-data", lack, remedies.more_data(spec, known) or _bring_more()
    if has_improved:
        return "no-better", None, remedy
    unchanged = Message(
        "Training took its held-out {score} only from {first} to {last}.",
        score=Message(SCORES[criteria.score]),
        first=shown(criteria.score, start),
        last=shown(criteria.score, end),
    )
    return "not-learning", unchanged, remedy


def _poor_forecast(run: Run, standing: Standing) -> Fault | None:
    far, last_value = (standing.known.horizons[name][-1] for name in ("model", "last-value"))
    if run.spec.model_dump()["strategy"] == "recursive" and far > RUNAWAY * last_value:
        evidence = Message(
            "At the longest horizon its error is {far:.3g}, against {last:.3g} for repeating the last value.",
            far=far,
            last=last_value,
        )
        return "running-away", evidence, remedies.direct(run.spec)
    moved = run.points[-1].metrics["heldout_movement"]
    if moved < COPYING and standing.own > LIKE_COPYING * standing.floor:
        evidence = Message(
            "One step ahead, it leaves the last value by only {moved:.0%} of what the series does.",
            moved=moved,
        )
        return (
            "copying",
            evidence,
            Remedy(advice=Message("If the series is a random walk, no setting can help.")),
        )
    return None


def _few_labels(last: Metrics, standing: Standing) -> Message | None:
    """Why more examples are what a failing classifier needs, if they are."""
    if "train_accuracy" not in last:
        return None
    if standing.own > standing.floor + standing.criteria.margin:
        return Message(
            "With so few held-out examples, a lead under {points:.0f} points may be chance.",
            points=100 * standing.known.noise,
        )
    if last["train_accuracy"] > min(standing.own + BY_HEART, 0.98):
        return Message(
            "It has learned its examples by heart, and gets {train:.0%} of them right.",
            train=last["train_accuracy"],
        )
    return None


def _bring_more() -> Remedy:
    return Remedy(advice=Message("No setting makes up for that. Bring more data."))


def _overfitting(criteria: VerdictCriteria, best: Point, last: Point) -> Message:
    heldout = criteria.train.replace("train", "heldout")
    return Message(
        "Its held-out {score} was best at step {step:,}, at {best}, and is now {now}. On the "
        "training part it has gone on to {train}.",
        score=Message(SCORES[heldout]),
        step=best.step,
        best=shown(heldout, best.metrics[heldout]),
        now=shown(heldout, last.metrics[heldout]),
        train=shown(heldout, last.metrics[criteria.train]),
    )
