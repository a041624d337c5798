"""Opening a saved run in the lab that it came from."""

import streamlit as st

from engine.messages import InputError
from seqlab.labs.course import BY_PATH
from seqlab.language import _
from seqlab.ui.memory import visitor, writer
from seqlab.ui.navigation import page_of
from seqlab.ui.sharing.views import enter
from seqlab.ui.widgets import is_withheld
lazy from engine.runs.recording import read_manifest
lazy from engine.runs.topics import find_topic  # the home page does without these
lazy from seqlab.ui.sharing.links import View

KEPT = 3  # run files, for each visitor


def offer_to_open() -> None:
    if is_withheld():
        return
    file = st.file_uploader(_("A run that was saved from SeqLab"), key="run-file")
    if file:
        lab = BY_PATH[_enter(file.name, file.getvalue())]
        st.session_state.pop("tool", None)
        st.switch_page(page_of(lab))


def _enter(name: str, content: bytes) -> str:
    source = writer().upload("run", name, content)
    try:
        assert source.path
        manifest = read_manifest(source.path)
        topic = find_topic(manifest.task)
        topic.spec(**manifest.spec)
        lab, store = topic.lab, BY_PATH[topic.lab].store
        values = {f"{store}.mode": topic.mode} if topic.mode else {}
        key = f"{store}.{topic.mode}" if len(manifest.data) > 1 else store  # the lab's own key is its base's
        sources = dict(
            zip([f"{key}.source", f"{store}.source"], [data.id for data in manifest.data], strict=False)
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
