"""Charts of a forecaster's error, against the horizon and through training."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np

from engine.data.series import Values
from engine.forecasting.diagnostics import HorizonErrors
from engine.messages import N_
from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.base import (
    BLUE,
    DASHED,
    DOTTED,
    GREY,
    SOLID,
    Spec,
    Style,
    filled,
    layer,
    layout,
    pin_style,
    stacked,
    styled,
)
from seqlab.views.charts.curves import Axis, curves_chart, level, step_axis
from seqlab.views.frame import Frame

HORIZON_COLOURS = (BLUE, base.GREEN, base.ORANGE, base.PINK)
BASELINES = {
    "last-value": (N_("Last value"), GREY, DASHED),
    "seasonal": (N_("Last season"), base.BROWN, DOTTED),
    "least-squares": (N_("Least squares"), base.TEAL, DASHED),
    "best-possible": (N_("Best possible"), GREY, SOLID),
}
STEPS_AHEAD = {
    "year": N_("Years ahead, k"),
    "quarter": N_("Quarters ahead, k"),
    "month": N_("Months ahead, k"),
    "week": N_("Weeks ahead, k"),
    "workday": N_("Working days ahead, k"),
    "day": N_("Days ahead, k"),
    "hour": N_("Hours ahead, k"),
    "minute": N_("Minutes ahead, k"),
    "second": N_("Seconds ahead, k"),
    "step": N_("Steps ahead, k"),
}


def horizon_chart(
    errors: HorizonErrors,
    baselines: Mapping[str, Values],
    pinned: Mapping[str, Values],
    marked: list[int],
    unit: str,
) -> Spec:
    """Held-out RMSE against k: the model with its spread, the pinned runs and the baselines."""
    k = np.arange(1, len(errors.mse) + 1)
    styles = ((_("This model"), BLUE, SOLID), *map(pin_style, pinned), *baseline_styles(baselines))
    curves = [errors.rmse, *pinned.values(), *baselines.values()]
    lines = {
        label: (np.arange(1, len(curve) + 1), curve)
        for (label, *_rest), curve in zip(styles, curves, strict=True)
    }
    top = 1.8 * float(np.nanmax(baselines["last-value"])) or 1.0
    at = np.array(marked) - 1
    return filled(
        _horizon_layout(_(STEPS_AHEAD[unit]), len(k), _("Error (RMSE)"), top, styles),
        lines=stacked(dict(reversed(lines.items())), limit=10 * top),
        band={
            "x": k.astype(float),
            "y": np.minimum(errors.low, 10 * top),
            "y2": np.minimum(errors.high, 10 * top),
            "10%": errors.low,
            "90%": errors.high,
        },
        marks={
            "x": k[at].astype(float),
            "y": np.minimum(errors.rmse[at], 10 * top),
            "colour": HORIZON_COLOURS[: len(at)],
        },
    )


def learning_chart(own: Frame, pinned: Mapping[str, Frame], baselines: Mapping[str, Values]) -> Spec:
    """One-step MSE through training."""
    x, heldout = (
        step_axis(*(one.run.spec.steps for one in (own, *pinned.values()))),
        (_("Held out"), BLUE, SOLID),
    )
    lines: dict[Style, Any] = {
        heldout: own.curve("heldout_mse"),
        (_("Training part"), BLUE, DOTTED): own.curve("train_mse"),
    }
    lines |= {pin_style(label): pin.curve("heldout_mse") for label, pin in pinned.items()}
    levels = [float(rmse[0] ** 2) for rmse in baselines.values()]
    lines |= {style: level(x, mse) for style, mse in zip(baseline_styles(baselines), levels, strict=True)}
    values = [value for _steps, errors in lines.values() for value in errors if value > 0] or [1.0]
    domain = base.decades(min(values), min(max(values), 1e6 * max(levels) or 1.0))
    y = Axis(_("One-step error (MSE)"), domain, log=True)
    return curves_chart(x, y, lines, dots={heldout: ([own.step], [own.metrics["heldout_mse"]])})


def strategy_chart(
    recursive: HorizonErrors, direct: HorizonErrors, baselines: Mapping[str, Values], unit: str
) -> Spec:
    """MSE against k, as layers: the unpredictable, the direct forecaster's excess, and what feedback adds."""
    k = np.arange(1.0, len(direct.mse) + 1)
    best = baselines.get("best-possible")
    floor = np.zeros(len(k)) if best is None else best**2
    top = 1.3 * float(
        np.nanmax(
            np.minimum(np.maximum(recursive.mse, direct.mse), 30 * np.nanmax(baselines["last-value"]) ** 2)
        )
    )
    top = float(f"{top:.1g}") * 1.25 or 1.0
    own, fed = np.minimum(direct.mse, 10 * top), np.minimum(recursive.mse, 10 * top)
    styles: tuple[Style, ...] = ((_("Recursive"), base.RED, SOLID), (_("Direct"), base.TEAL, SOLID))
    lines = {styles[0][0]: (k, recursive.mse), styles[1][0]: (k, direct.mse)}
    if best is not None:
        styles += baseline_styles({"best-possible": best})
        lines[styles[2][0]] = (k, floor)
    return filled(
        _strategy_layout(_(STEPS_AHEAD[unit]), len(k), _("Error (MSE)"), top, styles),
        lines=stacked(lines, limit=10 * top),
        areas={
            "x": k,
            "floor": floor,
            "direct": np.maximum(own, floor),
            "recursive": np.maximum(fed, np.maximum(own, floor)),
        },
    )


