"""The settings that a visitor has chosen in a lab, and the controls that change them."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from engine.messages import InputError
from engine.settings import Settings
from seqlab.labs.elements import Element, Fold, Part, Sidebar
from seqlab.labs.inputs import MAX_TYPED, Button, Input, Stored, in_words
from seqlab.labs.visit import Visit
from seqlab.language import _

REAL_STOPS = [float(f"{digit}e{power}") for power in range(-5, 3) for digit in (1, 2, 3, 5)]


class Choices(Input[dict[str, Any]]):
    """The settings that a visitor has changed in one lab. All the others follow the defaults."""

    def __init__(self, visit: Visit, key: str, settings: type[Settings]) -> None:
        self.visit, self.key, self.settings, self.default = visit, key, settings, {}

    @property
    def values(self) -> dict[str, Any]:
        return self._starting | self.allowed(self.visit[self])

    @property
    def _starting(self) -> dict[str, Any]:
        """Students start on the quick recipe. A lesson or a link keeps the one that it was made with."""
        if "preset" in self.settings.model_fields and self.visit.is_student and not self.visit.opened:
            return {"preset": "quick"}
        return {}

    def allowed(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            field: value
            for field, value in values.items()
            if isinstance(value, str | int | float)
            and field != "data"
            and _is_allowed(self.settings, field, value)
        }

    def refused_in(self, stored: Stored) -> set[str]:
        asked = self.value_in(stored)
        fields = asked.keys() - self.allowed(asked).keys()
        return super().refused_in(stored) | {f"{self.key}.{field}" for field in fields}

    def is_locked(self, field: str) -> bool:
        return f"{self.key}.{field}" in self.visit.opened.get("locks", ())

    def would_change(self, field: str, value: Any) -> bool:
        return self.values.get(field) != value and not self.is_locked(field)

    def setting(self, **values: Any) -> dict[Setting, Any]:
        """The changes that choose these values. None goes back to the default."""
        return {Setting(self, field): value for field, value in values.items()}

    def forgetting(self, is_unwanted: Callable[[str], bool]) -> dict[Setting, Any]:
        return self.setting(**dict.fromkeys(filter(is_unwanted, self.values)))

    def controls(self, current: Settings, *fields: str) -> list[Field]:
        """One for each field, showing its value in `current`."""
        return [Field(self, field, getattr(current, field)) for field in fields]

    def advanced(self, current: Settings, *fields: str) -> Fold:
        """More controls, folded away. They are not drawn until then, which spares the browser a dozen."""
        return Fold(_("Advanced"), self.controls(current, *fields), key=f"{self.key}.advanced")

    def reset_button(self, *, keep: Container[str] = ()) -> Part:
        if all(field in keep for field, _value in self.values.items() - self._starting.items()):
            return None
        changes = self.forgetting(lambda field: field not in keep)
        return Button(_("Back to the defaults"), changes, icon=":material/undo:", type="tertiary")

    def foot(self, current: Settings, *fields: str) -> Sidebar:
        """The end of the sidebar. If the settings are refused, it holds the controls that can mend them."""
        return Sidebar(self.advanced(current, *fields), self.reset_button())


class Setting(NamedTuple):
    choices: Choices
    field: str


@dataclass(frozen=True)
class OfChoices(Element):
    choices: Choices

    @property
    def inputs(self) -> Sequence[Input[Any]]:
        return (self.choices,)


@dataclass(frozen=True)
class Field(OfChoices):
    """The control of one setting, which follows from its declaration."""

    name: str
    value: Any
    options: Mapping[str, str] | None = None  # value → label; they turn free text into a list

    @property
    def key(self) -> str:
        return f"{self.choices.key}.{self.name}"

    @property
    def label(self) -> str:
        return _(self.choices.settings.about(self.name).label)


@dataclass(frozen=True)
class Settled(OfChoices):
    """The complete settings that came of the choices. A link holds them, since the defaults may change."""

    current: Settings

    @property
    def complete(self) -> dict[str, Any]:
        return self.current.model_dump(exclude={"data"})


def spelled(settings: Settings | type[Settings], field: str, value: Any) -> str:
    choices = settings.about(field).choices
    return _(choices[value]) if choices else in_words(value)


def described(settings: Settings, field: str, value: Any) -> str:
    """A setting in a few words. A named choice needs no label."""
    about = settings.about(field)
    return (f"{_(about.label)} " if not about.choices else "") + spelled(settings, field, value)


@lru_cache(maxsize=1024, typed=True)
def _is_allowed(settings: type[Settings], field: str, value: Any) -> bool:
    try:
        return getattr(settings(**{field: value}), field) == value and len(str(value)) <= MAX_TYPED
    except InputError:
        return False
