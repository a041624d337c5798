"""What a view gives: a picture with its title, its caption, and the numbers that they name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

lazy import pandas as pd

from engine.files import write_atomically
from engine.messages import InputError
from seqlab.language import _
from seqlab.views.charts.base import Spec, axis_titles, series_names
from seqlab.views.charts.markup import Markup, table
from seqlab.views.charts.svg import Drawing, Rows
from seqlab.views.charts.vectors import PointMap
from seqlab.views.text import rounded
lazy from seqlab.views import files

Fact = float | str


class Headline(NamedTuple):
    label: str
    value: str
    beside: str  # its baseline


Picture = Spec | Drawing | Markup | PointMap | list[Headline]


class Caption:
    """Translated Markdown. Each number that fills it in is kept as a fact, under the same name.

    >>> caption = Caption("It misses by {error}, {share:.0%} of the time.", error=0.20449, share=0.5)
    >>> caption.text, caption.facts
    ('It misses by 0.204, 50% of the time.', {'error': 0.20449, 'share': 0.5})
    """

    def __init__(self, template: str = "", /, **values: Any) -> None:
        self.facts: dict[str, Fact] = {
            name: float(value) for name, value in values.items() if isinstance(value, Real)
        }
        reals = {name: _Real(values[name]) for name in self.facts if not isinstance(values[name], Integral)}
        self.text = _(template, **values | reals)

    @classmethod
    def of(cls, text: str, **facts: float) -> Caption:
        """From Markdown that has been translated already."""
        caption = cls()
        caption.text, caption.facts = text, dict(facts)
        return caption

    def __add__(self, other: Caption) -> Caption:
        """The next sentence. A fact of its whose name is taken gets a number."""
        joined = Caption.of(f"{self.text} {other.text}".strip())
        joined.facts = dict(self.facts)
        for name, fact in other.facts.items():
            joined.facts[f"{name}_{len(joined.facts)}" if name in self.facts else name] = fact
        return joined


class _Real(float):
    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec else rounded(float(self))


@dataclass(frozen=True, eq=False, repr=False)
class Figure:
    title: str
    picture: Picture
    said: Caption = field(default_factory=Caption)
    named: Mapping[str, Any] = field(default_factory=dict)  # facts that a lesson may check, by name
    rewind: Callable[[Fraction], Figure] | None = None  # the same view, that far through the training

    @classmethod
    def chart(cls, spec: Spec, said: Caption, **named: Any) -> Figure:
        return cls(chart_title(spec), spec, said, named)

    @classmethod
    def headlines(
        cls, rows: Sequence[tuple[str, str, str]], said: Caption | None = None, /, **named: Any
    ) -> Figure:
        return cls(_("Scores"), [Headline(*row) for row in rows], said or Caption(), named)

    @property
    def caption(self) -> str:
        """As Markdown."""
        return self.said.text

    @property
    def facts(self) -> dict[str, Fact]:
        named = {name: fact if isinstance(fact, str) else float(fact) for name, fact in self.named.items()}
        return self.said.facts | named

    @property
    def has_still(self) -> bool:
        """Scores, running text and tables have none."""
        if isinstance(self.picture, Markup):
            return self.picture.drawing is not None
        return not isinstance(self.picture, list)

    def still(self) -> files.Still:
        """The picture, for paper."""
        picture: Any = self.picture
        draw = getattr(picture, "drawing", lambda: picture)
        return files.Still.of(draw(), self.title)

    @property
    def table(self) -> pd.DataFrame:
        """What is drawn."""
        headings, *rows = self.rows()
        return pd.DataFrame(map(list, rows), columns=list(headings))

    def save(self, file: str | Path) -> None:
        """As .html, .svg, .png or .csv. The page needs no network."""
        path = Path(file)
        match path.suffix.lower():
            case ".html":
                content = files.as_page(self.title, self._repr_html_()).encode(errors="replace")
            case ".csv":
                content = files.as_csv(self.rows())
            case ".svg" | ".png" as kind if self.has_still:
                content = (
                    files.as_png(self.still()) if kind == ".png" else files.as_svg(self.still()).encode()
                )
            case _:
                kinds = ".html, .svg, .png, .csv" if self.has_still else ".html, .csv"
                raise InputError(
                    "This figure can be saved as {kinds}, not as {name}.", kinds=kinds, name=path.name
                )
        write_atomically(path, content)

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"

    def _repr_html_(self) -> str:
        """For a notebook."""
        if isinstance(self.picture, Markup):
            body = self.picture.html
        elif self.has_still:
            body = files.as_image(files.as_svg(self.still()), self.title)
        else:
            headings, *rows = self.rows()
            body = table(map(str, headings), rows).html
        return f"<figure>{body}<figcaption>{files.as_html(self.caption)}</figcaption></figure>"

    def rows(self) -> Rows:
        """The table, with its headings first."""
        if isinstance(self.picture, list):
            return [(_("Score"), _("Value"), _("Beside")), *self.picture]
        if isinstance(self.picture, Markup):
            return self.picture.numbers()
        return files.numbers(self.picture.drawing() if isinstance(self.picture, PointMap) else self.picture)


def chart_title(spec: Spec) -> str:
    """It names the axes and the lines, and so serves as the text alternative too."""
    (x, y), series = axis_titles(spec), ", ".join(series_names(spec))
    title = _("{y} against {x}", x=x, y=y) if y else _("Bars: {x}", x=x)
    return title if series in ("", y) else f"{title} ({series})"
