"""Views of the Transformer's parts that need no run: positions, norms and costs."""

from collections.abc import Mapping

from engine.messages import N_
from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.base import SOLID
from seqlab.views.charts.curves import MODEL_COLOURS, Axis, curves_chart
from seqlab.views.charts.heatmaps import matrix
from seqlab.views.charts.rotation import rotation_diagram
from seqlab.views.figure import Caption, Figure
lazy from engine.attention import parts  # it brings in torch

LAYERS = {
    "cnn": (N_("CNN"), base.TEAL),
    "rnn": (N_("RNN"), MODEL_COLOURS["rnn"]),
    "attention": (N_("Self-attention"), MODEL_COLOURS["transformer"]),
}


def encoding() -> Figure:
    p = parts.encoding()
    rows, columns = (
        ["" if n % every else str(n) for n in range(count)]
        for count, every in zip(p.shape, (10, 4), strict=True)
    )
    caption = Caption(
        "Blue is +1 and orange −1. Each pair of features turns more slowly than the one before, "
        "like the hands of a clock."
    )
    drawing = matrix(p, rows, columns, size=(330, 300), titles=(_("Position"), _("Feature")))
    return Figure(_("Positional encoding"), drawing, caption)


def waves(pair: int) -> Figure:
    p = parts.encoding()
    curves = {
        ("sin", base.BLUE, SOLID): (range(len(p)), p[:, 2 * pair]),
        ("cos", base.GREEN, SOLID): (range(len(p)), p[:, 2 * pair + 1]),
    }
    caption = Caption(
        "Features {first} and {second} go round once in **{period}** positions.",
        first=2 * pair,
        second=2 * pair + 1,
        period=parts.rotation(pair, 1).period,
    )
    return Figure.chart(
        curves_chart(Axis(_("Position"), (0, len(p) - 1)), Axis(_("Value"), (-1.1, 1.1)), curves), caption
    )


def rotation(pair: int, shift: int) -> Figure:
    turn = parts.rotation(pair, shift)
    caption = Caption(
        "Going {shift} places on turns this pair by **{angle:.2f}** radians, from any position. Over "
        "all of them, the rotation misses by at most {error:.0e}.",
        shift=shift,
        angle=turn.angle,
        error=turn.error,
    )
    return Figure(_("Rotation"), rotation_diagram(turn), caption)


def norms(offset: int) -> list[Figure]:
    """A batch whose last token has `offset` added to it, and the batch after each norm."""
    found, titles = parts.norms(offset), (_("Token"), _("Feature"))
    caption = Caption(
        "The other three tokens move by up to **{batch:.2f}** under batch norm and **{layer:.2f}** under "
        "layer norm, which never looks at another token. So it works the same with padding, and on one "
        "token at a time.",
        batch=found.batch_moved,
        layer=found.layer_moved,
    )
    tables = [
        (_("A batch"), found.batch, 12),
        (_("Layer norm: each row"), found.layer_normed, 2.5),
        (_("Batch norm: each column"), found.batch_normed, 2.5),
    ]
    named = {"layer_moved": found.layer_moved, "batch_moved": found.batch_moved}
    return [
        Figure(title, matrix(values, size=(300, 200), titles=titles, full=full, digits=1), caption, named)
        for title, values, full in tables
    ]


def costs(found: Mapping[str, parts.Cost]) -> list[Figure]:
    x, figures = Axis(_("Length n"), (parts.LENGTHS[0], parts.LENGTHS[-1]), log=True), []
    axes = {
        "path": Axis(_("Longest path"), (0.7, 3000), log=True),
        "work": Axis(_("Multiplications"), (1e4, 1e9), log=True, number="~s"),
        "milliseconds": Axis(_("Milliseconds, measured"), (0.01, 1000), log=True),
    }
    caption = Caption(
        "Self-attention joins any two tokens in one step, and pays with n² work. At {length:,} tokens of "
        "width {width}, one layer takes **{attention} ms** on this computer, against {rnn} for the RNN "
        "and {cnn} for the CNN.",
        length=parts.LENGTHS[-1],
        width=parts.WIDTH,
        **{name: cost.milliseconds[-1] for name, cost in found.items()},
    )
    for field, y in axes.items():
        curves = {
            (_(label), colour, SOLID): (parts.LENGTHS, getattr(found[name], field))
            for name, (label, colour) in LAYERS.items()
        }
        figures.append(Figure.chart(curves_chart(x, y, curves), caption))
    return figures
