"""The small inline components, whose HTML, CSS and JavaScript are in assets/components."""

from functools import cache
from typing import Any

import streamlit as st

from ui.language import ASSETS


def component(name: str, **arguments: Any) -> None:
    st.components.v2.component(name, **_sources(name))(width="stretch", **arguments)


@cache
def _sources(name: str) -> dict[str, Any]:
    return {path.suffix[1:]: path.read_text("utf-8") for path in (ASSETS / "components").glob(f"{name}.*")}
