"""What a page is made of: figures, words, and the boxes that lay them out.

A page yields its parts one at a time, so its controls are on screen while it waits for its data.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:  # a dataclass would load a lazy import, and the home page needs no chart library
    from seqlab.labs.choices import Setting
    from seqlab.labs.inputs import Input
    from seqlab.views.figure import Fact, Figure

type Part = Element | Figure | Iterable[Part] | Callable[[], Part] | None
type Parts[Result = None] = Generator[Part, None, Result]
type Changes = Mapping[str, Any] | Mapping[Setting, Any]  # to a visitor's choices; None forgets one


class Element:
    @property
    def inputs(self) -> Sequence[Input[Any]]:
        """The choices that it stands for, which a link to the page must hold."""
        return ()


@dataclass(frozen=True)
class Shown(Element):
    """A figure on the page. A bare figure is shown with these defaults."""

    figure: Figure
    _: KW_ONLY
    key: str = ""  # keeps its place in the browser while others come and go
    name: str = ""  # what a screen reader says, if that is not its title
    height: int | None = None
    width: int | None = None
    with_caption: bool = True
    as_bars: bool = False  # a table of shares
    on_pick: Callable[[str], Changes] | None = None  # takes the name of the part that was clicked
    on_step: Callable[[int | None], Changes] | None = None  # takes the step that a click on a chart chose


@dataclass(frozen=True)
class Text(Element):
    words: str
    kind: Literal["markdown", "caption", "info", "warning", "error", "latex", "html", "text"] = "markdown"
    icon: str | None = None
    width: Literal["content"] | None = None


@dataclass(frozen=True)
class Facts(Element):
    """Numbers that are on screen outside any figure, for a lesson to quote and check."""

    named: Mapping[str, Fact]


@dataclass(frozen=True)
class Refusal(Element):
    sentence: str


@dataclass(frozen=True)
class Skeleton(Element):
    """It holds the place of a picture that is on its way."""

    height: int


class Slot(Element):
    """A place that `Into` fills later."""


class Empty(Slot):
    """It takes no room, and each filling replaces the last."""


class Box(Element):
    """`style` has the names of Streamlit's containers, such as `gap` and `width`."""

    def __init__(self, *parts: Part, **style: Any) -> None:
        self.parts, self.style = parts, style


class Stack(Box):
    """One below another."""


class Row(Box):
    """Side by side, each as wide as it needs."""


class Columns(Box):
    """Each part in a column."""

    def __init__(self, *parts: Part, widths: Sequence[int] = (), **style: Any) -> None:
        super().__init__(*parts, **style)
        self.widths = widths or [1] * len(parts)


class Panel(Box):
    """A card with no heading, as tall as its neighbour."""


class Titled(Box):
    def __init__(self, title: str, *parts: Part, **style: Any) -> None:
        super().__init__(*parts, **style)
        self.title = title


class Card(Titled):
    def __init__(self, title: str, *parts: Part, beside_title: Part = None, **style: Any) -> None:
        super().__init__(title, *parts, **style)
        self.beside_title = beside_title


class Popover(Titled):
    pass


class Fold(Titled):
    """With a `key`, its parts are computed only once it is unfolded."""


class Sidebar(Box):
    pass


class Into(Box):
    def __init__(self, slot: Slot, *parts: Part) -> None:
        super().__init__(*parts)
        self.slot = slot


class Guard(Box):
    """A refusal among its parts is shown in their place, and the page goes on."""


class Further(Guard):
    """The diagnostics under a run's main pictures."""


class Draft(Box):
    """It is on screen only until the page replaces it, so no link, export or lesson sees it."""


def elements_of(part: Part) -> Iterator[Element]:
    if isinstance(part, Element):
        yield part
    elif isinstance(part, Iterable):
        for one in part:
            yield from elements_of(one)
    elif callable(part):
        yield from elements_of(part())
    elif part is not None:
        yield Shown(part)


def small(sentence: str) -> Text:
    return Text(f":small[{sentence}]")


def note(sentence: str) -> Text:
    return Text(sentence, "caption")


def info(sentence: str) -> Text:
    return Text(sentence, "info")


def latex(formula: str) -> Text:
    return Text(formula, "latex")


def html(markup: str) -> Text:
    return Text(markup, "html")


def side_by_side(figures: Sequence[Figure], *, key: str = "", height: int | None = None) -> Parts:
    """Over the caption that they share."""
    yield Columns(
        *(
            Shown(figure, key=key and f"{key}-{n}", height=height, with_caption=False)
            for n, figure in enumerate(figures)
        )
    )
    yield small(figures[-1].caption)


def on_cards(figures: Sequence[Figure], *, key: str, name: str = "", widths: Sequence[int] = ()) -> Parts:
    """The same, each on a card with its title."""
    cards = (
        Card(figure.title, Shown(figure, key=f"{key}-{n}", name=name, with_caption=False))
        for n, figure in enumerate(figures)
    )
    yield Columns(*cards, widths=widths)
    yield small(figures[-1].caption)
