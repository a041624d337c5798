"""Putting a figure on the page: a chart, a drawing, or one of the inline components in assets/components."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import streamlit as st

from seqlab.language import ASSETS, _, plainly
from seqlab.ui.figures import headlines, small
from seqlab.ui.scene import Exhibit, is_presenting, note, scene
from seqlab.ui.serving.drawing import hurry
from seqlab.views.charts.base import Spec, enlarged, off_chart
from seqlab.views.charts.markup import Markup
from seqlab.views.charts.svg import Drawing
from seqlab.views.charts.vectors import PointMap
from seqlab.views.figure import Figure, chart_title

HEIGHT, SLIDE_HEIGHT = 305, 420
SLIDE_STYLE = "max-height:calc(100vh - 350px)"


def component(name: str, **arguments: Any) -> None:
    st.components.v2.component(name, **_sources(name))(width="stretch", **arguments)


def show(
    figure: Figure,
    *,
    key: str = "",
    name: str = "",
    height: int | None = None,
    with_caption: bool = True,
    on_pick: Callable[[str], None] = lambda part: None,
    **selection: Any,
) -> None:
    """Lay out a view's figure. `name` is what a screen reader says, if that is not its title."""
    scene().facts = figure.said.facts | scene().facts
    note(**figure.named)
    shown_before = len(scene().figures)
    match figure.picture:
        case list() as rows:
            headlines(rows)
        case Drawing() as drawing:
            picture(key, name or figure.title, drawing, on_pick, title=figure.title)
        case Markup(html=html, drawing=drawing):
            if drawing:
                put(Exhibit(figure.title, drawing, lambda: st.html(html)))
            st.html(f'<div style="height:{height}px;overflow:auto">{html}</div>' if height else html)
        case PointMap() as points:
            _point_map(key, figure.title, points, on_pick)
        case spec:
            chart(spec, height=height or HEIGHT, **selection, **({"key": key} if selection else {}))
    for exhibit in scene().figures[shown_before:]:
        exhibit.caption = figure.caption
    if figure.caption and with_caption:
        small(figure.caption)


def show_row(figures: Sequence[Figure], *, key: str = "", height: int | None = None) -> None:
    """Side by side, over the caption that they share."""
    for n, (column, figure) in enumerate(zip(st.columns(len(figures)), figures, strict=True)):
        with column:
            show(figure, key=f"{key}-{n}", height=height, with_caption=False)
    small(figures[-1].caption)


def show_cards(figures: Sequence[Figure], *, key: str, name: str = "", widths: Sequence[int] = ()) -> None:
    """The same, each on a card with its title."""
    for n, (column, figure) in enumerate(zip(st.columns(widths or len(figures)), figures, strict=True)):
        with column, st.card(figure.title):
            show(figure, key=f"{key}-{n}", name=name, with_caption=False)
    small(figures[-1].caption)


def chart(spec: Spec, *, height: int, **arguments: Any) -> None:
    """Its text alternative names its axes and its lines. The caption under it gives the numbers."""
    name = chart_title(spec)
    draw = partial(st.vega_lite_chart, alt=name)
    if put(Exhibit(name, lambda: spec, lambda: draw(enlarged(spec), height=SLIDE_HEIGHT))):
        draw(spec, height=height, **arguments)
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

    def draw(style: str) -> None:
        component(
            "picture",
            key=key,
            data={"name": name, "svg": drawing.svg(style=style)},
            on_pick_change=on_pick_change,
        )

    if put(Exhibit(title or name, lambda: drawing, partial(draw, SLIDE_STYLE))):
        draw(f"max-width:{drawing.width:.0f}px;min-width:{drawing.least * drawing.width:.0f}px")


def put(figure: Exhibit) -> bool:
    """Add a figure to the scene, and say whether to draw it here. The presenter draws just one, elsewhere."""
    scene().figures.append(figure)
    return not is_presenting()


def _point_map(key: str, title: str, points: PointMap, on_pick: Callable[[str], None]) -> None:
    def on_pick_change() -> None:
        if isinstance(word := st.session_state[key].get("pick"), str):
            on_pick(word)

    def draw(height: int) -> None:
        component("projector", key=key, data=points.data | {"height": height}, on_pick_change=on_pick_change)

    if put(Exhibit(title, points.drawing, partial(draw, SLIDE_HEIGHT))):
        draw(345)


@cache
def _sources(name: str) -> dict[str, Any]:
    return {path.suffix[1:]: path.read_text("utf-8") for path in (ASSETS / "components").glob(f"{name}.*")}
