"""What is on screen, noted as a page draws it, for links, exports, lessons and the presenter."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from seqlab.ui.labs import Lab
lazy from seqlab.views.charts.base import Spec
lazy from seqlab.views.charts.svg import Drawing
lazy from seqlab.views.frame import Frame

Fact = float | str


@dataclass
class Exhibit:
    """A picture on the page, which can be exported or put on a slide."""

    name: str
    content: Callable[[], Spec | Drawing]
    enlarge: Callable[[], object]  # draws it for the back of a room
    caption: str = ""  # Markdown


@dataclass
class Scene:
    lab: Lab | None = None
    values: dict[str, Any] = field(default_factory=dict)  # every choice that the page read, defaults too
    specs: dict[str, dict[str, Any]] = field(default_factory=dict)  # the complete settings that came of them
    controls: dict[str, tuple[str, str]] = field(default_factory=dict)  # key → its widget's label and reading
    files: dict[str, str] = field(default_factory=dict)  # the hash of an upload in use → its name
    rejected: set[str] = field(default_factory=set)  # the keys whose values were not allowed
    tabs: dict[str, str] = field(default_factory=dict)  # the key of a row of tabs → the open one's label
    headlines: list[tuple[str, str, str]] = field(default_factory=list)
    figures: list[Exhibit] = field(default_factory=list)
    facts: dict[str, Fact] = field(default_factory=dict)
    frame: Frame | None = None  # of the lab's own run
    run_store: str = ""  # the key of that run's choices
    verdict: str = ""  # the doctor's, as Markdown
    is_moving: bool = False  # a run is playing, or something is still on its way
    has_slide: bool = False
    refusal: str = ""

    def redraw(self) -> None:
        """Forget what the next frame of a run will draw again."""
        self.headlines, self.figures, self.facts, self.verdict, self.refusal = [], [], {}, "", ""


def scene() -> Scene:
    if "scene" not in st.session_state:
        new_scene(None)
    return st.session_state.scene


def new_scene(lab: Lab | None) -> None:
    st.session_state.scene = Scene(lab)


def note(**facts: Any) -> None:
    """Name some of the numbers on screen, so that a lesson can quote and check them."""
    scene().facts |= {name: fact if isinstance(fact, str) else float(fact) for name, fact in facts.items()}


def is_presenting() -> bool:
    return bool(st.session_state.get("presenting"))
