"""Choosing a data set: from the catalogue, or the visitor's own, uploaded once for every lab."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from engine.data.archives import bundle
from engine.data.catalogue import CATALOGUE, names
from engine.data.limits import TEXT_MEGABYTES
from engine.files import allowed
from engine.messages import N_, InputError, one_line
from engine.runs.source import Source
from engine.runs.visitors import LIFETIME_DAYS
from seqlab.language import _, say, verbatim
from seqlab.ui.controls import Choices
from seqlab.ui.memory import is_locked, opened, recall, remember, reopen, store, visitor, writer
from seqlab.ui.reading import describe_text
from seqlab.ui.scene import scene
from seqlab.ui.serving.server import retry
from seqlab.ui.widgets import bind, is_withheld, pick, select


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


class NothingYet(Exception):
    """There is no data of the wanted kind until the visitor adds some."""


def title(source: Source) -> str:
    """Plain text. For an upload it is the visitor's own, and so not safe in Markdown."""
    return one_line(source.name, 60) if source.path else _(CATALOGUE[source.id].title)


def pick_data(choices: Choices, kind: str, default: str, *, label: str = "", is_base: bool = False) -> Source:
    """The lab's data set, with its credit and a way to add one's own.

    A text that `is_base` of a fine-tuning is read by the settings of that run, not by these `choices`.
    """
    name = f"{choices.name}.source"

    def choose(identity: str) -> None:
        if identity not in opened().get("files", {}):  # else it is the file that a link was waiting for
            reopen(specs={}, files={})
            choices.forget_data()
        remember(name, identity)

    sources = _sources(kind)
    chosen = recall(name, default)
    if chosen not in sources and (needed := opened().get("files", {}).get(chosen)) is not None:
        _add_own(kind, lambda identity: None, label=_("Add the file"))
        raise InputError(
            "This view needs the file {name}, exactly as it was then. Add it in the sidebar.", name=needed
        )
    if not sources:  # the catalogue has none of this kind
        _add_own(kind, choose)
        raise NothingYet
    if chosen not in sources:  # removed, or expired
        scene().rejected.add(name)
        chosen = scene().values[name] = default or next(iter(sources))
        store({name: chosen})
        choices.forget_data()
    source = _in_use(sources[chosen])
    labels = _labels(sources)
    with st.container(gap="xsmall"):
        select(
            label or _("Data"),
            labels,
            source.id,
            **bind(label or _("Data"), name, source.id, choose, labels[source.id]),
        )
        if not is_locked(name):
            _add_own(kind, choose)
    if source.path:
        _offer_to_delete(kind, source, lambda: choose(default))
        if kind == "text" and not is_base:
            describe_text(choices, source)
    else:
        entry = CATALOGUE[source.id]
        st.caption(f"{_(entry.about)} {_(entry.credit)}")
    return source


def pick_second(name: str, kind: str, first: Source) -> Source | None:
    """Another data set, to show beside the first."""
    sources = {identity: source for identity, source in _sources(kind).items() if source != first}
    labels = {"": _("Nothing")} | _labels(sources)
    chosen = recall(name)
    if chosen not in labels and (needed := opened().get("files", {}).get(chosen)) is not None:
        st.warning(_("To compare, this view needs the file {name}.", name=verbatim(needed)))
    chosen = pick(_("Compare with"), name, labels, "")
    if chosen in CATALOGUE:
        st.caption(_(CATALOGUE[chosen].credit))
    return _in_use(sources[chosen]) if chosen else None


def _in_use(source: Source) -> Source:
    if source.path:
        scene().files[source.id] = source.name[:200]
    return source


def _sources(kind: str) -> dict[str, Source]:
    return {source.id: source for source in [*visitor().uploads(kind), *map(Source, names(kind))]}


def _labels(sources: dict[str, Source]) -> dict[str, str]:
    """The browser reports a choice by its label, so no two may be the same."""
    labels: dict[str, str] = {}
    for identity, source in reversed(sources.items()):
        label, copy = title(source), 1
        while label in labels.values():
            copy += 1
            label = f"{title(source)} ({copy})"
        labels[identity] = label
    return dict(reversed(labels.items()))


def _add_own(kind: str, choose: Callable[[str], None], *, label: str = "") -> None:
    """It uses no callback, which another click could cut short with the file saved but not chosen."""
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
