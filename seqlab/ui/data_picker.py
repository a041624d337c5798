"""The list of data sets, and the ways to add and delete one's own."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from engine.data.archives import bundle
from engine.data.limits import TEXT_MEGABYTES
from engine.files import allowed
from engine.messages import N_, InputError
from engine.runs.source import Source
from engine.runs.visitors import LIFETIME_DAYS
from seqlab.labs.choices import Choices
from seqlab.labs.data import AddFile, DataPicker, title
from seqlab.language import _, say, verbatim
from seqlab.ui.memory import apply, is_locked, opened, remember, reopen, store, visitor, writer
from seqlab.ui.widgets import draw_control, is_withheld
from seqlab.workers import retry


class Files(NamedTuple):
    """What can be uploaded as one kind of data."""

    label: str
    is_text: bool = True  # so it has the lower limit on its size
    come_in_pairs: bool = False


FILES = {
    "series": Files(N_("A table: CSV, Excel, JSON Lines or Parquet, plain or zipped"), is_text=False),
    "text": Files(N_("A text file, plain or zipped")),
    "pairs": Files(
        N_("A table with a sentence and its translation in each row, or two parallel files together"),
        come_in_pairs=True,
    ),
    "labelled": Files(N_("A table with a label and one or two texts in each row")),
    "vectors": Files(
        N_("A word2vec or GloVe text file, or the Projector's two files together"),
        is_text=False,
        come_in_pairs=True,
    ),
}


def show_picker(picker: DataPicker) -> None:
    choose = partial(_choose, picker.choices)
    if picker.is_replaced:
        store({picker.key: picker.source.id})
        _forget_data(picker.choices)
    with st.container(gap="xsmall"):
        draw_control(picker, picker.source.id, choose)
        if not is_locked(picker.key):
            _add_own(picker.kind, choose)
    if picker.source.path:
        _offer_to_delete(picker.kind, picker.source, lambda: choose(picker.usual))


def show_adder(adder: AddFile) -> None:
    if adder.is_awaited:
        _add_own(adder.kind, lambda identity: None, label=_("Add the file"))
    else:
        _add_own(adder.kind, partial(_choose, adder.choices))


def _choose(choices: Choices, identity: str) -> None:
    if identity not in opened().get("files", {}):  # else it is the file that a link was waiting for
        reopen(specs={}, files={})
        _forget_data(choices)
    remember(f"{choices.key}.source", identity)


def _forget_data(choices: Choices) -> None:
    apply(choices.forgetting(lambda field: choices.settings.about(field).follows_data))


def _add_own(kind: str, choose: Callable[[str], None], *, label: str = "") -> None:
    """No callback saves the file: another click could cut it short, with the file saved but not chosen."""
    # New keys after each addition close the panel, and let Streamlit drop its own copy of the file.
    added = st.session_state.setdefault("added", 0)

    def add(name: str, content: bytes) -> None:
        try:
            choose(writer().upload(kind, name, content).id)
        except InputError as error:
            st.error(say(error.message))
        else:
            retry()  # it may be a file whose loss stopped some work
            st.session_state.added += 1
            st.rerun()

    with st.popover(
        label or _("Use your own"),
        icon=":material/upload:",
        size="small",
        width="stretch",
        key=f"add.{kind}.{added}",
    ):
        if is_withheld():
            return
        match st.file_uploader(
            _(FILES[kind].label),
            key=f"file.{kind}.{added}",
            on_change=_count_file,
            accept_multiple_files=FILES[kind].come_in_pairs,
            max_upload_size=allowed(TEXT_MEGABYTES) if FILES[kind].is_text else None,
        ):
            case [file] | (UploadedFile() as file):
                add(file.name, file.getvalue())
            case [_first, *_rest] as files:
                add(" + ".join(file.name for file in files), bundle([file.getvalue() for file in files]))
        with st.form(f"paste.{kind}.{added}", border=False):
            text = st.text_area(_("Or paste it here"), key=f"pasted.{kind}.{added}")
            st.form_submit_button(_("Use this"))
        if text.strip():  # a form gives its text only once it is sent
            add(_("Pasted"), text.encode(errors="replace"))
        st.caption(_lifetime())


def _count_file() -> None:
    """So that a frame which arrives with the file has the whole page drawn."""
    st.session_state.files_sent = st.session_state.get("files_sent", 0) + 1


def _offer_to_delete(kind: str, source: Source, choose_default: Callable[[], None]) -> None:
    def delete() -> None:
        visitor().remove(kind, source)
        choose_default()

    with st.popover(
        _("Delete this file"), icon=":material/delete:", type="tertiary", key=f"delete.{source.id}"
    ):
        st.markdown(
            _("Delete {name} and the runs on it? This cannot be undone.", name=verbatim(title(source)))
        )
        st.button(
            _("Yes, delete it"),
            key=f"delete.{kind}",
            type="primary",
            on_click=delete,
        )
    if visitor().is_student:
        st.caption(_lifetime())


def _lifetime() -> str:
    if not visitor().is_student:
        return _("Only this browser can see it. It stays until you delete it.")
    last_day = date.today() + timedelta(LIFETIME_DAYS)
    return _(
        "Only this browser can see it. Unless you come back, it is deleted on {day}.",
        day=last_day.isoformat(),
    )
