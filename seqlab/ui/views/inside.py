"""Views into a recurrent model as it reads: surprise, gates, one cell, and the search for a unit."""

import streamlit as st

from engine.language.features import FEATURES
from engine.runs.source import Source
from seqlab.ui.charts.diagrams import VALUE_NAMES, cell_diagram
from seqlab.ui.components import picture
from seqlab.ui.figures import figure, notice, unread, visible
from seqlab.ui.language import _, verbatim
from seqlab.ui.scene import note
from seqlab.ui.views.heads import Heads
from seqlab.ui.views.tokens import show_heatmap, show_surprise, show_values
from seqlab.ui.views.writing import typed
from seqlab.ui.widgets import number, slider, switch
lazy from engine.language.diagnostics import Inspector, Trace


def read_sentence(source: Source, inspector: Inspector) -> Trace:
    example = inspector.dataset.example(80 if inspector.dataset.is_alphabetic else 24)
    inside = inspector.trace(text := typed(_("A sentence to read"), "recurrent.sentence", source, example))
    say_if_cut(inspector, text, len(inside.tokens))
    return inside


def say_if_cut(inspector: Inspector, text: str, most: int) -> None:
    if len(inspector.dataset.encode(text)) > most:
        st.markdown(f":small[{unread((), most)}]")


def pick_unit(inside: Trace, name: str) -> tuple[int, int]:
    layers, units = len(inside.layers), inside.layers[0][name].shape[1]
    layer = number(_("Layer"), f"recurrent.layer.{layers}", 1, layers, layers, width=130) if layers > 1 else 1
    return layer - 1, number(_("Unit"), f"recurrent.unit.{units}", 0, units - 1, 0, width=150)


def surprise(source: Source, inspector: Inspector) -> None:
    inside = read_sentence(source, inspector)
    show_surprise(inside.tokens, inside.bits, inside.guesses, inspector.dataset.joint)
    notice(
        _(
            "Redder is less expected; hover for the model's five guesses. The perplexity here is "
            "**{perplexity}**, and the biggest surprise is {token}, at {bits:.1f} bits.",
            perplexity=figure(inside.perplexity),
            token=verbatim(visible(inside.tokens[inside.worst])),
            bits=inside.bits.max(),
        )
    )


def attention(source: Source, inspector: Inspector) -> None:
    example = inspector.dataset.example(min(20, inspector.window))
    text = typed(_("A sentence to read"), "recurrent.window", source, example)
    say_if_cut(inspector, text, inspector.window)
    heads, (left, right) = Heads("recurrent", {"decoder": inspector.attention(text)}), st.columns(2)
    with left, st.card(_("Every head")):
        heads.every_head()
    with right:
        heads.one_head()
    heads.one_cell()


def gates(source: Source, inspector: Inspector) -> None:
    inside = read_sentence(source, inspector)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = switch(
            _("What to show"),
            f"recurrent.value.{inspector.spec.model}",
            {name: VALUE_NAMES[name] for name in reversed(inside.layers[0])},
        )
        layer, unit = pick_unit(inside, name)
    grid = inside.layers[layer][name]
    show_values(inside.tokens, grid[:, unit], inspector.dataset.joint)
    show_heatmap(inside.tokens, grid, unit)
    notice(
        _(
            "A row for each unit: orange is positive, blue negative. The text is coloured by unit {unit}, "
            "which runs from {low:z.2f} to {high:z.2f}. Unit **{liveliest}** varies most.",
            unit=unit,
            low=grid[:, unit].min(),
            high=grid[:, unit].max(),
            liveliest=inside.liveliest(layer, name),
        )
    )


def one_cell(source: Source, inspector: Inspector) -> None:
    inside, cell = read_sentence(source, inspector), inspector.spec.entry.cell
    assert cell
    count = len(inside.tokens)
    with st.container(horizontal=True, gap="medium"):
        layer, unit = pick_unit(inside, "hidden")
        time = slider(_("Token"), f"recurrent.time.{count}", 1, count, min(count, 8)) - 1
    values = inside.cell(layer, time, unit)
    picture("unit", _("One cell"), cell_diagram(cell, values))
    read = verbatim(visible(inspector.dataset.joint.join(inside.tokens[max(0, time - 11) : time + 1])))
    if not cell.keep_gate:
        notice(
            _(
                "After {read}, the unit is written afresh as **{value:z.2f}**. It has no gate with which to "
                "keep its old value.",
                read=read,
                value=values["hidden"],
            )
        )
    else:
        notice(
            _(
                "After {read}, the unit keeps **{share:.0%}** of its old state. The gates and the candidate "
                "are computed from the token and the whole hidden state.",
                read=read,
                share=values[cell.keep_gate],
            )
        )


def find_unit(source: Source, inspector: Inspector) -> None:
    has_letters = inspector.dataset.config.unit == "characters"
    offered = {name: label for name, label in FEATURES.items() if name != "word" or has_letters}
    feature = switch(_("Feature"), "recurrent.feature", offered)
    found = inspector.find_unit(feature)
    note(correlation=abs(found.correlation), typical=found.typical)
    show_values(found.tokens, found.values, inspector.dataset.joint)
    notice(
        _(
            "The best match is unit {unit} of layer {layer} ({name}). On text that played no part in "
            "choosing it, its correlation with the feature is **{r:z.2f}**; a typical unit has "
            "{typical:.2f}.",
            unit=found.unit,
            layer=found.layer + 1,
            name=_(VALUE_NAMES[found.name]),
            r=found.correlation,
            typical=found.typical,
        )
    )
