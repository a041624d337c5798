"""The run bar: play, step, new seed, pin and the training slider.

Streamlit's own widgets do not suit a page that plays. Its slider reports its value with every frame, so a
late report looks like a drag, and a frame can carry a copy of a button's click. This bar speaks only when it
is touched, and names the state that is wanted, so that hearing it twice does no harm.
"""

import math

import streamlit as st

from engine.doctor.verdicts import Verdict
from engine.messages import N_
from engine.runs.playback import Playback
from engine.runs.recording import Recording
from engine.runs.store import Run
from seqlab.labs.choices import Choices
from seqlab.labs.pins import Pins
from seqlab.language import _, say
from seqlab.ui.components import component
from seqlab.ui.memory import apply
from seqlab.ui.screen import is_presenting
from seqlab.ui.serving.drawing import hurry
from seqlab.ui.serving.pace import queue


def run_bar(
    choices: Choices,
    run: Run,
    playback: Playback,
    pins: Pins | None,
    verdict: Verdict | None,
    *,
    behind: bool,
) -> None:
    steps = run.positions
    at_end, seed = playback.at_end(run), run.spec.next_seed

    def on_wish() -> None:
        hurry()
        match st.session_state.get("run_bar", {}).get("wish"):  # it is gone if the visitor has left the lab
            case {"position": int(position)} if position in range(len(steps)):
                playback.seek(position)
            case {"playing": True}:
                playback.play(run)
            case {"playing": False}:
                playback.seek(playback.position)
            case {"pinned": bool(wanted)} if pins:
                apply(pins.setting(run.spec, pinned=wanted))
            case {"seed": wanted} if wanted == seed:
                apply(choices.setting(seed=seed))
                st.rerun()

    if playback.playing:
        label, icon = _("Pause"), "pause"
    else:
        label, icon = (_("Replay"), "replay") if at_end else (_("Play"), "play_arrow")
    buttons: dict[str, dict[str, object]] = {
        "play": {"label": label, "icon": icon, "wish": {"playing": not playback.playing}},
        "forward": {"label": _("Step"), "icon": "skip_next", "disabled": at_end},
        "reseed": {
            "label": _("New seed"),
            "icon": "casino",
            "wish": {"seed": seed},
            "disabled": choices.is_locked("seed"),
        },
    }
    if pins:
        pinned = run.spec in pins.specs
        buttons["pin"] = {
            "label": _("Unpin") if pinned else _("Pin"),
            "icon": "keep_off" if pinned else "keep",
            "help": _("Keep this run on the charts, then change a setting to compare. Three can be pinned."),
            "disabled": not pinned and pins.full,
            "wish": {"pinned": not pinned},
        }
    data = {
        "buttons": buttons,
        "name": _("Training step"),
        "labels": [_("Step {step:,} of {steps:,}", step=step, steps=steps[-1]) for step in steps],
        "position": playback.position,
        "trained": len(run.points) - 1,  # shaded like the loaded part of a video
        "status": status(run, playback, behind),
        "health": _health(verdict) if verdict and not verdict.is_fault else None,
        "keys": is_presenting(),
    }
    component("run_bar", key="run_bar", data=data, on_wish_change=on_wish)


def _health(verdict: Verdict) -> dict[str, object]:
    """A run with no fault needs no banner. It names its strongest rival, and the figures are a hover away."""
    assert verdict.rival
    leads = verdict.name == "healthy"
    label = N_("Healthy: it beats {rival}") if leads else N_("It has learned, but does not beat {rival}")
    return {"label": _(label, rival=say(verdict.rival)), "why": say(verdict.evidence), "leads": leads}


def status(run: Run, playback: Playback, behind: bool) -> str:
    if not run.finished and (behind or playback.playing) and (turns := queue()):
        return turns
    if behind:
        return _("Training up to this point…")
    if playback.playing:
        seconds = math.ceil(playback.seconds_left(run))
        if playback.recording:
            return _("Replaying · {seconds} s left", seconds=seconds)
        if run.finished:  # it trained faster than anyone can watch
            return _("Slow motion · {seconds} s left", seconds=seconds)
        return _("Training · {seconds} s left", seconds=seconds)
    if not playback.at_end(run):
        return _("Paused")
    if isinstance(run, Recording):
        return _("From a file")
    if run.failure:
        return _("Diverged")
    return (
        _("A recording")
        if playback.recording
        else _("Trained in {seconds:.2g} s", seconds=run.points[-1].seconds)
    )
