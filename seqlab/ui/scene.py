"""What is on screen, noted as a page draws it, for links, exports, lessons and the presenter."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import streamlit as st

from seqlab.ui.labs import Lab

if TYPE_CHECKING:  # a dataclass would load a lazy import, and the home page needs no chart library
    from seqlab.views.figure import Fact, Figure, Headline
    from seqlab.views.frame import Frame


@dataclass(frozen=True)
class Exhibit:
    """A figure on the page."""

    figure: Figure
    key: str  # of its element
    enlarge: Callable[[], object]  # draws it for the back of a room


@dataclass
class Scene:
    lab: Lab | None = None
    values: dict[str, Any] = field(default_factory=dict)  # every choice that the page read, defaults too
    specs: dict[str, dict[str, Any]] = field(default_factory=dict)  # the complete settings that came of them
    controls: dict[str, tuple[str, str]] = field(default_factory=dict)  # key → its widget's label and reading
    files: dict[str, str] = field(default_factory=dict)  # the hash of an upload in use → its name
    rejected: set[str] = field(default_factory=set)  # the keys whose values were not allowed
    tabs: dict[str, str] = field(default_factory=dict)  # the key of a row of tabs → the open one's label
    exhibits: list[Exhibit] = field(default_factory=list)
    facts: dict[str, Fact] = field(default_factory=dict)
    frame: Frame | None = None  # of the lab's own run
    run_store: str = ""  # the key of that run's choices
    verdict: str = ""  # the doctor's, as Markdown
    is_moving: bool = False  # a run is playing, or something is still on its way
    has_slide: bool = False
    refusal: str = ""

    @property
    def headlines(self) -> list[Headline]:
        pictures = (exhibit.figure.picture for exhibit in self.exhibits)
        return [row for picture in pictures if isinstance(picture, list) for row in picture]

    @property
    def pictures(self) -> list[Exhibit]:
        """Those that can be exported, or put on a slide."""
        return [exhibit for exhibit in self.exhibits if exhibit.figure.has_still]

    def redraw(self) -> None:
        """Forget what the next frame of a run will draw again."""
        self.exhibits, self.facts, self.verdict, self.refusal = [], {}, "", ""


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
