"""A lab drawn by Streamlit itself, with no browser."""

import time

from streamlit.testing.v1 import AppTest

PATIENCE = 600  # seconds


def settled(lab, start, then=lambda: None):
    """The scene after `start`, once nothing moves. `then` runs after each drawing."""
    app = AppTest.from_function(page, default_timeout=PATIENCE, args=(lab, start, then))
    deadline = time.monotonic() + PATIENCE
    while not app.run().exception and app.session_state.scene.is_moving and time.monotonic() < deadline:
        time.sleep(0.3)
    assert not app.exception
    return app.session_state.scene


def page(lab, start, then):
    """Streamlit runs this function's text as a script, so it has its own imports."""
    import streamlit as st

    from seqlab.ui.painter import paint

    st.session_state.lab = lab
    if "has_started" not in st.session_state:
        st.session_state.has_started = True
        start()
    paint(lab)
    then()
