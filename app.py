"""SeqLab's entry point: `streamlit run app.py`."""

import sys

if sys.version_info < (3, 15):  # noqa: UP036  (the rest would fail with a syntax error)
    sys.exit("SeqLab needs Python 3.15. The README says how to install it.")

import streamlit as st
from starlette.middleware import Middleware

from seqlab.ui import course
from seqlab.ui.serving import offers
from seqlab.ui.serving.gate import Gate
from seqlab.ui.serving.server import lifespan


def main() -> None:
    course.open_page()


# With a pages/ folder, only a callable entry point gets deep links right on a cold server.
app = st.App(
    main,
    lifespan=lifespan,
    routes=[offers.ROUTE],
    middleware=[Middleware(Gate, on_visit=course.expect_visit)],
)
