"""Validated settings. A field's range, default and help are declared once, here, for every interface."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from engine.messages import InputError, Message


@dataclass(frozen=True, eq=False)
class About:
    """How a field is presented, and what it accepts. Goes in the field's `Annotated` type."""

    label: str
    help: str
    choices: Mapping[str, str] = field(default_factory=dict)  # value → label
    bounds: tuple[float, float] | None = None
    log: bool = False  # best explored by ratios, like a learning rate
    follows_data: bool = False  # a value chosen for one data set says nothing about the next


class Settings(BaseModel):
    """A frozen record whose constructor raises `InputError`, naming the field and what it accepts."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            raise self._refusal(name, values.get(name)) from None
        for name, value in values.items():
            about, value = self.about(name), getattr(self, name)
            if (about.choices and value not in about.choices) or (
                about.bounds and not about.bounds[0] <= value <= about.bounds[1]
            ):
                raise self._refusal(name, value)

    @classmethod
    def about(cls, name: str) -> About:
        return next(item for item in cls.model_fields[name].metadata if isinstance(item, About))

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> Self:
        """Build from those of `values` that are this record's fields."""
        return cls(**{name: value for name, value in values.items() if name in cls.model_fields})

    @classmethod
    def within_range(cls, defaults: Mapping[str, Any]) -> dict[str, Any]:
        """Defaults that were worked out from the data, each held to its field's bounds."""

        def held(name: str, value: Any) -> Any:
            bounds = cls.about(name).bounds
            return type(value)(min(max(value, bounds[0]), bounds[1])) if bounds else value

        return {name: held(name, value) for name, value in defaults.items()}

    def part[Part: Settings](self, kind: type[Part]) -> Part:
        """The fields that belong to a class that this one extends."""
        return kind.among(self.model_dump())

    def but(self, **changes: Any) -> Self:
        return type(self)(**self.model_dump() | changes)

    @classmethod
    def _refusal(cls, name: str, value: object) -> InputError:
        if name not in cls.model_fields:
            known = ", ".join(cls.model_fields)
            return InputError("There is no setting {name}. The settings are {known}.", name=name, known=known)
        about, kind = cls.about(name), cls.model_fields[name].annotation
        if about.choices:
            accepted = Message("one of {choices}", choices=", ".join(about.choices))
        elif about.bounds and kind is int:
            accepted = Message(
                "a whole number from {low:,} to {high:,}", low=about.bounds[0], high=about.bounds[1]
            )
        elif about.bounds:
            accepted = Message("a number from {low:g} to {high:g}", low=about.bounds[0], high=about.bounds[1])
        else:
            accepted = Message("true or false") if kind is bool else Message("text")
        return InputError(
            "The setting {name} must be {accepted}, not {value}.",
            name=name,
            accepted=accepted,
            value=str(value),
        )
