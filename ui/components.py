"""The small inline components, whose HTML, CSS and JavaScript are in assets/components."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from ui.language import ASSETS


def component(name: str, **arguments: Any) -> None:
    st.components.v2.component(name, **_sources(name))(width="stretch", **arguments)


@cache
def _sources(name: str) -> dict[str, Any]:
    return {path.suffix[1:]: path.read_text("utf-8") for path in (ASSETS / "components").glob(f"{name}.*")}


def picture(key: str, name: str, svg: str, on_pick: Callable[[str], None] = lambda part: None) -> None:
    """Show a drawing from `ui.charts`, in the page's theme. `name` is what a screen reader says."""

    def on_pick_change() -> None:
        if isinstance(part := st.session_state[key].get("pick"), str):
            on_pick(part)

    component("picture", key=key, data={"name": name, "svg": svg}, on_pick_change=on_pick_change)
