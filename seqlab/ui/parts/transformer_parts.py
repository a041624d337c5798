"""Views of the Transformer's parts that need no training: positions, norms and costs."""

import streamlit as st

from engine.attention import parts
from engine.messages import N_
from seqlab.language import _
from seqlab.ui.components import chart, picture
from seqlab.ui.figures import notice
from seqlab.ui.running.stage import Stage
from seqlab.ui.scene import note
from seqlab.ui.widgets import slider
from seqlab.views.charts import base
from seqlab.views.charts.base import SOLID
from seqlab.views.charts.curves import MODEL_COLOURS, Axis, curves_chart
from seqlab.views.charts.heatmaps import matrix
from seqlab.views.charts.rotation import rotation_diagram
from seqlab.views.text import rounded

LAYERS = {
    "cnn": (N_("CNN"), base.TEAL),
    "rnn": (N_("RNN"), MODEL_COLOURS["rnn"]),
    "attention": (N_("Self-attention"), MODEL_COLOURS["transformer"]),
}


def positions() -> None:
    with st.container(horizontal=True, gap="large"):
        pair = slider(_("Pair of features j"), "transformer.pair", 0, 9, 3)
        shift = slider(_("Shift δ"), "transformer.shift", 1, 20, 4)
    p, turn, (left, middle, right) = parts.encoding(), parts.rotation(pair, shift), st.columns(3)
    with left:
        rows, columns = (
            [(str(n) if n % every == 0 else "") for n in range(count)]
            for count, every in zip(p.shape, (10, 4), strict=True)
        )
        picture(
            "encoding",
            _("Positional encoding"),
            matrix(p, rows, columns, size=(330, 300), titles=(_("Position"), _("Feature"))),
        )
        notice(
            _(
                "Blue is +1 and orange −1. Each pair of features turns more slowly than the one before, "
                "like the hands of a clock."
            )
        )
    with middle:
        places = range(len(p))
        curves = {
            ("sin", base.BLUE, SOLID): (places, p[:, 2 * pair]),
            ("cos", base.GREEN, SOLID): (places, p[:, 2 * pair + 1]),
        }
        chart(
            curves_chart(Axis(_("Position"), (0, len(p) - 1)), Axis(_("Value"), (-1.1, 1.1)), curves),
            height=300,
        )
        notice(
            _(
                "Features {first} and {second} go round once in **{period}** positions.",
                first=2 * pair,
                second=2 * pair + 1,
                period=rounded(turn.period),
            )
        )
    with right:
        picture("rotation", _("Rotation"), rotation_diagram(turn))
        notice(
            _(
                "Going {shift} places on turns this pair by **{angle:.2f}** radians, from any position. Over "
                "all of them, the rotation misses by at most {error:.0e}.",
                shift=shift,
                angle=turn.angle,
                error=turn.error,
            )
        )


def norms() -> None:
    offset = slider(_("Add to every feature of the last token"), "transformer.offset", 0, 20, 8, width=420)
    found = parts.norms(offset)
    note(layer_moved=found.layer_moved, batch_moved=found.batch_moved)
    tables = {
        _("A batch"): found.batch,
        _("Layer norm: each row"): found.layer_normed,
        _("Batch norm: each column"): found.batch_normed,
    }
    for number, (column, (title, values)) in enumerate(zip(st.columns(3), tables.items(), strict=True)):
        with column, st.card(title):
            svg = matrix(
                values,
                size=(300, 200),
                titles=(_("Token"), _("Feature")),
                full=2.5 if number else 12,
                digits=1,
            )
            picture(f"norm-{number}", title, svg)
    notice(
        _(
            "The other three tokens move by up to **{batch:.2f}** under batch norm and **{layer:.2f}** under "
            "layer norm, which never looks at another token. So it works the same with padding, and on one "
            "token at a time.",
            batch=found.batch_moved,
            layer=found.layer_moved,
        )
    )


def costs(stage: Stage) -> None:
    if not (found := stage.meanwhile(parts.costs)):
        st.info(_("Timing the three layers…"))
        return
    x = Axis(_("Length n"), (parts.LENGTHS[0], parts.LENGTHS[-1]), log=True)
    axes = {
        "path": Axis(_("Longest path"), (0.7, 3000), log=True),
        "work": Axis(_("Multiplications"), (1e4, 1e9), log=True, number="~s"),
        "milliseconds": Axis(_("Milliseconds, measured"), (0.01, 1000), log=True),
    }
    for column, (field, y) in zip(st.columns(3), axes.items(), strict=True):
        curves = {
            (_(label), colour, SOLID): (parts.LENGTHS, getattr(found[name], field))
            for name, (label, colour) in LAYERS.items()
        }
        with column:
            chart(curves_chart(x, y, curves), height=310)
    notice(
        _(
            "Self-attention joins any two tokens in one step, and pays with n² work. At {length:,} tokens of "
            "width {width}, one layer takes **{attention} ms** on this computer, against {rnn} for the RNN "
            "and {cnn} for the CNN.",
            length=parts.LENGTHS[-1],
            width=parts.WIDTH,
            **{name: rounded(cost.milliseconds[-1]) for name, cost in found.items()},
        )
    )
