"""Putting a figure on the page: a chart, a drawing, a table, or a row of scores."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from seqlab.labs.elements import Shown
from seqlab.language import _, plainly
from seqlab.ui.components import component, css_class
from seqlab.ui.memory import apply
from seqlab.ui.screen import is_presenting
from seqlab.ui.serving.drawing import hurry
from seqlab.views.charts.base import Spec, enlarged, off_chart
from seqlab.views.charts.markup import Markup
from seqlab.views.charts.svg import Drawing
from seqlab.views.charts.vectors import PointMap
from seqlab.views.figure import chart_title

HEIGHT, MAP_HEIGHT, SLIDE_HEIGHT = 305, 345, 420
SLIDE_STYLE = "max-height:calc(100vh - 350px)"


def show(shown: Shown) -> None:
    if not is_presenting():  # the presenter draws just one, elsewhere
        draw(shown, is_large=False)
    if shown.figure.caption and shown.with_caption:
        st.markdown(f":small[{shown.figure.caption}]")


def show_headlines(figures: Sequence[tuple[str, str, str]]) -> None:
    with st.grid(4, min_column_width=175):
        for label, value, baseline in figures:
            st.metric(label, value, baseline, delta_color="off", delta_arrow="off")


def draw(shown: Shown, *, is_large: bool) -> None:
    """A large one is for the back of a room."""
    key, name = shown.key, shown.name or shown.figure.title

    def on_pick_change() -> None:
        if shown.on_pick and isinstance(part := st.session_state.get(key, {}).get("pick"), str):
            hurry()
            apply(shown.on_pick(part))

    match shown.figure.picture:
        case list() as rows:
            show_headlines(rows)
        case Drawing() as drawing:
            svg = drawing.svg(style=SLIDE_STYLE) if is_large else drawing.on_page()
            component("picture", key=key, data={"name": name, "svg": svg}, on_pick_change=on_pick_change)
        case PointMap(data=data):
            data = data | {"height": SLIDE_HEIGHT if is_large else MAP_HEIGHT}
            component("projector", key=key, data=data, on_pick_change=on_pick_change)
        case Markup() if shown.as_bars:
            table = shown.figure.table.set_index("").rename_axis(None)
            bar = st.column_config.ProgressColumn(
                min_value=0, max_value=1, format="%.3f", color="blue", width=100
            )
            st.dataframe(table, column_config=dict.fromkeys(table.columns, bar))
        case Markup(drawing=for_paper) if is_large and for_paper:
            component("picture", key=key, data={"name": name, "svg": for_paper().svg(style=SLIDE_STYLE)})
        case Markup(html=html):
            box = f"height:{shown.height}px;overflow:auto" if shown.height and not is_large else ""
            st.html(f'<div class="{css_class(key)}" style="{box}">{html}</div>')
        case spec if is_large:
            st.vega_lite_chart(enlarged(spec), height=SLIDE_HEIGHT, alt=chart_title(spec))
        case spec:
            _draw_chart(shown, spec)


def _draw_chart(shown: Shown, spec: Spec) -> None:
    def on_select() -> None:
        if shown.on_step and (state := st.session_state.get(shown.key)):
            clicked = state["selection"].get("origin")
            apply(shown.on_step(int(clicked[0]["step"]) if clicked else None))

    chart: Any = partial(st.vega_lite_chart, spec, height=shown.height or HEIGHT, alt=chart_title(spec))
    if shown.on_step:
        chart(key=shown.key, on_select=on_select, selection_mode="origin")
    else:
        with st.container(key=shown.key):  # only a widget takes its key as a class
            chart(width=shown.width)
    if beyond := off_chart(spec):
        st.caption(_("These lines end beyond the axis: {names}.", names=", ".join(map(plainly, beyond))))
