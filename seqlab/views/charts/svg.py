"""The pieces of an SVG drawing. A user's text goes in only through `label` and `tip`, which escape it."""

import base64
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from engine.data.unsuitable import has_slur
from engine.messages import one_line

FONT = 14

Rows = Iterable[Iterable[object]]  # the headings first


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    parts: list[str]
    numbers: Callable[[], Rows]  # what it shows, for a spreadsheet
    least: float = 0.6  # it shrinks to fit, down to this share of its size; beyond that it scrolls

    def svg(self, **attributes: object) -> str:
        return tag("svg", *self.parts, viewBox=f"0 0 {self.width:.0f} {self.height:.0f}", **attributes)

    def on_page(self) -> str:
        return self.svg(style=f"max-width:{self.width:.0f}px;min-width:{self.least * self.width:.0f}px")


def tag(name: str, *children: str, **attributes: object) -> str:
    """
    >>> tag("rect", x=1.25, fill_opacity=0.5, class_="cell", stroke=None)
    '<rect x="1.25" fill-opacity="0.5" class="cell"></rect>'
    """
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{round(value, 2) if isinstance(value, float) else value}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>"


def label(
    text: str, x: float, y: float, anchor: str = "middle", *, room: float = 1e9, **attributes: object
) -> str:
    """Text that would not fit its `room` is set smaller, and then cut. A slur is blurred."""
    if has_slur(text):
        attributes["class_"] = f"{attributes.get('class_', '')} slur"
    size = max(0.75, min(1, room / max(text_width(text), 1)))
    shown = one_line(text, max(1, int(len(text) * room / max(size * text_width(text), 1) + 0.01)))
    smaller = {"font_size": size * FONT} if size < 1 else {}
    return tag("text", escape(shown), x=x, y=y, text_anchor=anchor, **smaller | attributes)


def tip(text: str) -> str:
    return "" if has_slur(text) else tag("title", escape(text))


def text_width(text: str) -> float:
    """Roughly, in pixels."""
    return FONT * sum(1 if one > "\u2e7f" else 0.8 if one in "mwMW" else 0.5 for one in text)


def shaded(values: NDArray[Any], positive: str, negative: str) -> str:
    """A matrix as the address of a PNG: a pixel for each value, clear at 0 and full at ±1."""
    values = np.nan_to_num(values).clip(-1, 1)[..., None]
    colours = np.where(values > 0, ImageColor.getrgb(positive), ImageColor.getrgb(negative))
    pixels = np.concatenate([colours, 255 * np.abs(values)], axis=-1).astype(np.uint8)
    Image.fromarray(pixels).save(png := io.BytesIO(), "png", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


def arrow(start: complex, end: complex, colour: str) -> str:
    back = 15 * (start - end) / (abs(start - end) or 1)
    end += 0.4 * back  # short of the point that it aims at
    corners = [start, end, end + back * (0.9 + 0.4j), end, end + back * (0.9 - 0.4j)]
    points = " ".join(f"{corner.real:.1f},{corner.imag:.1f}" for corner in corners)
    return tag("polyline", points=points, fill="none", stroke=colour, stroke_width=3, stroke_linejoin="round")
