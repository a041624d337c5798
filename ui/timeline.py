"""The training slider. It moves by itself and under the hand at once, which Streamlit's slider cannot.

That one reports its value with every poll, so a late report looks like a drag. This one speaks only
when it is touched.
"""

from collections.abc import Callable, Sequence

import streamlit as st

from ui.language import ASSETS, _

SOURCES = {
    kind: (ASSETS / "components" / f"timeline.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
}


def timeline(
    steps: Sequence[int], position: int, trained: int, status: str, seek: Callable[[int], None]
) -> None:
    """Positions up to `trained` have a checkpoint, and are shaded like the loaded part of a video."""

    def on_seek() -> None:
        sought = st.session_state.timeline.get("seek")
        if isinstance(sought, dict) and sought.get("position") in range(len(steps)):
            seek(int(sought["position"]))

    labels = [_("Step {step:,} of {steps:,}", step=step, steps=steps[-1]) for step in steps]
    data = {
        "name": _("Training step"),
        "labels": labels,
        "position": position,
        "trained": trained,
        "status": status,
    }
    slider = st.components.v2.component(
        "timeline", html=SOURCES["html"], css=SOURCES["css"], js=SOURCES["js"]
    )
    slider(key="timeline", data=data, on_seek_change=on_seek, width="stretch")
