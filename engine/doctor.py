"""The training doctor: a verdict on a run, the evidence for it, and a change of settings to try."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.messages import N_, InputError, Message
from engine.runs.spec import MAX_STEPS, Spec
from engine.runs.store import Handle, Point, Run
from engine.runs.task import Metrics

VERDICTS = {
    "diverged": N_("Diverged"),
    "too-little-data": N_("Too little data"),
    "overfitting": N_("Overfitting"),
    "running-away": N_("Its forecasts run away"),
    "copying": N_("It only copies the last value"),
    "not-learning": N_("Not learning"),
    "no-better": N_("No better than the baseline"),
    "healthy": N_("Healthy"),
}
BASELINES = {
    "last-value": N_("repeating the last value"),
    "bigram": N_("the bigram model"),
    "unigram": N_("the unigram model"),
    "chance": N_("chance"),
    "word-by-word": N_("translating word by word"),
    "average": N_("the plain average"),
    "random": N_("random vectors"),
    "majority": N_("the commonest label"),
}
SCORES = {
    "heldout_mse": N_("mean squared error"),
    "heldout_perplexity": N_("perplexity"),
    "heldout_accuracy": N_("accuracy"),
    "heldout_bleu": N_("BLEU"),
    "heldout_context": N_("context score"),
    "heldout_loss": N_("loss"),
}
BLOWN_UP = 10  # times the error at the start
RUNAWAY = 3  # times the last value's error, at the longest horizon
BY_HEART = 0.25  # between the accuracy on the training part and the held-out one
COPYING = 0.3  # of the series' own movement

Changes = dict[str, Any]  # a setting → its new value, or None for its default


class Exam(NamedTuple):
    """How one task's runs are judged. A margin is the smallest difference that is not noise."""

    score: str  # a held-out metric
    baseline: str  # the simple method that any model should beat
    train: str = ""  # a metric of the fit to the training part, which has a held-out counterpart
    margin: float = 0.0  # in points; 0 marks an error, for which lower is better and ratios count
    least: int = 0  # training examples
    slip: float = 0.0  # how much worse than its best the held-out fit must get, as a share, to be overfitting


EXAMS = {
    "forecast": Exam("heldout_mse", "last-value", "train_mse", least=100, slip=0.25),
    "language-model": Exam("heldout_perplexity", "bigram", "train_perplexity", least=30_000, slip=0.03),
    "recall": Exam("heldout_accuracy", "chance", margin=0.1),
    "translation": Exam("heldout_bleu", "word-by-word", "train_loss", margin=1, least=2000, slip=0.1),
    "kernel-regression": Exam("heldout_mse", "average", least=10),
    "word-vectors": Exam("heldout_context", "random", margin=0.03, least=50_000),
    "pretrain": Exam("heldout_perplexity", "unigram", "train_perplexity", least=50_000, slip=0.05),
    "fine-tune": Exam("heldout_accuracy", "majority", "train_accuracy", margin=0.03, least=100, slip=0.1),
}


@dataclass(frozen=True)
class Background:
    """What a verdict needs besides the run. It takes a moment to work out."""

    baselines: dict[str, Metrics]
    examples: int
    held_back: Changes  # the settings that would give it more of them
    noise: float  # a difference in its score that chance alone could make
    far: tuple[float, float] | None  # a recursive forecast's RMSE at its horizon, and the last value's


@dataclass(frozen=True)
class Verdict:
    name: str
    evidence: Message
    advice: Message | None = None
    remedy: Changes = field(default_factory=dict)  # empty if no setting would help

    def __str__(self) -> str:
        return f"{VERDICTS[self.name]}. {self.evidence} {self.advice or ''}".strip()


def background(run: Run | Handle) -> Background:
    run = run.open() if isinstance(run, Handle) else run
    spec, source = run.spec, run.source
    return Background(
        spec.baselines(source),
        spec.examples_in(source),
        spec.more_data(source),
        spec.noise_in(source),
        _far(run),
    )


