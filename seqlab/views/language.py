"""Views of a neural language model: how it learns, what it writes, and what happens inside as it reads."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from engine.doctor.criteria import overfitted_since
from engine.language.dataset import Dataset
from engine.language.entries import MODELS
from engine.language.sampling import Sample, Sampling
from engine.language.spec import LanguageSpec
from engine.messages import InputError
from engine.runs.task import Metrics
from engine.text.search import Searching
from seqlab.language import _, verbatim
from seqlab.views.catalogue import check_index, view
from seqlab.views.charts import tokens
from seqlab.views.charts.curves import bar_chart
from seqlab.views.charts.diagrams import VALUE_NAMES, cell_diagram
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


def _has_gates(spec: LanguageSpec) -> bool:
    return bool(spec.entry.cell) and spec.direction == "forward"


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


@view("gates", _has_gates)
def gates(
    frame: Frame[LanguageSpec],
    *,
    text: str | None = None,
    value: str = "hidden",
    layer: int = 0,
    unit: int = 0,
) -> Figure:
    """One `value` of every unit at every token: a gate, the candidate or a state."""
    trace = _checked(frame, text, layer, unit)
    if value not in trace.layers[layer]:
        known = ", ".join(trace.layers[layer])
        raise InputError("This model has no value {name}. It has {known}.", name=value, known=known)
    grid = trace.layers[layer][value]
    caption = Caption(
        "A row for each unit: orange is positive, blue negative. The text is coloured by unit {unit}, "
        "which runs from {low:z.2f} to {high:z.2f}. Unit **{liveliest}** varies most.",
        unit=unit,
        low=grid[:, unit].min(),
        high=grid[:, unit].max(),
        liveliest=trace.liveliest(layer, value),
    )
    coloured = tokens.values(trace.tokens, grid[:, unit], dataset_of(frame).joint)
    heatmap = tokens.heatmap(trace.tokens, grid, unit)
    both = replace(heatmap, html=f'{coloured.html}<div style="margin-top:1rem">{heatmap.html}</div>')
    return Figure(_("Each unit at each token"), both, caption)


@view("one-cell", _has_gates)
def one_cell(
    frame: Frame[LanguageSpec], *, text: str | None = None, time: int = 0, layer: int = 0, unit: int = 0
) -> Figure:
    """One unit's arithmetic, at the token in place `time`."""
    trace, cell = _checked(frame, text, layer, unit), frame.spec.entry.cell
    assert cell
    check_index("time", time, len(trace.tokens))
    values = trace.cell(layer, time, unit)
    read = verbatim(visible(dataset_of(frame).joint.join(trace.tokens[max(0, time - 11) : time + 1])))
    if cell.keep_gate:
        caption = Caption(
            "After {read}, the unit keeps **{share:.0%}** of its old state. The gates and the candidate "
            "are computed from the token and the whole hidden state.",
            read=read,
            share=values[cell.keep_gate],
        )
    else:
        caption = Caption(
            "After {read}, the unit is written afresh as **{value:z.2f}**. It has no gate with which to "
            "keep its old value.",
            read=read,
            value=values["hidden"],
        )
    return Figure(_("One cell"), cell_diagram(cell, values), caption)


@view("find-unit", _has_gates)
def find_unit(
    frame: Frame[LanguageSpec], *, feature: Literal["word", "quotes", "brackets", "line"] = "word"
) -> Figure:
    found = inspect(frame).find_unit(feature)
    caption = Caption(
        "The best match is unit {unit} of layer {layer} ({name}). On text that played no part in "
        "choosing it, its correlation with the feature is **{r:z.2f}**; a typical unit has "
        "{typical:.2f}.",
        unit=found.unit,
        layer=found.layer + 1,
        name=_(VALUE_NAMES[found.name]),
        r=found.correlation,
        typical=found.typical,
    )
    coloured = tokens.values(found.tokens, found.values, dataset_of(frame).joint)
    return Figure(
        _("Find a unit"), coloured, caption, {"correlation": abs(found.correlation), "typical": found.typical}
    )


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


def two_way(frame: Frame[LanguageSpec], direction: Literal["both", "blank"]) -> LanguageSpec:
    return frame.spec.two_way(dataset_of(frame), frame.run.source, direction)


@view("bidirectional-trap", _has_gates)
def bidirectional_trap(frame: Frame[LanguageSpec], *, cheat: Frame | None = None) -> Figure:
    """What a model writes that could read the answer in training."""
    cheat, dataset = cheat or frame.beside(two_way(frame, "both")), dataset_of(frame)
    score = cheat.metrics["heldout_perplexity"]
    if score < 0.8 * frame.metrics["heldout_perplexity"]:
        caption = Caption(
            "Its held-out perplexity is **{score}**, because the backward pass has already read the "
            "answer. When it writes, there is no answer to read.",
            score=score,
        )
    else:
        caption = Caption(
            "Its held-out perplexity is **{score}**. It has yet to learn to cheat.", score=score
        )
    written = inspect(cheat).generate(dataset.opening(), Sampling(temperature=0))
    title = _("Predicting the next token, both ways")
    return Figure(title, tokens.sample(written, dataset.joint), caption, {"cheat": score})


@view("fill-in-blank", _has_gates)
def fill_in_blank(
    frame: Frame[LanguageSpec], *, text: str | None = None, filler: Frame | None = None
) -> Figure:
    """The guesses of a model that reads both sides of the `_` in `text`."""
    filler = filler or frame.beside(two_way(frame, "blank"))
    guesses = inspect(filler).fill(dataset_of(frame).example_with_blank() if text is None else text)
    score = filler.metrics["heldout_perplexity"]
    caption = Caption(
        "With the token itself hidden, both sides are fair evidence: a held-out perplexity of "
        "**{score}**, against {forward} from the left alone.",
        score=score,
        forward=frame.metrics["heldout_perplexity"],
    )
    chart = bar_chart([(visible(token), p) for token, p in guesses], _("Probability"))
    return Figure.chart(chart, caption, filler=score)


def trace_of(frame: Frame[LanguageSpec], text: str | None) -> Trace:
    return inspect(frame).trace(sentence(dataset_of(frame)) if text is None else text)


def _checked(frame: Frame[LanguageSpec], text: str | None, layer: int, unit: int) -> Trace:
    check_index("layer", layer, frame.spec.layers)
    check_index("unit", unit, frame.spec.hidden)
    return trace_of(frame, text)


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
