"""SeqLab's entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from ui import course
from ui.serving.gate import Gate
from ui.serving.server import lifespan


def main() -> None:
    course.open_page()


# With a pages/ folder, only a callable entry point gets deep links right on a cold server.
app = st.App(main, lifespan=lifespan, middleware=[Middleware(Gate, on_visit=course.expect_visit)])
