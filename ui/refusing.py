"""Showing what went wrong."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from engine.messages import InputError, PassingError
from ui.language import _, say
from ui.scene import scene
from ui.serving.server import retry

log = logging.getLogger(__name__)


@contextmanager
def refusals() -> Iterator[None]:
    """Show a refusal as a sentence in the visitor's language, and anything else without its traceback."""
    try:
        yield
    except InputError as error:
        _refuse(say(error.message))
        if isinstance(error, PassingError):
            st.button(_("Try again"), icon=":material/refresh:", on_click=retry)
    except Exception:
        log.exception("A page failed.")
        _refuse(_("Something went wrong inside SeqLab. The terminal shows the details."))


def _refuse(sentence: str) -> None:
    scene().refusal = sentence
    st.error(sentence, icon=":material/error:")
