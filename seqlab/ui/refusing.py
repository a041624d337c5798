"""Showing what went wrong."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from engine.messages import InputError, TransientError
from seqlab.language import _, say
from seqlab.workers import retry, scheduler
lazy from engine.runs.scheduler import Stopped

log = logging.getLogger(__name__)


@contextmanager
def refusals(on_refusal: Callable[[str], None] = lambda sentence: None) -> Iterator[None]:
    """Show a refusal as a sentence in the visitor's language, and anything else without its traceback."""

    def refuse(sentence: str) -> None:
        on_refusal(sentence)
        st.error(sentence, icon=":material/error:")

    try:
        yield
    except InputError as error:
        refuse(say(error.message))
        if isinstance(error, Stopped):
            _wait_until_allowed(error.folder)
        if isinstance(error, TransientError):
            st.button(_("Try again"), icon=":material/refresh:", on_click=retry)
    except Exception:
        log.exception("A page failed.")
        refuse(_("Something went wrong inside SeqLab. The terminal shows the details."))


@st.fragment(run_every=2)
def _wait_until_allowed(run_folder: Path) -> None:
    if not scheduler().is_stopped(run_folder):
        st.rerun()
