"""Runs that stay on the charts, for comparison."""

import zlib
from collections.abc import Iterable
from functools import partial

import streamlit as st

from engine.messages import InputError
from engine.runs.spec import Spec
from seqlab.ui.fields import shown
from seqlab.ui.memory import recall, remember

MAX_PINS = 3  # with the present run, four on a chart
# Links of format 1 hold pins under a name made without these. A pin follows the present run in them anyway.
NOT_IN_NAME = {"ignored_columns", "time_column", "series_column", "whole_file", "by_script"}


class Pins:
    """A lab's pinned specs. Only those that are scored on the same held-out data as `spec` are shown."""

    def __init__(self, lab: str, spec: Spec, *, same: Iterable[str]) -> None:
        self.spec, self.same = spec, {"data", *same}
        self.name = (
            f"{lab}.pins.{zlib.crc32(spec.model_dump_json(include=self.same - NOT_IN_NAME).encode()):08x}"
        )

    @property
    def specs(self) -> list[Spec]:
        stored = recall(self.name, [], lambda pins: all(isinstance(pin, dict) for pin in pins))
        try:
            return [
                self.spec.among(fields | self.spec.model_dump(include=self.same))
                for fields in stored[:MAX_PINS]
            ]
        except InputError:  # pinned under a version of SeqLab with other ranges
            return []

    @property
    def others(self) -> dict[str, Spec]:
        """Label → spec, for each pin but the present run."""
        return {
            f"{letter}: {self._contrast(pin)}": pin
            for letter, pin in zip("ABC", self.specs, strict=False)
            if pin != self.spec
        }

    @property
    def full(self) -> bool:
        return len(self.specs) >= MAX_PINS

    def set(self, spec: Spec, *, pinned: bool) -> None:
        if pinned != (spec in self.specs):
            specs = [pin for pin in self.specs if pin != spec] + ([spec] if pinned else [])
            remember(self.name, [pin.model_dump() for pin in specs[:MAX_PINS]])

    def show(self) -> None:
        """A chip for each pin, which removes it."""
        if others := self.others:
            with st.container(horizontal=True, gap="xsmall"):
                for label, pin in others.items():
                    st.button(
                        label,
                        icon=":material/close:",
                        icon_position="right",
                        size="small",
                        on_click=partial(self.set, pin, pinned=False),
                    )

    def _contrast(self, pin: Spec) -> str:
        """How a pin differs from the present run."""
        parts = []
        for field, value in sorted(pin, key=lambda item: item[0] != "model"):
            follows = field in {"learning_rate", "steps", "weight_decay"} and any(
                getattr(pin, cause) != getattr(self.spec, cause) for cause in ("model", "optimiser", "preset")
            )
            if (
                follows
                or (isinstance(value, str) and not pin.about(field).choices)
                or value == getattr(self.spec, field)
            ):
                continue
            parts.append(shown(pin, field, value))
        return ", ".join(parts[:3]) + ("…" if len(parts) > 3 else "")
