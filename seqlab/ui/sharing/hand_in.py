"""A student's hand-in: one HTML file that needs no network, and shows what they typed as text."""

import base64
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from html import escape

from markdown_it import MarkdownIt
from pydantic import BaseModel

from seqlab.ui.sharing.files import Still

STYLE = """
body{font:16px/1.5 system-ui,sans-serif;color:#1B2533;background:#fff;max-width:52rem;margin:2rem auto;
padding:0 1rem}
h2{margin-top:2.5rem;border-bottom:2px solid #1F6FC5}section,figure{break-inside:avoid}figure{margin:1rem 0}
img{max-width:100%}figcaption,small{color:#566173}table{border-collapse:collapse}
td,th{text-align:left;padding:.15rem 1rem .15rem 0;border-bottom:1px solid #DDE3EB;vertical-align:top}
td,.typed{white-space:pre-wrap;overflow-wrap:anywhere}code{background:#F2F5F9;padding:0 .2rem}
s{text-decoration:none}s:not(:active){filter:blur(.3em)}
"""
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
COLOURED = re.compile(r"(`+).*?\1|:(?:blue|green|gray|orange|red)\[(\*\*.*?\*\*)\]")
MARKDOWN = (
    MarkdownIt("commonmark", {"html": False}).disable(["image", "link", "autolink"]).enable("strikethrough")
)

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
            *map(_prose, [*section.said, shot.verdict]),
            _table(shot.headlines),
        ]
        for picture in shot.pictures:
            svg = base64.b64encode(draw(picture.still).encode(errors="replace")).decode()
            parts.append(
                f'<figure><img alt="{escape(picture.name)}" src="data:image/svg+xml;base64,{svg}">'
                f"<figcaption>{_prose(picture.caption)}</figcaption></figure>"
            )
        listed = " · ".join(f"{escape(label)}: <b>{escape(value)}</b>" for label, value in shot.settings)
        if listed:
            parts.append(f'<p><small class="typed">{escape(settings)} — {listed}</small></p>')
    return (
        f'<!doctype html><html lang="{language}"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{STYLE}</style><main>{''.join(parts)}</main></html>"
    )


def _prose(markdown: str) -> str:
    """Without Streamlit's colours. A user's text is in code spans, which stay as they are."""
    return MARKDOWN.render(COLOURED.sub(lambda found: found[2] or found[0], markdown))


def _table(pairs: Iterable[tuple[str, str]]) -> str:
    rows = "".join(
        f"<tr><th>{escape(label)}</th><td>{escape(value)}</td></tr>" for label, value in pairs if value
    )
    return f"<table>{rows}</table>" if rows else ""
