"""A student's hand-in: one HTML file that needs no network, and shows what they typed as text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from html import escape

from pydantic import BaseModel

from seqlab.views.files import Still, as_html, as_image, as_page

Pairs = list[tuple[str, str]]  # labels with their values


class Picture(BaseModel):
    name: str
    caption: str  # Markdown
    still: Still


class Snapshot(BaseModel):
    """A view, in words and pictures."""

    settings: Pairs
    headlines: Pairs
    verdict: str  # Markdown
    pictures: list[Picture]


@dataclass(frozen=True)
class Section:
    title: str
    snapshot: Snapshot
    said: list[str] = field(default_factory=list)  # paragraphs of Markdown


def page(
    title: str,
    about: Pairs,
    sections: list[Section],
    settings: str,
    language: str,
    draw: Callable[[Still], str],
) -> str:
    """`settings` is the heading over each section's settings. `draw` gives a figure's SVG."""
    parts = [f"<h1>{escape(title)}</h1>", _table(about)]
    for section in sections:
        shot = section.snapshot
        parts += [
            f"<h2>{escape(section.title)}</h2>",
            *map(as_html, [*section.said, shot.verdict]),
            _table(shot.headlines),
        ]
        for picture in shot.pictures:
            image = as_image(draw(picture.still), picture.name)
            parts.append(f"<figure>{image}<figcaption>{as_html(picture.caption)}</figcaption></figure>")
        listed = " · ".join(f"{escape(label)}: <b>{escape(value)}</b>" for label, value in shot.settings)
        if listed:
            parts.append(f'<p><small class="typed">{escape(settings)} — {listed}</small></p>')
    return as_page(title, "".join(parts), language)


def _table(pairs: Iterable[tuple[str, str]]) -> str:
    rows = "".join(
        f"<tr><th>{escape(label)}</th><td>{escape(value)}</td></tr>" for label, value in pairs if value
    )
    return f"<table>{rows}</table>" if rows else ""
