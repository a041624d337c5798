"""The inline components in assets/components."""

import re
from functools import cache
from typing import Any

import streamlit as st

from seqlab.language import ASSETS


def component(name: str, **arguments: Any) -> None:
    st.components.v2.component(name, **_sources(name))(width="stretch", **arguments)


def css_class(key: str) -> str:
    """The class that Streamlit gives the element with this key."""
    return "st-key-" + re.sub(r"[^\w-]", "-", key, flags=re.ASCII)


@cache
def _sources(name: str) -> dict[str, Any]:
    return {path.suffix[1:]: path.read_text("utf-8") for path in (ASSETS / "components").glob(f"{name}.*")}
