"""The course: which labs exist, and how to get to them."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby

import streamlit as st

from engine.messages import N_, InputError, PassingError
from ui.language import ASSETS, LANGUAGES, _, language, say
from ui.memory import remember
from ui.server import LIBRARIES, load, retry, scheduler, warm_up


@dataclass(frozen=True)
class Lab:
    path: str  # its address, and the name of its page, lesson and picture
    section: str
    title: str
    question: str
    module: str  # what its workers need to import
    book: str  # the sections of Dive into Deep Learning that it goes with

    def page(self) -> st.Page:
        file = f"pages/{self.path.replace('-', '_')}.py"
        # No icon: the browser would fetch a page's icon from Google, to show it in the tab.
        return st.Page(file, title=_(self.title), url_path=self.path)


LABS = [
    Lab(
        "forecasting",
        N_("Sequences"),
        N_("Forecasting"),
        N_("Why is the far future so much harder than the next step?"),
        "engine.forecasting.task",
        "8.1",
    ),
    Lab(
        "markov",
        N_("Sequences"),
        N_("Markov chains"),
        N_("What follows if only the present matters?"),
        "engine.markov.chain",
        "8.1, 9.4",
    ),
    Lab(
        "zipf",
        N_("Text"),
        N_("Zipf's law"),
        N_("Why is most of a vocabulary made of rare words?"),
        "engine.text.zipf",
        "8.2, 8.3",
    ),
    Lab(
        "ngrams",
        N_("Text"),
        N_("N-grams"),
        N_("How far can counting alone predict a language?"),
        "engine.language.counting",
        "8.3",
    ),
    Lab(
        "subwords",
        N_("Text"),
        N_("Subwords"),
        N_("How can a small vocabulary spell every word?"),
        "engine.text.merging",
        "14.6",
    ),
    Lab(
        "recurrent",
        N_("Recurrent networks"),
        N_("Recurrent models"),
        N_("What does a network remember as it reads?"),
        "engine.language.task",
        "8.4–8.6, 9.1–9.4",
    ),
    Lab(
        "gradients",
        N_("Recurrent networks"),
        N_("Gradients"),
        N_("Why is the distant past so hard to learn from?"),
        "engine.gradients.task",
        "8.5, 8.7",
    ),
    Lab(
        "translation",
        N_("Translation"),
        N_("Translation"),
        N_("How does one sentence become another?"),
        "engine.translation.task",
        "9.5–9.7, 10.4",
    ),
    Lab(
        "beam-search",
        N_("Translation"),
        N_("Beam search"),
        N_("Why is the best next word not always the best choice?"),
        "engine.translation.task",
        "9.8",
    ),
    Lab(
        "bleu",
        N_("Translation"),
        N_("BLEU"),
        N_("How can counting judge a translation?"),
        "engine.translation.bleu",
        "9.7",
    ),
    Lab(
        "attention",
        N_("Attention"),
        N_("Attention"),
        N_("How does a query choose among keys?"),
        "engine.attention.task",
        "10.1–10.3",
    ),
    Lab(
        "transformer",
        N_("Attention"),
        N_("Transformer"),
        N_("What can attention do with no recurrence at all?"),
        "engine.translation.task",
        "10.5–10.7",
    ),
    Lab(
        "word-vectors",
        N_("Representations"),
        N_("Word vectors"),
        N_("How does the company a word keeps become its meaning?"),
        "engine.embeddings.task",
        "14.1–14.7",
    ),
    Lab(
        "context",
        N_("Representations"),
        N_("Words in context"),
        N_("Why is one vector a word not enough?"),
        "engine.contextual.task",
        "14.8–14.10",
    ),
]

# The theme has no setting for the side margins, which would take a sixth of a projector's width.
# Streamlit's running figure would flicker at every poll.
STYLE = """<style>
[data-testid="stMainBlockContainer"] {padding-inline: min(2.2rem, 4vw)}
div:has(> [class*="st-key-unseen"]), [data-testid="stStatusWidget"] {display: none}
</style>"""

log = logging.getLogger(__name__)


def open_page() -> None:
    home = st.Page("pages/home.py", title=_("Home"), default=True)
    sections = {
        _(name): [lab.page() for lab in labs] for name, labs in groupby(LABS, lambda lab: lab.section)
    }
    page = st.navigation({"": [home]} | sections, position="top")
    st.set_page_config(
        f"{page.title} · SeqLab", str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=290
    )
    st.logo(str(ASSETS / "icon.svg"), size="large")
    lab = next((lab for lab in LABS if lab.path == page.url_path), None)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(_(lab.title) if lab else "SeqLab", anchor=False, width="content")
        st.markdown(f":gray[{_(lab.question)}]" if lab else "", width="stretch")
        _language_switch()
    st.html(STYLE)
    with refusals():
        if lab:
            scheduler().warm(lab.module, workers=1)  # the worker's imports then overlap with the page's
            wake_charts()
            load(*LIBRARIES)
        page.run()
    if not lab:
        time.sleep(0.4)  # the page is painted first
        wake_charts()
        wake_widgets()
    warm_up(3.0 if lab else 0.1, *(lab.module for lab in LABS))
    if lab:
        with st.expander(_("The idea behind this lab"), icon=":material/school:"):
            st.markdown((ASSETS / "lessons" / language() / f"{lab.path}.md").read_text("utf-8"))


@contextmanager
def refusals() -> Iterator[None]:
    """Show a refusal as a sentence in the visitor's language, and anything else without its traceback."""
    try:
        yield
    except InputError as error:
        st.error(say(error.message), icon=":material/error:")
        if isinstance(error, PassingError):
            st.button(_("Try again"), icon=":material/refresh:", on_click=retry)
    except Exception:
        log.exception("A page failed.")
        st.error(
            _("Something went wrong inside SeqLab. The terminal shows the details."), icon=":material/error:"
        )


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
    """A browser has asked for an address. For a lab, a worker can start while the page loads."""
    for lab in LABS:
        if path.strip("/") == lab.path:
            threading.Thread(
                target=lambda module: scheduler().warm(module, workers=1), args=(lab.module,)
            ).start()


def _language_switch() -> None:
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
