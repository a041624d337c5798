"""The course: the frame around every page, and the way from one to the next."""

import time
from itertools import groupby

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.runs.imports import LIBRARIES
from seqlab.labs.course import BY_PATH, LABS, Lab
from seqlab.language import ASSETS, _, choose_language_by, language, verbatim
from seqlab.ui.memory import catch_up, is_teacher, recall, unsaved, visitors_language
from seqlab.ui.navigation import link_to_next, page_of
from seqlab.ui.refusing import refusals
from seqlab.ui.serving.drawing import turn
from seqlab.ui.serving.loading import get_ready, load, warm_up
from seqlab.ui.sharing.views import follow_link, say_origin, say_refused
from seqlab.ui.toolbar import is_tool_open, show_tool, toolbar
from seqlab.workers import scheduler
lazy from seqlab.ui.lessons.panel import Panel

STYLE = ASSETS / "components" / "page.css"


def open_page() -> None:
    choose_language_by(visitors_language)
    with refusals():
        catch_up()
    home = st.Page("pages/home.py", title=_("Home"), default=True)
    sections = {
        _(name): [page_of(lab) for lab in labs] for name, labs in groupby(LABS, lambda lab: lab.section)
    }
    own = [st.Page("pages/classroom.py", title=_("Class"), url_path="classroom")] if is_teacher() else []
    page = st.navigation({"": [home, *own]} | sections, position="top")
    st.set_page_config(
        f"{page.title} · SeqLab", str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=290
    )
    st.logo(str(ASSETS / "icon.svg"), size="large")
    lab = st.session_state.lab = BY_PATH.get(page.url_path)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(_(lab.title) if lab else "SeqLab", anchor=False, width="content")
        st.markdown(f":gray[&nbsp;{_(lab.question)}]" if lab else "", width="stretch")
        tools = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content")
    st.html(STYLE)
    above = st.container(key="above")  # what it holds is known only once the page has been drawn
    with above, refusals():
        follow_link(lab)
    with tools:  # a link may have closed the lesson
        toolbar(lab)
    if lab:
        with turn():
            _draw_lab(lab, page, above)
    else:
        with refusals():
            page.run()
        time.sleep(0.4 * (not is_tool_open()))  # the page is painted first
        wake_charts()
        wake_widgets()
    if unsaved():
        with above:
            _say_unsaved()
    warm_up(3.0 if lab else 0.1, *(lab.module for lab in LABS))
    show_tool()


@st.fragment(run_every=2)
def _say_unsaved() -> None:
    if not (cause := unsaved()):
        st.rerun()
    st.warning(
        _(
            "Your latest work is not saved yet: {cause}. SeqLab keeps it while it runs, and saves it as soon "
            "as it can. To be safe, choose *Carry my work* under *Tools*.",
            cause=verbatim(cause),
        ),
        icon=":material/save:",
    )


def _draw_lab(lab: Lab, page: st.Page, above: DeltaGenerator) -> None:
    with refusals():
        scheduler().warm(lab.module, workers=1)  # the worker's imports then overlap with the page's
    wake_charts()
    load(*LIBRARIES)
    say_origin()
    panel = None
    if recall("lesson.open", False):
        with above, refusals():
            panel = Panel.ask(lab)
    page.run()
    with above, refusals():
        say_refused()
        if panel:
            panel.explain()
    idea = st.expander(
        _("The idea behind this lab"), icon=":material/menu_book:", key="idea", on_change="rerun"
    )
    if idea.open:  # the browser needs a large library for its formulas
        idea.markdown((ASSETS / "lessons" / language() / f"{lab.path}.md").read_text("utf-8"))
    link_to_next(lab)


def wake_charts() -> None:
    """An unseen, empty chart, so that the browser loads its chart library while it has nothing else to do."""
    with st.container(key="unseen"):
        st.vega_lite_chart(
            {"layer": [{"data": {"sequence": {"start": 0, "stop": 2}}, "mark": "point"}]}, width=10, height=10
        )


def wake_widgets() -> None:
    """The same for the widgets that every lab has."""
    with st.container(key="unseen-widgets"):
        st.metric("-", 0)
        st.select_slider("-", "ab")
        st.selectbox("-", "a")
        st.toggle("-")
        st.button("-")


def expect_visit(path: str) -> None:
    """A browser has asked for an address. For a lab, the imports can start while the page loads."""
    if lab := BY_PATH.get(path.strip("/")):
        get_ready(lab.module)
