"""One look for every chart, and a way to draw it four times a second.

Building an Altair chart takes longer than everything else in a frame. So a chart is a *layout*, built
once and cached, whose layers name their data; a frame only fills in those names.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, wraps
from typing import Any, cast

import altair as alt
import numpy as np
import pyarrow as pa
from altair.utils.schemapi import debug_mode

# After Okabe and Ito, shifted to read on both a white and a near-black page.
BLUE, GREEN, ORANGE, PINK, RED = "#2F7FD8", "#10A37F", "#E69500", "#C76BA8", "#E0532F"
GREY, BROWN, TEAL, VIOLET, OLIVE = "#8B95A5", "#B08350", "#3AAFC4", "#8F76E0", "#9AA020"
PIN_COLOURS = {"A": VIOLET, "B": RED, "C": OLIVE}
TOKEN_COLOURS = (BLUE, ORANGE, GREEN, PINK)  # in turn, so that neighbours differ
SOLID, DASHED, DOTTED = (1, 0), (7, 4), (2, 3)

NUMBER = ",.6~g"
LABEL_WIDTH = 150
BLUR = alt.ExprRef("datum.slur ? 'oblique' : 'normal'")  # a mark has no class, so page.css blurs by this
LOOK = {
    "axis": {"labelFontSize": 14, "titleFontSize": 14, "titlePadding": 8, "labelPadding": 7, "tickCount": 6},
    "legend": {
        "orient": "top", "title": None, "labelFontSize": 14, "offset": 8, "padding": 0,
        "symbolType": "stroke", "symbolSize": 260, "symbolStrokeWidth": 3, "symbolOpacity": 1,
        "columnPadding": 12, "rowPadding": 2,
    },
    # Descriptions and default tooltips are worked out for every point of a line, at every frame.
    "aria": False,
    "mark": {"aria": False, "tooltip": None},
}  # fmt: skip

Range = tuple[float, float]
Spec = dict[str, Any]
Style = tuple[str, str, tuple[int, int]]  # label, colour, dashes


def layout[**P](build: Callable[P, Any]) -> Callable[P, Spec]:
    """Cache a layout. Its arguments include its translated words, so each language has its own."""

    @lru_cache(maxsize=64)
    @wraps(build)
    def cached(*args: Any, **kwargs: Any) -> Spec:
        with debug_mode(
            False
        ):  # the schema takes most of the time, so only tests/ui/test_lessons.py checks it
            spec = build(*args, **kwargs).to_dict(validate=False)
        for part in spec.get("layer", [spec]):
            part["mark"].setdefault("clip", True)
        spec |= {"config": LOOK, "padding": {"left": 2, "right": 8, "top": 2, "bottom": 2}}
        return spec

    return cast(Callable[P, Spec], cached)


def layer(name: str) -> alt.Chart:
    return alt.Chart(alt.NamedData(name))


def styled(styles: tuple[Style, ...]) -> dict[str, Any]:
    """The encodings that give each `name` its colour and dashes, with one legend that wraps to fit."""
    labels, colours, dashes = (list(column) for column in zip(*styles, strict=True))
    widths = [min(7 * len(label.encode("gb18030", "replace")), LABEL_WIDTH) + 36 for label in labels]
    # The plot's own width is settled only after the legend's height is, which would cut off a new row.
    room = "((containerSize()[0] || width) - 80)"
    columns = f"{room} > {sum(widths)} ? 0 : max(1, floor({room} / {max(widths)}))"
    legend = alt.Legend(
        columns=alt.ExprRef(columns),
        labelLimit=alt.ExprRef(f"width > 900 ? {2 * LABEL_WIDTH} : {LABEL_WIDTH}"),
    )
    return {
        "color": alt.Color("name:N", scale=alt.Scale(domain=labels, range=colours), legend=legend),
        "strokeDash": alt.StrokeDash("name:N", scale=alt.Scale(domain=labels, range=dashes), legend=legend),
    }


def pin_style(label: str) -> Style:
    """A pinned run's label starts with its letter."""
    return label, PIN_COLOURS[label[0]], SOLID


