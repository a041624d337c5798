"""A page's inputs. Each is a typed record of one choice: its key, its default and the values that it takes.

A choice may have come from a link, so its input checks it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal

from seqlab.labs.elements import Changes, Element, Part
from seqlab.language import _

if TYPE_CHECKING:
    from engine.contextual.published.fetching import Fetching

MAX_TYPED = 500
MAX_WEIGHT = 24  # characters
MAX_ROWS, MAX_PREFIX = 200, 30
MOST_DRAWS = 1_000_000

type Stored = Mapping[str, Any]  # a visitor's choices, by key
type Tab = tuple[str, str]  # its name in a link, and its untranslated label


class Input[T](Element):
    key: str
    default: T

    @property
    def inputs(self) -> Sequence[Input[Any]]:
        return (self,)

    def allows(self, value: T) -> bool:
        """`value` has the default's type."""
        return True

    def value_in(self, stored: Stored) -> T:
        value = self._asked(stored)
        return self.default if value == self.default or not self._takes(value) else value

    def refused_in(self, stored: Stored) -> set[str]:
        """The keys whose values are not allowed."""
        return set() if self._takes(self._asked(stored)) else {self.key}

    def _asked(self, stored: Stored) -> Any:
        """JSON has no tuples, and writes a whole float as an integer."""
        value = stored.get(self.key, self.default)
        if isinstance(self.default, tuple) and isinstance(value, list):
            return tuple(value)
        return float(value) if isinstance(self.default, float) and type(value) is int else value

    def _takes(self, value: Any) -> bool:
        return value == self.default or (type(value) is type(self.default) and self.allows(value))


@dataclass
class Kept[T](Input[T]):
    """A choice with no control of its own, such as the head that was clicked."""

    key: str
    default: T
    check: Callable[[Any], object] = lambda value: len(str(value)) < 2000

    def allows(self, value: T) -> bool:
        return bool(self.check(value))


def draws(key: str) -> Kept[int]:
    """How often a button for another random draw has been pressed."""
    return Kept(key, 0, lambda count: 0 <= count < MOST_DRAWS)


@dataclass
class Control[T](Input[T]):
    label: str
    key: str
    _: KW_ONLY
    help: str | None = None
    width: int | Literal["stretch"] | None = None
    hides_label: bool = False
    is_disabled: bool = False

    def reading(self, value: T) -> str:
        """The value, as a hand-in gives it."""
        return in_words(value)


@dataclass
class Toggle(Control[bool]):
    default: bool


@dataclass
class TextBox(Control[str]):
    default: str
    _: KW_ONLY
    max_chars: int = MAX_TYPED
    height: int | None = None  # for several lines
    placeholder: str | None = None
    icon: str | None = None

    def allows(self, value: str) -> bool:
        return len(value) <= self.max_chars


@dataclass
class Number(Control[int]):
    low: int
    high: int
    default: int

    def allows(self, value: int) -> bool:
        return self.low <= value <= self.high


@dataclass
class Slider[T](Control[T]):
    """A pair as the default makes it a range."""

    low: float
    high: float
    default: T
    step: float | None = None

    def allows(self, value: T) -> bool:
        return _are(lambda one: type(one) is type(self.low) and self.low <= one <= self.high, value)


@dataclass
class Stops[T](Control[T]):
    """A slider along the given values."""

    options: Sequence[float]
    default: T
    format: str = "{}"

    def allows(self, value: T) -> bool:
        return _are(self.options.__contains__, value)


@dataclass
class Pick(Control[str]):
    """One of a list, which shows its labels as typed. The first is the default."""

    options: Mapping[str, str]  # value → label
    default: str = ""

    def __post_init__(self) -> None:
        self.default = self.default or next(iter(self.options))

    def allows(self, value: str) -> bool:
        return value in self.options

    def reading(self, value: str) -> str:
        return self.options[value]


