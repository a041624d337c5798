"""Charts that any lab can use: named curves on two axes, and labelled bars."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa

from engine.data.unsuitable import has_slur
from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.base import Range, Spec, Style, filled, layer, layout, stacked, styled

MODEL_COLOURS = defaultdict[str, str](lambda: base.VIOLET)  # for a model that someone has added
MODEL_COLOURS |= {"rnn": base.ORANGE, "gru": base.GREEN, "lstm": base.BLUE, "transformer": base.PINK}
MODEL_COLOURS |= {"seq2seq": base.ORANGE, "bahdanau": base.GREEN, "luong": base.BLUE}
MODEL_COLOURS |= {"bert": base.BLUE, "gpt": base.PINK, "elmo": base.GREEN}

Curves = Mapping[Style, tuple[Any, Any]]  # style → (x, y)


@dataclass(frozen=True)
class Axis:
    title: str
    domain: Range
    log: bool = False
    number: str = base.NUMBER
    ticks: tuple[float, ...] = ()  # of a log axis, in place of round numbers

    def encoding(self) -> dict[str, Any]:
        if self.log:
            return base.log_axis(self.title, self.domain, number=self.number, ticks=self.ticks)
        whole: dict[str, Any] = {"tickMinStep": 1} if self.number == ",d" else {}
        scale = alt.Scale(domain=list(self.domain), nice=False, zero=False)
        return {"scale": scale, "axis": alt.Axis(title=self.title, format=self.number, **whole)}

    @property
    def reach(self) -> Range:
        """Values far outside the axis are brought this near, where they can still be drawn and clipped."""
        low, high = self.domain
        return (low / 10, high * 10) if self.log else (2 * low - high, 2 * high - low)


def curves_chart(x: Axis, y: Axis, lines: Curves, *, dots: Curves | None = None) -> Spec:
    """The first line is drawn on top. Dots take the colour of their style, and show their value on hover."""

    def table(curves: Curves) -> dict[str, Any]:
        return stacked({style[0]: curve for style, curve in reversed(list(curves.items()))}, limit=y.reach)

    styles = tuple({**lines, **(dots or {})})
    return filled(_curves_layout(x, y, styles), lines=table(lines), dots=table(dots or {}))


def step_axis(*steps: int) -> Axis:
    """Long enough for the longest of some runs."""
    return Axis(_("Training step"), (0, max(steps)), number=",d")


def log_top(least: float, *lines: Any) -> float:
    """The top of a log axis: `least`, or the power of ten above every finite value of the lines.

    >>> log_top(100, [3.0, 50.0]), log_top(100, [3.0], [2500.0, np.inf])
    (100.0, 10000.0)
    """
    values = np.concatenate([[least], *lines])
    return float(10 ** np.ceil(np.log10(values[np.isfinite(values)].max())))


def level(x: Axis, value: float) -> tuple[Range, Range]:
    """A baseline that runs across the chart."""
    return x.domain, (value, value)


def bar_chart(bars: Sequence[tuple[str, float]], title: str, *, top: float = 1.0) -> Spec:
    """Shares, from top to bottom. Rows are numbered, so equal labels stay apart."""
    labels = pa.array([label for label, _share in bars], pa.string())
    data = {
        "label": labels,
        "slur": pa.array([has_slur(label) for label, _share in bars], pa.bool_()),
        "row": np.arange(len(bars), dtype=float),
        "share": np.array([share for _label, share in bars], float),
    }
    return filled(_bar_layout(title, top), bars=data)


def _numbers(axis: Axis) -> list[float]:
    return [float(end) for end in axis.domain]


@layout
def _curves_layout(x: Axis, y: Axis, styles: tuple[Style, ...]) -> Any:
    across = alt.X("x:Q", **x.encoding())
    up = alt.Y("y:Q", **y.encoding())
    look = styled(styles)
    tooltip = [
        alt.Tooltip("x:Q", title=x.title, format=".4~g"),
        alt.Tooltip("y:Q", title=y.title, format=".4~g"),
    ]
    inside = layer("dots").transform_filter(
        f"inrange(datum.x, {_numbers(x)}) && inrange(datum.y, {_numbers(y)})"
    )
    return alt.layer(
        layer("lines").mark_line(strokeWidth=2.8, order=False).encode(x=across, y=up, **look),
        inside.mark_circle(size=70, opacity=1, clip=False).encode(
            x=across, y=up, color=look["color"], tooltip=tooltip
        ),
    )


@layout
def _bar_layout(title: str, top: float) -> Any:
    x = alt.X(
        "share:Q",
        scale=alt.Scale(domain=[0, 1.2 * top], nice=False),
        axis=alt.Axis(title=title, format="%", tickCount=3, values=[0, top / 2, top]),
    )
    bars = layer("bars").encode(y=alt.Y("row:O", axis=None))
    words: dict[str, Any] = {"fontSize": 16, "color": base.GREY, "fontWeight": 600, "clip": False}
    return alt.layer(
        bars.mark_bar(color=base.BLUE, opacity=0.85).encode(x=x),
        bars.mark_text(align="right", dx=-8, limit=110, fontStyle=base.BLUR, **words).encode(
            x=alt.value(0), text="label:N"
        ),
        bars.mark_text(align="left", dx=6, **words).encode(x=x, text=alt.Text("share:Q", format=".1%")),
    )
