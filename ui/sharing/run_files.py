"""Opening a saved run in the lab that it came from."""

from typing import Any

import streamlit as st

from engine.messages import InputError
from ui.labs import BY_PATH
from ui.language import _
from ui.memory import visitor
from ui.sharing.views import enter
from ui.widgets import is_withheld
lazy from engine.api import find_task  # the home page does without these
lazy from engine.runs.recording import read_manifest
lazy from ui.sharing.links import View

KEPT = 3  # run files, for each visitor
# For a run from the command line: its lab, what follows the lab's key in that of its choices, and a view.
HOMES: dict[str, tuple[str, str, dict[str, Any]]] = {
    "forecast": ("forecasting", "", {}),
    "language-model": ("recurrent", "", {}),
    "recall": ("gradients", "", {}),
    "translation": ("translation", "", {}),
    "kernel-regression": ("attention", "", {}),
    "word-vectors": ("word-vectors", "", {}),
    "pretrain": ("context", "", {"context.mode": "pretraining"}),
    "fine-tune": ("context", ".transfer", {"context.mode": "transfer"}),
}


def offer_to_open() -> None:
    if is_withheld():
        return
    file = st.file_uploader(_("A run that was saved from SeqLab"), key="run-file")
    if file:
        lab = BY_PATH[_enter(file.name, file.getvalue())]
        st.session_state.pop("tool", None)
        st.switch_page(lab.page(lab.title))


def _enter(name: str, content: bytes) -> str:
    source = visitor().upload("run", name, content)
    try:
        assert source.path
        manifest = read_manifest(source.path)
        find_task(manifest.task).spec_class()(**manifest.spec)
        lab, ending, values = HOMES[manifest.task]
        key = BY_PATH[lab].store + ending
        sources = dict(
            zip([f"{key}.source", "context.source"], [data.id for data in manifest.data], strict=False)
        )
        spec = {field: value for field, value in manifest.spec.items() if field != "data"}
        files = {data.id: data.name for data in manifest.data if data.name}
        view = View.checked(
            manifest.view or {"lab": lab, "values": values | sources, "specs": {key: spec}, "files": files}
        )
    except InputError:
        visitor().remove("run", source)
        raise
    for old in [kept for kept in visitor().uploads("run") if kept.id != source.id][KEPT - 1 :]:
        visitor().remove("run", old)
    enter(view, "file", recording=source.id)
    return view.lab
