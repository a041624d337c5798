"""A visit from a browser's tab. It waits for a worker without holding up the server, or the next click."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any, Literal, cast

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run
from engine.runs.work import Viewer
from seqlab.labs.visit import Visit
from seqlab.ui.memory import choices, is_student, is_teacher, visitor
from seqlab.ui.screen import is_presenting, open_lab
from seqlab.ui.serving.drawing import giving_way
from seqlab.ui.serving.loading import load
from seqlab.ui.serving.pace import SLOWEST, is_crowded, queue, tab_name


class TabVisit(Visit):
    """Its jobs can also be run outside the page's script: for a film or a download, say."""

    def __init__(self) -> None:
        super().__init__(open_lab(), choices())
        self.memory = cast(dict[str, Any], st.session_state)
        self.is_student, self.is_presenting = is_student(), is_presenting()
        self._viewer = Viewer(tab_name(), visitor().id, is_teacher())

    @property
    def viewer(self) -> Viewer:
        return self._viewer._replace(patience=3 + SLOWEST) if is_crowded() else self._viewer

    @property
    def is_in_a_crowd(self) -> bool:
        return is_crowded()

    def uploads(self, kind: str) -> list[Source]:
        return visitor().uploads(kind)

    def recorded(self, spec: Spec) -> Run | None:
        run = st.session_state.get("recording")
        return run if run and run.spec == spec else None

    def wait_for[T](self, ready: Callable[[], T | Literal[False]], doing: str = "") -> T:
        """With nothing to say that it is `doing`, it leaves the page as it is."""

        def is_ready_or_left() -> T | Literal[False]:
            st.session_state.get("visitor")  # Streamlit interrupts a script only when the script calls it
            return ready()

        if found := ready():
            return found
        is_page = get_script_run_ctx(suppress_warning=True) is not None
        with st.spinner(f"{doing} {queue()}", show_time=True) if doing else nullcontext(), giving_way():
            return super().wait_for(is_ready_or_left if is_page else ready)

    @contextmanager
    def progress(self, doing: str) -> Iterator[Callable[[float], None]]:
        bar = st.empty()

        @cache
        def report(percent: int) -> None:
            bar.progress(percent, f"{doing} {queue()}")

        with st.container(key=f"unseen-{secrets.token_hex(4)}"):  # for the spinners that the bar replaces
            yield lambda share: report(int(100 * share))
        bar.empty()

    def _load(self, module: str) -> None:
        load(module)
