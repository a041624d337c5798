"""The settings that a visitor has chosen in a lab, and the sidebar that changes them."""

from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from engine.messages import InputError
from engine.settings import Settings
from seqlab.language import _
from seqlab.ui.fields import field_widget
from seqlab.ui.memory import is_locked, is_student, opened, recall, remember, reopen, store
from seqlab.ui.scene import scene
from seqlab.ui.widgets import MAX_TYPED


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
            reopen(specs={}, rejected=[])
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
        field_widget(self.settings, field, value, f"{self.name}.{field}", partial(self.set, field), options)


@lru_cache(maxsize=1024, typed=True)
def _is_allowed(settings: type[Settings], field: str, value: Any) -> bool:
    try:
        return getattr(settings(**{field: value}), field) == value and len(str(value)) <= MAX_TYPED
    except InputError:
        return False
