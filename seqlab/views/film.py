"""A film: one picture at every checkpoint, in the form in which a browser can show it with no help."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from seqlab.views.charts.base import Spec
from seqlab.views.charts.markup import Markup
from seqlab.views.charts.svg import Drawing
from seqlab.views.charts.vectors import PointMap
from seqlab.views.figure import Figure


def film(figures: Sequence[Figure]) -> list[Any] | None:
    """A frame for each figure, as JSON values. A chart whose axes or legend change has no film."""
    pictures = [figure.picture for figure in figures]
    if charts := [picture for picture in pictures if isinstance(picture, dict)]:
        return _chart_frames(charts)
    frames: list[Any] = []
    for picture in pictures:
        match picture:
            case Drawing():
                frames.append({"svg": picture.on_page()})
            case Markup(html=html):
                frames.append({"html": html})
            case PointMap(data=data):
                frames.append(data)
    return frames or None


def _chart_frames(charts: list[Spec]) -> list[Any] | None:
    """Only the data that changes."""
    first, layouts = charts[0]["datasets"], [chart | {"datasets": [*chart["datasets"]]} for chart in charts]
    if any(layout != layouts[0] for layout in layouts):
        return None
    moving = [name for name in first if any(chart["datasets"][name] != first[name] for chart in charts)]
    if not all(len(chart["datasets"][name]) for chart in charts for name in moving):
        return None  # Streamlit would add the next rows to a set that it believes to be empty
    return [{"datasets": {name: _columns(chart["datasets"][name]) for name in moving}} for chart in charts]


def _columns(table: pa.Table) -> dict[str, list[Any]]:
    """JSON has no NaN. A chart leaves a gap for a null too."""
    return {
        name: (
            pc.if_else(pc.is_finite(column), column, None) if pa.types.is_floating(column.type) else column
        ).to_pylist()
        for name, column in zip(table.column_names, table.columns, strict=True)
    }
