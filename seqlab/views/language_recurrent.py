"""Views of a recurrent language model: its gates, a cell, a unit, and reading in both directions."""

from dataclasses import replace
from typing import Literal

from engine.language.sampling import Sampling
from engine.language.spec import LanguageSpec
from engine.messages import InputError
from seqlab.language import _, verbatim
from seqlab.views.catalogue import check_index, view
from seqlab.views.charts import tokens
from seqlab.views.charts.curves import bar_chart
from seqlab.views.charts.diagrams import VALUE_NAMES, cell_diagram
from seqlab.views.figure import Caption, Figure
from seqlab.views.frame import Frame
from seqlab.views.language import dataset_of, inspect, trace_of
from seqlab.views.text import visible
lazy from engine.language.diagnostics import Trace  # the controls need not wait for torch


def _has_gates(spec: LanguageSpec) -> bool:
    return bool(spec.entry.cell) and spec.direction == "forward"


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


def _checked(frame: Frame[LanguageSpec], text: str | None, layer: int, unit: int) -> Trace:
    check_index("layer", layer, frame.spec.layers)
    check_index("unit", unit, frame.spec.hidden)
    return trace_of(frame, text)
