"""What stands beside every page's title: the lesson, the tools and the language."""

from importlib import import_module

import streamlit as st

from engine.messages import N_
from seqlab.labs.course import Lab
from seqlab.language import LANGUAGES, _, language
from seqlab.ui.memory import recall, remember
from seqlab.ui.presenter import present
from seqlab.ui.refusing import refusals

# A tool's label, and the function that fills its dialog. Each is imported when it is first opened.
TOOLS = {
    "share": (N_("Share a link"), "seqlab.ui.sharing.dialogs:share"),
    "export": (N_("Export and save"), "seqlab.ui.sharing.dialogs:export"),
    "code": (N_("Show the code"), "seqlab.ui.code:show_code"),
    "present": (N_("Presenter mode"), ""),
    "hand-in": (N_("Write a hand-in"), "seqlab.ui.sharing.dialogs:write_hand_in"),
    "carry": (N_("Carry my work"), "seqlab.ui.lessons.carrying:carry"),
    "open": (N_("Open a saved run"), "seqlab.ui.sharing.run_files:offer_to_open"),
}
ANYWHERE = ("hand-in", "carry", "open")  # they need no lab


def toolbar(lab: Lab | None) -> None:
    if lab:
        is_open = recall("lesson.open", False)
        st.button(
            _("Lesson"),
            key="lesson",
            icon=":material/school:",
            type="primary" if is_open else "secondary",
            size="small",
            on_click=remember,
            args=("lesson.open", not is_open),
        )
    labels = {name: _(label) for name, (label, _filler) in TOOLS.items() if lab or name in ANYWHERE}
    chosen = st.menu_button(_("Tools"), labels, key="tools", format_func=labels.__getitem__, size="small")
    if chosen == "present":
        present(True)
    elif chosen:
        st.session_state.tool = chosen, lab
    if st.session_state.get("tool", ("", lab))[1] != lab:  # the browser went to another page
        del st.session_state.tool
    st.session_state.language = language()
    st.segmented_control(
        "Language / 语言",
        LANGUAGES,
        format_func=LANGUAGES.__getitem__,
        required=True,
        key="language",
        on_change=lambda: remember("language", st.session_state.language),
        label_visibility="collapsed",
        size="small",
    )


def is_tool_open() -> bool:
    return "tool" in st.session_state


def show_tool() -> None:
    """After the page, whose scene it reads."""
    if not is_tool_open():
        return
    name = st.session_state.tool[0]
    label, filler = TOOLS[name]

    def close() -> None:
        st.session_state.pop("tool", None)

    @st.dialog(
        _(label),
        width="small" if name in ANYWHERE else "medium" if name != "code" else "large",
        position="right" if name == "code" else "center",
        dismissible=name != "hand-in",  # Esc would close it before a box had reported its text
        on_dismiss=close,
    )
    def dialog() -> None:
        module, function = filler.split(":")
        with refusals():
            getattr(import_module(module), function)()
        if name == "hand-in" and st.button(_("Close"), type="tertiary"):
            close()
            st.rerun()

    dialog()