def filled(spec: Spec, **datasets: Mapping[str, Any]) -> Spec:
    """The layout with its data, each set given as columns."""
    return spec | {"datasets": {name: pa.table(dict(columns)) for name, columns in datasets.items()}}


def axis_titles(spec: Spec) -> tuple[str, str]:
    encodings = [part.get("encoding", {}) for part in spec.get("layer", [spec])]
    x, y = (
        next(filter(None, ((one.get("axis") or {}).get("title") or one.get("title") for one in channels)), "")
        for channels in ([encoding.get(axis, {}) for encoding in encodings] for axis in "xy")
    )
    return x, y


def series_names(spec: Spec) -> list[str]:
    colours = (part.get("encoding", {}).get("color", {}) for part in spec.get("layer", [spec]))
    return next(filter(None, ((colour.get("scale") or {}).get("domain") for colour in colours)), [])


def off_chart(spec: Spec) -> list[str]:
    """The lines that end beyond the y axis. A grey one is only a guide, and may."""
    encodings = (part.get("encoding", {}) for part in spec.get("layer", [spec]))
    encoding = next((one for one in encodings if "strokeDash" in one), None)
    domain = encoding and encoding["y"].get("scale", {}).get("domain")
    if not encoding or not isinstance(domain, list) or "lines" not in spec["datasets"]:
        return []
    lines, scale = spec["datasets"]["lines"], encoding["color"]["scale"]
    ends = dict(zip(lines["name"].to_pylist(), lines["value"].to_pylist(), strict=True))
    return [
        name
        for name, colour in zip(scale["domain"], scale["range"], strict=True)
        if colour != GREY and name in ends and (ends[name] < domain[0] or ends[name] > domain[1])
    ]


def enlarged(spec: Spec) -> Spec:
    axis = {"labelFontSize": 20, "titleFontSize": 20}
    legend = {"labelFontSize": 20, "symbolSize": 500, "symbolStrokeWidth": 4}
    config: dict[str, Any] = spec["config"]
    return spec | {"config": config | {"axis": config["axis"] | axis, "legend": config["legend"] | legend}}


def stacked(lines: Mapping[str, tuple[Any, Any]], *, limit: float | Range = 1e30) -> dict[str, Any]:
    """Named (x, y) lines as one long table. A y beyond the limit is drawn there, off the chart."""
    xs, ys = [np.asarray(x) for x, _ in lines.values()], [np.asarray(y, float) for _, y in lines.values()]
    values = np.concatenate(ys or [np.zeros(0)])
    return {
        "name": pa.array(np.repeat(list(lines), [len(x) for x in xs]).tolist(), pa.string()),
        "x": np.concatenate(xs or [np.zeros(0)]).astype(float),
        "y": np.clip(values, *(limit if isinstance(limit, tuple) else (-limit, limit))),
        "value": values,
    }


def decades(low: float, high: float) -> tuple[float, float]:
    """The powers of ten around a range, so that a log axis holds still while its data moves a little."""
    low = max(low, high * 1e-12, 1e-300)
    return float(10 ** np.floor(np.log10(low))), float(10 ** np.ceil(np.log10(max(high, low * 1.01))))


def log_axis(
    title: str, domain: tuple[float, float], *, number: str = NUMBER, ticks: Sequence[float] = ()
) -> dict[str, Any]:
    """A log scale with a label at each power of ten, and at 2 and 5 where there are few."""
    low, high = int(np.floor(np.log10(domain[0]))), int(np.ceil(np.log10(domain[1])))
    digits = (1, 2, 5) if high - low <= 2 else (1,)
    ticks = ticks or [
        digit * 10.0**power for power in range(low, high + 1, (high - low) // 9 + 1) for digit in digits
    ]
    ticks = [tick for tick in ticks if domain[0] <= tick <= domain[1]]
    return {
        "scale": alt.Scale(type="log", domain=list(domain), nice=False),
        "axis": alt.Axis(
            title=title, values=ticks, tickCount=20, labelExpr=f"format(datum.value, {number!r})"
        ),
    }
