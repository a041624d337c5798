"""Putting a figure on the page: a chart, a drawing, or one of the inline components in assets/components."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import streamlit as st

from seqlab.ui.charts.base import Spec, axis_titles, enlarged, off_chart, series_names
from seqlab.ui.charts.svg import Drawing
from seqlab.ui.language import ASSETS, _, plainly
from seqlab.ui.scene import Figure, is_presenting, scene
from seqlab.ui.serving.drawing import hurry

SLIDE_HEIGHT = 420
SLIDE_STYLE = "max-height:calc(100vh - 350px)"


def component(name: str, **arguments: Any) -> None:
    st.components.v2.component(name, **_sources(name))(width="stretch", **arguments)


def chart(spec: Spec, *, height: int, **arguments: Any) -> None:
    """Its text alternative names its axes and its lines. The caption under it gives the numbers."""
    (x, y), series = axis_titles(spec), ", ".join(series_names(spec))
    name = (_("{y} against {x}", x=x, y=y) if y else _("Bars: {x}", x=x)) + (
        f" ({series})" if series not in ("", y) else ""
    )
    show = partial(st.vega_lite_chart, alt=name)
    if put(Figure(name, lambda: spec, lambda: show(enlarged(spec), height=SLIDE_HEIGHT))):
        show(spec, height=height, **arguments)
        if beyond := off_chart(spec):
            st.caption(_("These lines end beyond the axis: {names}.", names=", ".join(map(plainly, beyond))))


def picture(
    key: str,
    name: str,
    drawing: Drawing,
    on_pick: Callable[[str], None] = lambda part: None,
    *,
    title: str = "",
) -> None:
    """Show a drawing from `ui.charts`, in the page's theme. `name` is what a screen reader says.

    A `title` stands for it away from the page, where nothing else says what it shows.
    """
    key = f"picture.{key}"  # widgets share their keys with all else that a tab keeps

    def on_pick_change() -> None:
        if isinstance(part := st.session_state[key].get("pick"), str):
            hurry()
            on_pick(part)

    def show(style: str) -> None:
        component(
            "picture",
            key=key,
            data={"name": name, "svg": drawing.svg(style=style)},
            on_pick_change=on_pick_change,
        )

    if put(Figure(title or name, lambda: drawing, partial(show, SLIDE_STYLE))):
        show(f"max-width:{drawing.width:.0f}px;min-width:{drawing.least * drawing.width:.0f}px")


def offer(name: str, drawing: Callable[[], Drawing]) -> None:
    """A figure for something that the page itself shows as text."""
    put(
        Figure(
            name,
            drawing,
            lambda: component("picture", data={"name": name, "svg": drawing().svg(style=SLIDE_STYLE)}),
        )
    )


def put(figure: Figure) -> bool:
    """Add a figure to the scene, and say whether to draw it here. The presenter draws just one, elsewhere."""
    scene().figures.append(figure)
    return not is_presenting()


@cache
def _sources(name: str) -> dict[str, Any]:
    return {path.suffix[1:]: path.read_text("utf-8") for path in (ASSETS / "components").glob(f"{name}.*")}
