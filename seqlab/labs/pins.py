"""Runs that stay on the charts, for comparison."""

import zlib
from collections.abc import Iterable
from functools import partial
from typing import Any

from engine.messages import InputError
from engine.runs.spec import Spec
from seqlab.labs.choices import Choices, described
from seqlab.labs.elements import Changes, Part, Row
from seqlab.labs.inputs import Button, Input

MAX_PINS = 3  # with the present run, four on a chart
# Links of format 1 hold pins under a name made without these. A pin follows the present run in them anyway.
NOT_IN_NAME = {"ignored_columns", "time_column", "series_column", "whole_file", "by_script"}


class Pins(Input[list[Any]]):
    """A lab's pinned specs. Only those that are scored on the same held-out data as `spec` are shown."""

    def __init__(self, choices: Choices, spec: Spec, *, same: Iterable[str]) -> None:
        self.visit, self.spec, self.same = choices.visit, spec, {"data", *same}
        digest = zlib.crc32(spec.model_dump_json(include=self.same - NOT_IN_NAME).encode())
        self.key, self.default = f"{choices.key}.pins.{digest:08x}", []

    def allows(self, value: list[Any]) -> bool:
        return all(isinstance(pin, dict) for pin in value)

    @property
    def specs(self) -> list[Spec]:
        try:
            return [
                self.spec.among(fields | self.spec.model_dump(include=self.same))
                for fields in self.visit[self][:MAX_PINS]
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

    def setting(self, spec: Spec, *, pinned: bool) -> Changes:
        if pinned == (spec in self.specs):
            return dict[str, Any]()
        specs = [pin for pin in self.specs if pin != spec] + ([spec] if pinned else [])
        return {self.key: [pin.model_dump() for pin in specs[:MAX_PINS]]}

    def chips(self) -> Part:
        """One for each pin, which removes it."""
        buttons = (
            Button(
                label,
                partial(self.setting, pin, pinned=False),
                icon=":material/close:",
                is_small=True,
                is_chip=True,
            )
            for label, pin in self.others.items()
        )
        return Row(buttons, gap="xsmall")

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
            parts.append(described(pin, field, value))
        return ", ".join(parts[:3]) + ("…" if len(parts) > 3 else "")