def examine(run: Run, known: Background | None = None) -> Verdict:
    """Of a finished run. The first verdict that applies wins, in the order of `VERDICTS`."""
    if not run.is_complete:
        raise InputError("This run has not reached its end, so there is no verdict yet.")
    spec, exam, points = run.spec, EXAMS[run.spec.task], run.points
    first, last = (point.metrics[exam.score] for point in (points[0], points[-1]))
    fit = exam.train or exam.score  # overfitting also raises the held-out error, but lowers this one
    if run.failure or (not exam.margin and points[-1].metrics[fit] > BLOWN_UP * points[0].metrics[fit]):
        grown = Message("The held-out error grew from {first:.3g} to {last:.3g}.", first=first, last=last)
        return Verdict(
            "diverged",
            run.failure or grown,
            None if run.failure else Message("Take smaller steps."),
            _steadier(spec),
        )

    known = known or background(run)
    baseline = known.baselines[exam.baseline][exam.score]
    scores = Message(
        "Its held-out {score} is {last}, against {baseline} for {name}.",
        score=Message(SCORES[exam.score]),
        last=_shown(exam.score, last),
        baseline=_shown(exam.score, baseline),
        name=Message(BASELINES[exam.baseline]),
    )
    exam = exam._replace(margin=max(exam.margin, known.noise))
    is_ahead, best = _is_better(exam, last, baseline), overfitted_since(spec.task, points, known.noise)
    scores = _overfitting(exam, best, points[-1]) if best else scores
    if (best or not is_ahead) and (
        lack := _lack(spec.task, points[-1].metrics, known, is_overfit=bool(best))
    ):
        evidence = Message("{lack} {scores}", lack=lack, scores=scores)
        return Verdict("too-little-data", evidence, *_more_data(spec, known.held_back))
    if best:
        advice = Message("Stop earlier, before it starts to memorise.")
        return Verdict("overfitting", scores, advice, {"steps": best.step})
    if known.far and known.far[0] > RUNAWAY * known.far[1]:
        evidence = Message(
            "At the longest horizon its error is {far:.3g}, against {last:.3g} for repeating the last value.",
            far=known.far[0],
            last=known.far[1],
        )
        advice = Message("It reads its own mistakes, and enlarges them. Predict each horizon directly.")
        return Verdict("running-away", evidence, advice, _changed(spec, strategy="direct"))
    if (moved := points[-1].metrics.get("heldout_movement", 1)) < COPYING and last > 0.9 * baseline:
        evidence = Message(
            "Its forecasts leave the last value by only {moved:.0%} of what the series does. {scores}",
            moved=moved,
            scores=scores,
        )
        advice = Message(
            "Let it look further back, for longer. If it still copies, the series may be a random walk."
        )
        return Verdict("copying", evidence, advice, _changed(spec, window=32, preset="long"))
    if is_ahead:
        return Verdict("healthy", scores)
    if not _is_better(exam, last, first, ratio=0.9):
        evidence = Message(
            "{scores} Before any training it was {first}.", first=_shown(exam.score, first), scores=scores
        )
        return Verdict("not-learning", evidence, *_restart(spec))
    return Verdict("no-better", scores, *_longer(spec))


def overfitted_since(task: str, points: Sequence[Point], noise: float = 0) -> Point | None:
    """The best point, if the held-out fit has clearly worsened since, while the training one improved."""
    exam = EXAMS[task]
    if not exam.train:
        return None
    heldout, sign = exam.train.replace("train", "heldout"), -1 if "accuracy" in exam.train else 1
    best = min(points, key=lambda point: sign * point.metrics[heldout])
    then, now = best.metrics, points[-1].metrics
    worse = sign * (now[heldout] - then[heldout]) > max(exam.slip * then[heldout], noise)
    return best if best.step and worse and sign * (then[exam.train] - now[exam.train]) > 0 else None


