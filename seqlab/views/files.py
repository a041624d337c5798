"""A figure as a file: SVG, PNG, HTML, or its numbers as CSV. A worker runs the slow parts."""

import base64
import csv
import io
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
lazy import vl_convert  # large, and needed only here
lazy from markdown_it import MarkdownIt

from seqlab.views.charts.base import Spec, axis_titles
from seqlab.views.charts.svg import Drawing, Rows, label, tag

INK, FAINT, GROUND = "#1B2533", "#566173", "#F2F5F9"
FONT = "'Source Sans 3','Noto Sans','Liberation Sans',Arial,"
FONT += "'Noto Sans CJK SC','PingFang SC','Microsoft YaHei',sans-serif"
PAPER = (
    f"text{{font-family:{FONT};fill:{INK};dominant-baseline:central;white-space:pre}}"
    f".faint,.pruned text{{fill:{FAINT}}}text.white{{fill:#fff}}"
    f".bold{{font-weight:700}}.slur:not(:active){{filter:blur(5px)}}.ground{{fill:{GROUND}}}"
)
MARGIN = 14
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
SCAFFOLDING = {"frame", "targets", "exponents", "marks", "areas"}  # data sets that only place things
MAIN_DATA = {"lines", "dots", "points", "bars", "truth"}
UNSHOWN = {
    "y",
    "y2",
    "row",
    "opacity",
    "slur",
}  # columns that have been clipped to the chart, or only style it
STYLE = """
body{font:16px/1.5 system-ui,sans-serif;color:#1B2533;background:#fff;max-width:52rem;margin:2rem auto;
padding:0 1rem}
h2{margin-top:2.5rem;border-bottom:2px solid #1F6FC5}section,figure{break-inside:avoid}figure{margin:1rem 0}
img{max-width:100%}figcaption,small{color:#566173}table{border-collapse:collapse}
td,th{text-align:left;padding:.15rem 1rem .15rem 0;border-bottom:1px solid #DDE3EB;vertical-align:top}
td,.typed{white-space:pre-wrap;overflow-wrap:anywhere}code{background:#F2F5F9;padding:0 .2rem}
s,q{text-decoration:none;quotes:none}:is(s,.slur):not(:active){filter:blur(.3em)}
"""
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
COLOURED = re.compile(r"(`+).*?\1|:(?:blue|green|gray|orange|red)\[(\*\*.*?\*\*)\]")


@dataclass(frozen=True)
class Still:
    """A figure that no longer depends on the page: an SVG, or a Vega-Lite chart as JSON."""

    content: str

    @classmethod
    def of(cls, figure: Spec | Drawing, title: str = "") -> Still:
        """A drawing has no axes to say what it is, so it gets the `title`."""
        if isinstance(figure, Drawing):
            width, height = round(figure.width) + 2 * MARGIN, round(figure.height) + 4 * MARGIN
            parts = [
                tag("style", PAPER),
                tag("rect", width=width, height=height, fill="white"),
                label(title, width / 2, 1.5 * MARGIN, room=figure.width, class_="bold"),
                tag("g", *figure.parts, transform=f"translate({MARGIN} {3 * MARGIN})"),
            ]
            return cls(
                tag(
                    "svg",
                    *parts,
                    xmlns="http://www.w3.org/2000/svg",
                    width=width,
                    height=height,
                    font_size=14,
                )
            )
        datasets = {
            name: [_finite(row) for row in table.to_pylist()] for name, table in figure["datasets"].items()
        }
        axis = figure["config"]["axis"] | {"gridColor": "#E6EAF0", "labelColor": FAINT, "titleColor": FAINT}
        config = figure["config"] | {"axis": axis, "font": FONT, "view": {"stroke": None}}
        return cls(
            json.dumps(
                figure | {"datasets": datasets, "config": config, "width": 640, "height": 320, "padding": 14}
            )
        )


def as_svg(still: Still) -> str:
    is_chart = still.content.startswith("{")
    return vl_convert.vegalite_to_svg(still.content, allowed_base_urls=[]) if is_chart else still.content


def as_png(still: Still) -> bytes:
    return vl_convert.svg_to_png(as_svg(still), scale=2)


def as_image(svg: str, name: str) -> str:
    encoded = base64.b64encode(svg.encode(errors="replace")).decode()
    return f'<img alt="{escape(name)}" src="data:image/svg+xml;base64,{encoded}">'


def as_html(markdown: str) -> str:
    """Without Streamlit's colours. A user's text is in code spans, which stay as they are."""
    parser = MarkdownIt("commonmark", {"html": False}).disable(["image", "link", "autolink"])
    return parser.enable("strikethrough").render(COLOURED.sub(lambda found: found[2] or found[0], markdown))


def as_page(title: str, body: str, language: str = "en") -> str:
    """It loads nothing and runs nothing."""
    return (
        f'<!doctype html><html lang="{language}"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{STYLE}</style><main>{body}</main></html>"
    )


def numbers(figure: Spec | Drawing) -> Rows:
    return figure.numbers() if isinstance(figure, Drawing) else _chart_numbers(figure)


def as_csv(rows: Rows) -> bytes:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS) else cell
            for cell in row
        ]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig", "replace")  # without its mark, Excel would misread Chinese


def _chart_numbers(spec: Spec) -> Rows:
    """A dot that only marks a point of a line is left out."""
    rows: list[dict[str, Any]] = []
    for name in (name for name in spec["datasets"] if name not in SCAFFOLDING):
        earlier = {tuple(row.items()) for row in rows}
        rows += [row for row in _chart_rows(spec, name) if tuple(row.items()) not in earlier]
    (x, y), columns = axis_titles(spec), list(dict.fromkeys(column for row in rows for column in row))
    titles = {"x": x, "share": x, "value": y}
    return [[titles.get(column) or column for column in columns], *([*map(row.get, columns)] for row in rows)]


def _chart_rows(spec: Spec, name: str) -> Iterator[dict[str, Any]]:
    has_dates = any(
        part.get("encoding", {}).get("x", {}).get("type") == "temporal" for part in spec.get("layer", [spec])
    )
    for row in spec["datasets"][name].to_pylist():
        if "y" in row and "y2" not in row:
            row.setdefault("value", row["y"])
        if has_dates:
            row["x"] = str(np.datetime64(round(row["x"] / 1000), "s"))
        if name not in MAIN_DATA:
            row["name"] = f"{row.get('name', '')} ({name})".strip()
        yield {"name": name} | {
            column: None if cell != cell else cell for column, cell in row.items() if column not in UNSHOWN
        }


def _finite(row: dict[str, Any]) -> dict[str, Any]:
    return {
        name: None if isinstance(cell, float) and not math.isfinite(cell) else cell
        for name, cell in row.items()
    }