def baseline_styles(baselines: Mapping[str, object]) -> tuple[Style, ...]:
    return tuple((_(BASELINES[name][0]), *BASELINES[name][1:]) for name in baselines)


def _ahead(title: str, longest: int) -> alt.X:
    ticks = sorted({1, *range(0, longest + 1, max(1, longest // 4))} - {0})
    return alt.X(
        "x:Q",
        scale=alt.Scale(domain=[1, max(longest, 2)], nice=False),
        axis=alt.Axis(title=title, values=ticks, format="d", grid=False),
    )


def _from_zero(title: str, top: float) -> alt.Y:
    return alt.Y(
        "y:Q", title=title, scale=alt.Scale(domain=[0, top], nice=False), axis=alt.Axis(format=base.NUMBER)
    )


@layout
def _horizon_layout(x_title: str, longest: int, y_title: str, top: float, styles: tuple[Style, ...]) -> Any:
    x, y = _ahead(x_title, longest), _from_zero(y_title, top)
    tooltip = [alt.Tooltip("x:Q", title="k"), alt.Tooltip("y:Q", title=y_title, format=".3~g")]
    width = alt.when(alt.datum.name == styles[0][0]).then(alt.value(3.5)).otherwise(alt.value(2))
    return alt.layer(
        layer("band").mark_area(color=BLUE, opacity=0.15).encode(x=x, y=y, y2="y2"),
        layer("lines").mark_line().encode(x=x, y=y, strokeWidth=width, **styled(styles)),
        layer("marks")
        .mark_circle(size=130, opacity=1, clip=False)
        .transform_filter(alt.datum.y <= top)
        .encode(x=x, y=y, fill=alt.Fill("colour:N", scale=None), tooltip=tooltip),
    )


@layout
def _strategy_layout(x_title: str, longest: int, y_title: str, top: float, styles: tuple[Style, ...]) -> Any:
    x, y = _ahead(x_title, longest), _from_zero(y_title, top)
    bands = [("floor", alt.datum(0), GREY), ("direct", "floor", base.TEAL), ("recursive", "direct", base.RED)]
    return alt.layer(
        layer("lines").mark_line(strokeWidth=2.5).encode(x=x, y=y, **styled(styles)),
        *(
            layer("areas")
            .mark_area(color=colour, opacity=0.22)
            .encode(x=x, y=alt.Y(f"{upper}:Q", title=y_title), y2=lower)
            for upper, lower, colour in bands
        ),
    )