def _lack(task: str, last: Metrics, known: Background, *, is_overfit: bool) -> Message | None:
    """Why more data is what a failing run needs, if it is."""
    exam = EXAMS[task]
    if known.examples < exam.least:
        return Message(
            "It has {examples:,} examples to learn from, and this task needs about {least:,}.",
            examples=known.examples,
            least=exam.least,
        )
    if is_overfit or exam.train != "train_accuracy":
        return None
    if _is_better(exam, last[exam.score], known.baselines[exam.baseline][exam.score]):
        return Message(
            "With so few held-out examples, a lead under {points:.0f} points may be chance.",
            points=100 * known.noise,
        )
    if last["train_accuracy"] > min(last[exam.score] + BY_HEART, 0.98):
        return Message(
            "It has learned its examples by heart, and gets {train:.0%} of them right.",
            train=last["train_accuracy"],
        )
    return None


def _far(run: Run) -> tuple[float, float] | None:
    """A run's own scores look only one step ahead."""
    if run.spec.model_dump().get("strategy") != "recursive" or not run.is_complete:
        return None
    from engine.forecasting.diagnostics import far_errors

    return far_errors(run)


def _shown(metric: str, value: float) -> Message:
    return (
        Message("{value:.0%}", value=value) if "accuracy" in metric else Message("{value:.3g}", value=value)
    )


def _is_better(exam: Exam, score: float, other: float, *, ratio: float = 1.0) -> bool:
    return score > other + exam.margin if exam.margin else score < ratio * other


def _overfitting(exam: Exam, best: Point, last: Point) -> Message:
    heldout = exam.train.replace("train", "heldout")
    return Message(
        "Its held-out {score} was best at step {step:,}, at {best}, and is now {now}. On the "
        "training part it has gone on to {train}.",
        score=Message(SCORES[heldout]),
        step=best.step,
        best=_shown(heldout, best.metrics[heldout]),
        now=_shown(heldout, last.metrics[heldout]),
        train=_shown(heldout, last.metrics[exam.train]),
    )


def _steadier(spec: Spec) -> Changes:
    rate = float(spec.model_dump()["learning_rate"])
    return _changed(spec, learning_rate=max(min(rate / 10, 0.03), 1e-4), clip=1.0)


def _restart(spec: Spec) -> tuple[Message, Changes]:
    if spec.task == "recall":
        advice = Message(
            "The gradient may not reach the key. That takes a GRU or an LSTM, a gate bias, and no truncation."
        )
        return advice, _changed(
            spec, model="lstm", gate_bias=4.0, truncation="full", learning_rate=None, steps=None
        )
    advice = Message("The learning rate may be far too low or too high, or the run too short.")
    return advice, _changed(
        spec, learning_rate=None, steps=None, optimiser=None, dropout=None, weight_decay=None
    )


def _longer(spec: Spec) -> tuple[Message, Changes]:
    values = spec.model_dump()
    more = (
        {"epochs": min(4 * values["epochs"], 30)}
        if "epochs" in values
        else {"steps": min(4 * spec.steps, MAX_STEPS)}
    )
    return Message("It is learning, but slowly. Train it for longer."), _changed(spec, **more)


def _more_data(spec: Spec, held_back: Changes) -> tuple[Message, Changes]:
    """Lift any setting that holds data back. Failing that, fit the model to what there is."""
    values = spec.model_dump()
    if held_back:
        return Message("Use more of the data."), held_back
    size: Changes = {
        name: max(8, values[name] // 2 // 8 * 8)
        for name in ("hidden", "width", "dimensions")
        if name in values
    }
    smaller: Changes = {"model": "linear", "window": 2} if spec.task == "forecast" else size
    return Message("Bring more data, or use a smaller model."), _changed(spec, **smaller)


def _changed(spec: Spec, **changes: Any) -> Changes:
    """Those that this task has, and that it does not have already."""
    values = spec.model_dump()
    return {name: value for name, value in changes.items() if name in values and values[name] != value}
