"""The polling that keeps every view of a run at the visitor's place in it."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

import streamlit as st

from engine.nn.spec import TorchSpec
from engine.runs.playback import FRAME_SECONDS, Playback
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run
from seqlab.language import _
from seqlab.ui.controls import Choices
from seqlab.ui.memory import edition, opened, recall, reopen, store
from seqlab.ui.presenter import fill, new_slide
from seqlab.ui.refusing import refusals
from seqlab.ui.running.pins import Pins
from seqlab.ui.running.recordings import open_recording, recorded
from seqlab.ui.running.run_bar import run_bar
from seqlab.ui.running.stage import Stage, ask, positions_of
from seqlab.ui.running.verdicts import consult, warn
from seqlab.ui.scene import note, scene
from seqlab.ui.serving.drawing import turn
from seqlab.ui.serving.loading import load_engine
from seqlab.ui.serving.pace import has_slow_motion, interval, mark_polling
from seqlab.ui.serving.waiting import wait_for
from seqlab.ui.toolbar import is_tool_open
from seqlab.views.frame import Frame

IDLE_FRAMES = 3


@dataclass
class Pace:
    """What a tab's last frame found, for its next."""

    lab: str = ""
    waiting: bool = False
    behind: bool = False
    refused: bool = False  # so it stands still, until the page is drawn without a refusal
    place: tuple[str, int] = ("", 0)  # the run's key, and the position in it
    idle: int = 0  # frames in a row at that place

    def follow(self, run: Run, playback: Playback, *, polling: bool) -> None:
        """Once a page is idle it stays so, until another run starts or this one gets well ahead."""
        place, backlog = (run.spec.key(), playback.position), len(run.points) - 1 - playback.position
        if not has_slow_motion():
            self.idle = IDLE_FRAMES if polling and not run.finished else 0
        elif not polling or place[0] != self.place[0] or (playback.playing and backlog > IDLE_FRAMES):
            self.idle = 0
        elif self.idle < IDLE_FRAMES:
            self.idle = self.idle + 1 if place == self.place else 0
        self.place = place

    def seconds(self, *, polls: bool) -> float:
        """A frame that shows nothing new still costs the browser time, which the training could use."""
        return max(interval(polls=polls), FRAME_SECONDS * IDLE_FRAMES if self.idle == IDLE_FRAMES else 0)


def play(
    choices: Choices,
    spec: Spec,
    source: Source,
    pins: Pins | None,
    draw: Callable[[Frame, Stage], None],
    *,
    data: object = None,
) -> None:
    """Show the run bar and call `draw`, again and again for as long as anything moves."""
    choices.settle(spec)
    load_engine()  # for the diagnostics, while a worker starts on the run
    open_recording(spec, source)
    playback, positions = _playback(choices.name, spec, source), positions_of(spec)
    doing = (
        _("Starting the training…")
        if isinstance(spec, TorchSpec)
        else _("Starting. The first run of each size also compiles its loops…")
    )
    wait_for(lambda: ask(spec, source, playback.target(positions)).points, doing)
    pace = st.session_state.setdefault("pace", Pace())
    is_held = is_tool_open()  # so that a link or an export is of the picture behind its dialog
    is_moving = (playback.playing and not pace.refused) or pace.waiting
    polling = not is_held and (is_moving or pace.lab != choices.name)
    pace.follow(ask(spec, source, playback.target(positions)), playback, polling=polling)
    every = pace.seconds(polls=polling)

    @st.fragment(run_every=every if polling else None)
    @turn()
    def live() -> None:
        opening, pace.lab = pace.lab != choices.name and not is_held and every == FRAME_SECONDS, choices.name
        stage, moving, slide = Stage(source, playback, len(positions) - 1, opening, data), False, new_slide()
        scene().redraw()
        with refusals():
            run = ask(spec, source, playback.target(positions))
            stride = round(every / FRAME_SECONDS) if has_slow_motion() else len(positions)
            playback.tick(run, most=0 if pace.behind or is_held else stride)
            pace.follow(run, playback, polling=polling)
            place = None if playback.playing or playback.at_end(run) else [spec.key(), playback.position]
            store({f"place.{choices.name}": place})
            verdict = consult(run, stage) if playback.at_end(run) and run.is_complete else None
            with slide or nullcontext():
                run_bar(choices, run, playback, pins, verdict, behind=pace.behind)
            others, is_ill = pins.others if pins else {}, verdict and verdict.is_fault
            with st.container(gap="xsmall") if others or is_ill else st.empty():
                if pins:
                    pins.show()
                if verdict and is_ill:
                    warn(verdict, spec, choices)
            stage.pinned = {label: frame for label, pin in others.items() if (frame := stage.follow(pin))}
            if frame := stage.follow(spec):
                scene().frame, scene().run_store, point = frame, choices.name, frame.points[-1]
                note(**{name: value for name, value in spec if not isinstance(value, str)})
                note(step=point.step, seconds=point.seconds, **point.metrics)
                draw(frame, stage)
            moving = scene().is_moving = playback.playing or stage.waiting or stage.behind
        if slide:
            fill(slide)
        pace.waiting, pace.behind = moving and (stage.waiting or stage.behind), stage.behind
        pace.refused = playback.playing and not moving
        if not is_held and (
            moving != polling or (moving and not 0.4 < pace.seconds(polls=True) / every < 2.5)
        ):
            st.rerun()  # only a full rerun can start, stop or reset the timer

    live()
    if polling:
        mark_polling()


def _playback(lab: str, spec: Spec, source: Source) -> Playback:
    """This tab's place in the run. A new run plays from the start; a stored one opens at its end."""
    wanted = spec.key(), edition(), recorded(spec)
    key, playback = st.session_state.get(f"{lab}.playback", (None, None))
    if key != wanted:
        run = ask(spec, source, 0)
        playback = Playback(recording=run.finished)
        paused_key, position = recall(f"place.{lab}", [None, 0])
        if (step := opened().get("step")) is not None:
            playback.seek(run.nearest(step))
            reopen(step=None)
        elif paused_key == spec.key() and opened().get("origin") != "lesson":
            playback.seek(position)
        elif playback.recording:
            playback.seek(len(run.points) - 1)
        st.session_state[f"{lab}.playback"] = (wanted, playback)
    return playback
