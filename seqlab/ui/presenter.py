"""Presenter mode: the page is drawn as ever, but hidden, and one of its figures fills the screen."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlab.language import _
from seqlab.ui.memory import recall, store
from seqlab.ui.screen import is_presenting, scene
lazy from seqlab.ui.figures import draw, show_headlines

STYLE = """<style>
body:has(.st-key-slide) .stApp :not(.st-key-slide, .st-key-slide *) {visibility: hidden !important}
.st-key-slide {
  visibility: visible; position: fixed; inset: 0; width: 100vw; max-width: none; z-index: 999990;
  padding: 1.2rem 3vw; overflow: auto; box-sizing: border-box;
}
.st-key-slide [data-testid="stMetricValue"] {font-size: 2.3rem}
.st-key-slide [data-testid="stMetricLabel"] p,
.st-key-slide [data-testid="stMetricDelta"] * {font-size: 1.15rem}
.st-key-caption p {font-size: 1.45rem; line-height: 1.3}
</style>"""


def present(wanted: bool) -> None:
    st.session_state.presenting = wanted


def new_slide() -> DeltaGenerator | None:
    return st.container(key="slide", gap="xsmall") if is_presenting() else None


def fill(slide: DeltaGenerator) -> None:
    shown = scene()
    pictures = shown.pictures
    count, key = max(len(pictures), 1), f"{shown.lab.store}.slide"
    number = recall(key, 0) % count
    with slide:
        st.html(STYLE)
        show_headlines(shown.headlines)
        with st.container(gap=None):
            if shown.refusal:
                st.error(shown.refusal)
            if pictures:
                st.text(pictures[number].figure.title, width="stretch", text_alignment="center")
                draw(pictures[number], is_large=True)
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(key="caption", width="stretch"):
                st.markdown(pictures[number].figure.caption if pictures else _("This view has no picture."))
            st.button(
                _("Picture {number} of {count}", number=number + 1, count=count),
                key="next-picture",
                shortcut="Down",
                size="small",
                on_click=store,
                args=({key: (number + 1) % count},),
            )
            if st.button(_("Leave"), shortcut="Esc", size="small"):
                present(False)
                st.rerun()
