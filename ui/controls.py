"""Widgets that are made from a setting's declaration."""

from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import streamlit as st

from engine.messages import InputError
from engine.settings import Settings
from ui.language import _
from ui.memory import is_locked, is_student, opened, recall, remember, reopen, store
from ui.scene import scene
from ui.widgets import MAX_TYPED, bind, select, shortened

WHOLE_STOPS = [*range(1, 9), 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024]
REAL_STOPS = [float(f"{digit}e{power}") for power in range(-5, 3) for digit in (1, 2, 3, 5)]


class Choices:
    """The settings that a visitor has changed in one lab. All the others follow the defaults."""

    def __init__(self, name: str, settings: type[Settings]) -> None:
        self.name, self.settings = name, settings

    @property
    def values(self) -> dict[str, Any]:
        stored = recall(self.name, {}, bool)
        allowed = self._allowed(stored)
        scene().rejected |= {f"{self.name}.{field}" for field in stored.keys() - allowed.keys()}
        return self._starting | allowed

    @property
    def _starting(self) -> dict[str, Any]:
        """Students start on the quick recipe. A lesson or a link keeps the one that it was made with."""
        return (
            {"preset": "quick"}
            if "preset" in self.settings.model_fields and is_student() and not opened()
            else {}
        )

    def set(self, field: str, value: Any) -> None:
        """None goes back to the default."""
        if self.would_change(field, value):
            reopen(specs={}, rejected=[], touched=True)
            remember(
                self.name,
                {name: one for name, one in (self.values | {field: value}).items() if one is not None},
            )

    def would_change(self, field: str, value: Any) -> bool:
        return self.values.get(field) != value and not is_locked(f"{self.name}.{field}")

    def keep(self, wanted: Callable[[str], bool]) -> None:
        for field in self.values:
            if not wanted(field):
                self.set(field, None)

    def settle(self, current: Settings) -> None:
        """Note the complete settings. If a link asked for others (the defaults may change), choose those."""
        complete = scene().specs[self.name] = current.model_dump(exclude={"data"})
        if (asked := opened().get("specs", {}).get(self.name)) is not None:
            self._adopt(asked, complete)
        scene().rejected.update(opened().get("rejected", []))

    def _adopt(self, asked: Mapping[str, Any], complete: Mapping[str, Any]) -> None:
        stored = recall(self.name, {}, bool)
        differing = {field: value for field, value in asked.items() if complete.get(field) != value}
        locked = {field: value for field, value in asked.items() if is_locked(f"{self.name}.{field}")}
        wanted = self._allowed(locked | differing)  # a locked field must not follow the others
        if wanted.items() <= stored.items():
            reopen(
                specs={name: spec for name, spec in opened()["specs"].items() if name != self.name},
                rejected=[*opened().get("rejected", []), *(f"{self.name}.{field}" for field in differing)],
            )
        else:
            store({self.name: self._allowed(stored) | wanted})
            st.rerun()

    def _allowed(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            field: value
            for field, value in values.items()
            if isinstance(value, str | int | float)
            and field != "data"
            and _is_allowed(self.settings, field, value)
        }

    def forget_data(self) -> None:
        self.keep(lambda field: not self.settings.about(field).follows_data)

    def reset_button(self, *, keep: Container[str] = ()) -> None:
        if any(field not in keep for field, _value in self.values.items() - self._starting.items()):
            st.button(
                _("Back to the defaults"),
                icon=":material/undo:",
                type="tertiary",
                on_click=self.keep,
                args=(keep.__contains__,),
            )

    def controls(self, current: Settings, *fields: str) -> None:
        """A widget for each field, showing its value in `current`."""
        for field in fields:
            self.control(field, getattr(current, field))

    def advanced(self, current: Settings, *fields: str) -> None:
        """More widgets, folded away. They are not drawn until then, which spares the browser a dozen."""
        panel = st.expander(_("Advanced"), key=f"{self.name}.advanced", on_change="rerun")
        if panel.open:
            with panel:
                self.controls(current, *fields)

    def finish(self, current: Settings, *fields: str) -> None:
        """The foot of the sidebar."""
        with st.sidebar:
            self.advanced(current, *fields)
            self.reset_button()

    @contextmanager
    def mending(self, draft: Settings, *fields: str) -> Iterator[None]:
        """If the settings are refused, still draw the widgets that can put them right."""
        try:
            yield
        except InputError:
            self.finish(draft, *fields)
            raise

    def control(self, field: str, value: Any, *, options: Mapping[str, str] | None = None) -> None:
        """`options` (value → label) turn a field of free text into a list."""
        about = self.settings.about(field)
        common: dict[str, Any] = bind(
            _(about.label),
            f"{self.name}.{field}",
            value,
            lambda new: self.set(field, shortened(new) if isinstance(new, str) else new),
            spelled(self.settings, field, value),
        ) | {"help": _(about.help)}
        label = _(about.label)
        labels = options or {choice: _(name) for choice, name in about.choices.items()}
        if labels and (options or len(labels) > 3 or len("".join(labels.values()).encode("gb18030")) > 20):
            select(label, labels, value, **common)
        elif labels:
            st.segmented_control(
                label,
                labels,
                format_func=labels.__getitem__,
                default=value,
                required=True,
                width="stretch",
                **common,
            )
        elif isinstance(value, bool):
            st.toggle(label, value, **common)
        elif not about.bounds:
            st.text_input(label, value, **common)
        elif about.log:
            low, high = about.bounds
            stops = [
                stop
                for stop in (WHOLE_STOPS if isinstance(value, int) else REAL_STOPS)
                if low <= stop <= high
            ]
            st.select_slider(label, sorted({*stops, value}), value, format_func="{:g}".format, **common)
        elif isinstance(value, int):
            st.number_input(label, int(about.bounds[0]), int(about.bounds[1]), value, **common)
        else:
            st.slider(label, float(about.bounds[0]), float(about.bounds[1]), value, step=0.05, **common)


def spelled(settings: Settings | type[Settings], field: str, value: Any) -> str:
    if choices := settings.about(field).choices:
        return _(choices[value])
    return (
        (_("on") if value else _("off"))
        if isinstance(value, bool)
        else str(value)
        if isinstance(value, int | str)
        else f"{value:g}"
    )


def shown(settings: Settings, field: str, value: Any) -> str:
    """A setting in a few words. A named choice needs no label."""
    about = settings.about(field)
    return f"{_(about.label)} " * (not about.choices) + spelled(settings, field, value)


@lru_cache(maxsize=1024, typed=True)
def _is_allowed(settings: type[Settings], field: str, value: Any) -> bool:
    try:
        return getattr(settings(**{field: value}), field) == value and len(str(value)) <= MAX_TYPED
    except InputError:
        return False
