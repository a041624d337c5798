"""Putting a figure on the page: a chart, a drawing, or one of the inline components in assets/components."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import streamlit as st

from seqlab.language import ASSETS, _, plainly
from seqlab.ui.figures import show_headlines, small
from seqlab.ui.scene import Exhibit, is_presenting, note, scene
from seqlab.ui.serving.drawing import hurry
from seqlab.views.charts.base import enlarged, off_chart
from seqlab.views.charts.markup import Markup
from seqlab.views.charts.svg import Drawing
from seqlab.views.charts.vectors import PointMap
from seqlab.views.figure import Figure, chart_title

HEIGHT, MAP_HEIGHT, SLIDE_HEIGHT = 305, 345, 420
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
    **options: Any,
) -> None:
    """Lay out a view's figure. `name` is what a screen reader says, if that is not its title."""
    scene().facts = figure.said.facts | scene().facts
    note(**figure.named)
    # Widgets share their keys with all else that a tab keeps.
    key = key if "on_select" in options else f"picture.{key or len(scene().exhibits)}"
    draw = partial(_draw, figure, key, name or figure.title, height, on_pick, options)
    scene().exhibits.append(Exhibit(figure, key, partial(draw, is_large=True)))
    if not is_presenting():  # the presenter draws just one, elsewhere
        draw(is_large=False)
    if figure.caption and with_caption:
        small(figure.caption)


def show_row(figures: Sequence[Figure], *, key: str = "", height: int | None = None) -> None:
    """Side by side, over the caption that they share."""
    for n, (column, figure) in enumerate(zip(st.columns(len(figures)), figures, strict=True)):
        with column:
            show(figure, key=key and f"{key}-{n}", height=height, with_caption=False)
    small(figures[-1].caption)


def show_cards(figures: Sequence[Figure], *, key: str, name: str = "", widths: Sequence[int] = ()) -> None:
    """The same, each on a card with its title."""
    for n, (column, figure) in enumerate(zip(st.columns(widths or len(figures)), figures, strict=True)):
        with column, st.card(figure.title):
            show(figure, key=f"{key}-{n}", name=name, with_caption=False)
    small(figures[-1].caption)


def _draw(
    figure: Figure,
    key: str,
    name: str,
    height: int | None,
    on_pick: Callable[[str], None],
    options: dict[str, Any],
    *,
    is_large: bool,
) -> None:
    def on_pick_change() -> None:
        if isinstance(part := st.session_state.get(key, {}).get("pick"), str):
            hurry()
            on_pick(part)

    match figure.picture:
        case list() as rows:
            show_headlines(rows)
        case Drawing() as drawing:
            svg = drawing.svg(style=SLIDE_STYLE) if is_large else drawing.on_page()
            component("picture", key=key, data={"name": name, "svg": svg}, on_pick_change=on_pick_change)
        case PointMap(data=data):
            data = data | {"height": SLIDE_HEIGHT if is_large else MAP_HEIGHT}
            component("projector", key=key, data=data, on_pick_change=on_pick_change)
        case Markup(drawing=for_paper) if is_large and for_paper:
            component("picture", key=key, data={"name": name, "svg": for_paper().svg(style=SLIDE_STYLE)})
        case Markup(html=html):
            box = f"height:{height}px;overflow:auto" if height and not is_large else ""
            st.html(f'<div class="{css_class(key)}" style="{box}">{html}</div>')
        case spec if is_large:
            st.vega_lite_chart(enlarged(spec), height=SLIDE_HEIGHT, alt=chart_title(spec))
        case spec:
            draw = partial(
                st.vega_lite_chart, spec, height=height or HEIGHT, alt=chart_title(spec), **options
            )
            if "on_select" in options:
                draw(key=key)
            else:
                with st.container(key=key):  # only a widget takes its key as a class
                    draw()
            if beyond := off_chart(spec):
                st.caption(
                    _("These lines end beyond the axis: {names}.", names=", ".join(map(plainly, beyond)))
                )


def css_class(key: str) -> str:
    """The class that Streamlit gives the element with this key."""
    return "st-key-" + re.sub(r"[^\w-]", "-", key, flags=re.ASCII)


@cache
def _sources(name: str) -> dict[str, Any]:
    return {path.suffix[1:]: path.read_text("utf-8") for path in (ASSETS / "components").glob(f"{name}.*")}
