"""Show the code: the engine's source for what is on screen, as assets/code.yaml maps it."""

import ast
import textwrap
from functools import cache
from pathlib import Path

import streamlit as st
import yaml

import engine
from seqlab.language import ASSETS, _
from seqlab.ui.screen import scene

ENGINE = Path(engine.__file__).parent


def show_code() -> None:
    shown = scene()
    chosen = [*shown.values.values(), *(value for spec in shown.specs.values() for value in spec.values())]
    task = [shown.frame.run.spec.task] if shown.frame else []
    words = {"always", *task, *(value for value in chosen if isinstance(value, str))}
    rules = index()[shown.lab.path]
    names = [name for needed, names in rules.items() if {*needed.split()} <= words for name in names]
    st.caption(
        _("This is the code behind what is on screen. Change the model or the tab to see other parts.")
    )
    for name in dict.fromkeys(names):
        line, code = source(name)
        file, _colon, part = name.partition(":")
        st.markdown(f"**{part}** :gray[· engine/{file}.py, {_('line {line}', line=line)}]")
        if file.startswith("plain/"):
            st.caption(
                _(
                    "This is a plain version, for reading. SeqLab trains with a faster one, and its "
                    "tests check that the two agree."
                )
            )
        st.code(code, language="python")


@cache
def index() -> dict[str, dict[str, list[str]]]:
    return yaml.safe_load((ASSETS / "code.yaml").read_bytes())


@cache
def source(name: str) -> tuple[int, str]:
    """The first line and the text of `folder/file:Class.method`. It is read, and not imported."""
    file, _colon, path = name.partition(":")
    text = (ENGINE / f"{file}.py").read_text("utf-8")
    node: ast.Module | ast.ClassDef | ast.FunctionDef = ast.parse(text)
    for part in path.split("."):
        node = next(
            one for one in node.body if isinstance(one, ast.ClassDef | ast.FunctionDef) and one.name == part
        )
    assert not isinstance(node, ast.Module)
    return node.lineno, textwrap.dedent("\n".join(text.splitlines()[node.lineno - 1 : node.end_lineno]))
