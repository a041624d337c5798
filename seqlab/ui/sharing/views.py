"""Taking the view on screen, and putting another in its place. The visitor's own is kept, to go back to."""

from typing import Any

import streamlit as st

from engine.messages import InputError, one_line
from seqlab.labs.course import BY_PATH, Lab
from seqlab.language import _, verbatim
from seqlab.ui.memory import choices, edition, opened, store
from seqlab.ui.presenter import present
from seqlab.ui.screen import open_lab, scene
lazy from seqlab.ui.sharing import links
lazy from seqlab.ui.sharing.links import View  # most visits share nothing

REMEMBERED = 5  # states that the visitor has worked on, in each lab


def current() -> View:
    shown = scene()
    step = shown.frame.step if shown.frame else None
    values = {key: list(value) if isinstance(value, tuple) else value for key, value in shown.values.items()}
    return View(lab=shown.lab.path, values=values, specs=shown.specs, step=step, files=shown.files)


def enter(view: View, origin: str, *, recording: str = "") -> None:
    """`origin` is "link", "lesson" or "file". A `recording` is the hash of an uploaded run."""
    lab = BY_PATH[view.lab]
    before = choices().get(f"opened.{lab.path}", {"touched": True})
    earlier = [*before.get("earlier", []), *([_values(lab)] if before.get("touched", False) else [])][
        -REMEMBERED:
    ]
    asked = view.model_dump(include={"specs", "step", "files", "locks"})
    details = {
        "origin": origin,
        "earlier": earlier,
        "keys": [*view.values, *view.specs],
        "recording": recording,
    }
    _replace(lab, view.values, asked | details)
    if origin != "lesson":  # an open lesson would blur the view until its question is answered
        store({"lesson.open": None})
    present(view.present)


def follow_link(lab: Lab | None) -> None:
    """If the address holds a view. It is then dropped from the address, so a reload keeps later changes."""
    if "view" in st.query_params:
        version, packed = st.query_params.get("v", ""), st.query_params["view"]
        st.query_params.clear()
        view = links.read(version, packed)
        if not lab or view.lab != lab.path:
            raise InputError("This link belongs to the lab {lab}. Copy it again, unchanged.", lab=view.lab)
        enter(view, "link")


def say_origin() -> None:
    """In the sidebar: where these settings came from, and the way back."""
    if (details := opened()) and (lab := open_lab()):
        origins = {
            "link": _("Opened from a link."),
            "lesson": _("Set up by the lesson."),
            "file": _("Opened from a run file."),
            "own": _("You had other settings before these."),
        }
        with st.sidebar.container(gap=None):
            st.caption(
                f"{origins[details['origin']]} "
                + (_("Some controls are locked.") if details["locks"] else "")
            )
            st.button(
                _("Back to my own settings"),
                icon=":material/undo:",
                type="tertiary",
                on_click=_go_back,
                args=(lab, details["earlier"]),
            )


def say_refused() -> None:
    if (keys := scene().rejected_among(opened().get("keys", []))) and opened()["origin"] != "lesson":
        st.warning(
            _(
                "These values are not allowed, so their defaults are used: {keys}.",
                keys=", ".join(verbatim(one_line(key, 60)) for key in keys[:6]),
            ),
            icon=":material/link_off:",
        )


def _go_back(lab: Lab, earlier: list[dict[str, Any]]) -> None:
    *older, last = earlier or [{}]
    _replace(lab, last, {"origin": "own", "earlier": older, "locks": [], "touched": True} if older else None)


def _values(lab: Lab) -> dict[str, Any]:
    return {key: value for key, value in choices().items() if lab.owns(key)}


def _replace(lab: Lab, values: dict[str, Any], details: dict[str, Any] | None) -> None:
    store(dict.fromkeys(_values(lab)) | values | {f"opened.{lab.path}": details})
    st.session_state.edition = edition() + 1