@dataclass
class Switch(Pick):
    """One of a few values that stand side by side. Their labels are translated here."""

    is_small: bool = False

    def reading(self, value: str) -> str:
        return _(self.options[value])


class Radio(Switch):
    """The same, for labels that are too long to stand side by side."""


@dataclass
class Pills(Control[list[str]]):
    """Any number of the values."""

    options: Mapping[str, str]
    default: list[str]

    def allows(self, value: list[str]) -> bool:
        return all(one in list(self.options) for one in value)

    def reading(self, value: list[str]) -> str:
        return ", ".join(self.options[one] for one in value)


@dataclass
class Weights(Control[list[list[Any]]]):
    """A table to edit. Without named `rows`, each row starts with a prefix, and rows can be added."""

    default: list[list[Any]]
    columns: Mapping[str, int]  # name → width
    rows: Sequence[str] | None = None

    def allows(self, value: list[Any]) -> bool:
        if self.rows:
            return len(value) == len(self.rows) and all(map(self._are_weights, value))
        return len(value) <= MAX_ROWS and all(
            isinstance(row, list)
            and self._are_weights(row[1:])
            and isinstance(row[0], str | None)
            and len(row[0] or "") <= MAX_PREFIX
            for row in value
        )

    def reading(self, value: list[list[Any]]) -> str:
        return ""

    def _are_weights(self, row: object) -> bool:
        return (
            isinstance(row, list)
            and len(row) == len(self.columns)
            and all(x is None or (type(x) in (int, float, str) and len(str(x)) <= MAX_WEIGHT) for x in row)
        )


class Tabs(Input[str]):
    """Only the open one is computed."""

    def __init__(self, key: str, tabs: Mapping[Tab, Part]) -> None:
        self.labels = {name: _(label) for name, label in tabs}
        self.parts = {name: part for (name, _label), part in tabs.items()}
        self.key, self.default = key, next(iter(self.labels))

    def allows(self, value: str) -> bool:
        return value in self.labels


@dataclass(frozen=True)
class Proxy[T](Element):
    """A control that shows its default, and changes other choices than its own."""

    control: Control[T]
    on_change: Callable[[T], Changes]


@dataclass(frozen=True)
class Button(Element):
    label: str
    changes: Changes | Callable[[], Changes] = dict[str, Any]  # a function is called at the click
    _: KW_ONLY
    icon: str | None = None
    help: str | None = None
    key: str | None = None
    type: Literal["primary", "secondary", "tertiary"] = "secondary"
    width: Literal["stretch"] | None = None
    is_small: bool = False
    is_disabled: bool = False
    is_chip: bool = False  # its icon is at its end


@dataclass(frozen=True, kw_only=True)
class Action(Button):
    """A button that may wait for a worker, and then draws the whole page again."""

    do: Callable[[], Changes | str | None]  # a sentence is told, and changes nothing


@dataclass(frozen=True)
class Download(Element):
    label: str
    name: str
    content: Callable[[], str | bytes]


@dataclass(frozen=True)
class Downloading(Element):
    """A published model on its way. The page is drawn again once it has come."""

    download: Fetching


@dataclass(frozen=True)
class Keep(Element):
    """Choices to store for the visitor, so that they hold even if the defaults change."""

    values: Stored


def in_words(value: Any) -> str:
    if isinstance(value, bool):
        return _("on") if value else _("off")
    return f"{value:g}" if isinstance(value, float) else str(value)


def as_typed(rows: list[list[Any]]) -> list[list[str]]:
    """A table of weights, for an editor of text. One of numbers would drop `1/3` and `0,5` without a word."""
    return [
        [cell if isinstance(cell, str) else "" if cell is None else f"{cell:.12g}" for cell in row]
        for row in rows
    ]


def _are(allowed: Callable[[Any], bool], value: Any) -> bool:
    """One value, or the two ends of a range."""
    if isinstance(value, tuple):
        return len(value) == 2 and all(map(allowed, value)) and value[0] <= value[1]
    return allowed(value)
