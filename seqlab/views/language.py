"""Views of a neural language model: how it learns, what it writes, and what happens inside as it reads."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from engine.doctor.criteria import overfitted_since
from engine.language.dataset import Dataset
from engine.language.entries import MODELS
from engine.language.sampling import Sample, Sampling
from engine.language.spec import LanguageSpec
from engine.runs.task import Metrics
from engine.text.search import Searching
from seqlab.language import _, verbatim
from seqlab.views.catalogue import view
from seqlab.views.charts import tokens
from seqlab.views.charts.perplexity import perplexity_chart
from seqlab.views.figure import Caption, Figure
from seqlab.views.frame import Frame
from seqlab.views.heads import Heads
from seqlab.views.search import Searches
from seqlab.views.text import against, rounded, visible
lazy from engine.language.diagnostics import Inspector, Trace  # the controls need not wait for torch

Baselines = Mapping[str, Metrics] | None  # None has them counted here; empty means that they are on their way


def dataset_of(frame: Frame[LanguageSpec]) -> Dataset:
    return frame.data or frame.spec.dataset(frame.run.source)


def inspect(frame: Frame[LanguageSpec]) -> Inspector:
    return Inspector.of(frame.run, frame.position, dataset_of(frame))


def sentence(dataset: Dataset) -> str:
    """One to read, if none is given."""
    return dataset.example(80 if dataset.is_alphabetic else 24)


@view("scores")
def scores(frame: Frame[LanguageSpec], *, baselines: Baselines = None) -> Figure:
    counted = _perplexities(frame, baselines)
    heldout, train = frame.metrics["heldout_perplexity"], frame.metrics["train_perplexity"]

    def beside(name: str, label: str) -> str:
        return f"{label}: {rounded(counted[name])}" if name in counted else "…"

    passes = rounded(frame.spec.passes(dataset_of(frame), frame.step))
    return Figure.headlines(
        [
            (_("Held-out perplexity"), rounded(heldout), beside("kneser-ney", _("Kneser-Ney 5-gram"))),
            (_("Training perplexity"), rounded(train), beside("uniform", _("Uniform"))),
            (
                _("Against the bigram"),
                against(heldout, counted.get("bigram", 0)) or "…",
                beside("bigram", _("Bigram")),
            ),
            (_("Passes over the text"), passes, _("{count:,} weights", count=inspect(frame).weights)),
        ]
    )


@view("learning-curve")
def learning_curve(
    frame: Frame[LanguageSpec],
    *,
    clock: Literal["step", "seconds"] = "step",
    rivals: Mapping[str, Frame] | None = None,
    pinned: Mapping[str, Frame] = {},
    baselines: Baselines = None,
    is_catching_up: bool = False,
) -> Figure:
    """`rivals` are other models in a race, by name."""
    counted, runs = _perplexities(frame, baselines), {frame.spec.model: frame, **(rivals or {})}
    heldout, standing = frame.metrics["heldout_perplexity"], {}
    if best := overfitted_since(frame.spec.task, frame.points):
        caption = Caption(
            "**It is overfitting:** the held-out perplexity was lowest at step {step:,}, at {best}. "
            "Since then it has been memorising the training text.",
            step=best.step,
            best=best.metrics["heldout_perplexity"],
        )
    elif rivals is not None and is_catching_up:
        caption = Caption("Training the runs to compare…")
    elif rivals is not None:
        standing = {model: run.metrics["heldout_perplexity"] for model, run in runs.items()}
        caption = _race(standing, same_steps=len({run.spec.steps for run in runs.values()}) == 1)
    elif "kneser-ney" not in counted:
        caption = Caption("Counting the baselines…")
    elif heldout > counted["kneser-ney"]:
        caption = Caption(
            "Counting still wins, **{counted} against {learned}**. A good n-gram model is hard to "
            "beat with little text or little time.",
            counted=counted["kneser-ney"],
            learned=heldout,
        )
    else:
        caption = Caption(
            "The network beats the 5-gram, **{learned} against {counted}**. A higher order may still "
            "do better.",
            counted=counted["kneser-ney"],
            learned=heldout,
        )
    chart = perplexity_chart(runs, pinned, counted, len(dataset_of(frame).vocabulary), clock)
    return Figure.chart(chart, caption, **standing)


@view("sample")
def sample(
    frame: Frame[LanguageSpec], *, text: str | None = None, sampling: Sampling | None = None
) -> Figure:
    """What it writes after the prefix `text`."""
    dataset = dataset_of(frame)
    written = inspect(frame).generate(dataset.opening() if text is None else text, sampling or Sampling())
    return sample_figure(written, dataset.joint)


def sample_figure(written: Sample, joint: str) -> Figure:
    """For any language model."""
    if written.stuck:
        caption = Caption(
            "It stops here: no known token ever followed this context, and there is no smoothing."
        )
    elif written.copied_share:
        caption = Caption(
            "**{share:.0%}** of this is copied from the training text, in the marked stretches.",
            share=written.copied_share,
        )
    else:
        caption = Caption("No long stretch of this is copied from the training text.")
    return Figure(
        _("What it writes"), tokens.sample(written, joint), caption, {"copied": written.copied_share}
    )


@view("surprise", lambda spec: spec.direction == "forward")
def surprise(frame: Frame[LanguageSpec], *, text: str | None = None) -> Figure:
    trace = trace_of(frame, text)
    caption = Caption(
        "Redder is less expected; hover for the model's five guesses. The perplexity here is "
        "**{perplexity}**, and the biggest surprise is {token}, at {bits:.1f} bits.",
        perplexity=trace.perplexity,
        token=verbatim(visible(trace.tokens[trace.worst])),
        bits=trace.bits.max(),
    )
    joint = dataset_of(frame).joint
    return Figure(_("Surprise"), tokens.surprise(trace.tokens, trace.bits, trace.guesses, joint), caption)


@view("attention", lambda spec: spec.entry.has_attention)
def attention(frame: Frame[LanguageSpec], *, text: str | None = None) -> Figure:
    inspector = inspect(frame)
    text = inspector.dataset.example(min(20, inspector.window)) if text is None else text
    return Heads({"decoder": inspector.attention(text)}).every_head()


@view("beam-tree", lambda spec: spec.direction == "forward")
def beam_tree(
    frame: Frame[LanguageSpec],
    *,
    text: str | None = None,
    steps: Annotated[int, Field(ge=1, le=15)] = 6,
    search: Searching | None = None,
) -> Figure:
    return searches(frame, dataset_of(frame).opening() if text is None else text, steps, search).tree()


def searches(frame: Frame[LanguageSpec], prefix: str, steps: int, search: Searching | None) -> Searches:
    return Searches.of(
        inspect(frame).decoder(prefix, steps), search or Searching(), dataset_of(frame).joint.join
    )


def trace_of(frame: Frame[LanguageSpec], text: str | None) -> Trace:
    return inspect(frame).trace(sentence(dataset_of(frame)) if text is None else text)


def _perplexities(frame: Frame[LanguageSpec], baselines: Baselines) -> dict[str, float]:
    known = frame.spec.baselines(frame.run.source) if baselines is None else baselines
    return {name: metrics["heldout_perplexity"] for name, metrics in known.items()}


def _race(standing: Mapping[str, float], *, same_steps: bool) -> Caption:
    if same_steps:
        terms = Caption("Each takes the same number of steps.")
    else:
        terms = Caption("Each gets about the same computing time.")
    ranked = sorted(standing, key=standing.__getitem__)
    scores = ", ".join(f"{_(MODELS[model].label)} **{rounded(standing[model])}**" for model in ranked)
    return terms + Caption("Held out, they stand at {standing}.", standing=scores)
