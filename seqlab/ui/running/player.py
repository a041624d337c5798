"""The player, which keeps every view of a run at the visitor's place in it."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.nn.spec import TorchSpec
from engine.runs.playback import FRAME_SECONDS, Playback
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run
from seqlab.language import _
from seqlab.ui.components import component
from seqlab.ui.controls import Choices
from seqlab.ui.memory import edition, opened, recall, reopen, store
from seqlab.ui.presenter import fill, new_slide
from seqlab.ui.refusing import refusals
from seqlab.ui.running.filming import Filming
from seqlab.ui.running.pins import Pins
from seqlab.ui.running.recordings import open_recording, recorded
from seqlab.ui.running.run_bar import run_bar, status
from seqlab.ui.running.stage import Stage, has_passed, positions_of, request
from seqlab.ui.running.verdicts import consult, warn
from seqlab.ui.running.watching import LOOKS, Watch
from seqlab.ui.scene import is_presenting, note, scene
from seqlab.ui.serving.drawing import turn
from seqlab.ui.serving.loading import load_engine
from seqlab.ui.serving.offers import offer, withdraw
from seqlab.ui.serving.pace import has_slow_motion, interval, is_crowded, mark_polling
from seqlab.ui.serving.waiting import wait_for
from seqlab.ui.toolbar import is_tool_open
from seqlab.views.frame import Frame


@dataclass(frozen=True)
class LastFrame:
    """What a tab's next frame needs to know."""

    lab: str = ""
    behind: bool = False
    seconds: float = FRAME_SECONDS  # until the next was due


def play(
    choices: Choices,
    spec: Spec,
    source: Source,
    pins: Pins | None,
    draw: Callable[[Frame, Stage], None],
    *,
    data: object = None,
) -> None:
    """Show the run bar and call `draw`, and again whenever anything has moved."""
    withdraw("watch")
    choices.settle(spec)
    load_engine()  # for the diagnostics, while a worker starts on the run
    open_recording(spec, source)
    playback, positions = _playback(choices.name, spec, source), positions_of(spec)
    doing = (
        _("Starting the training…")
        if isinstance(spec, TorchSpec)
        else _("Starting. The first run of each size also compiles its loops…")
    )
    wait_for(lambda: request(spec, source, playback.target(positions))().points, doing)
    is_held = is_tool_open()  # so that a link or an export is of the picture behind its dialog
    is_whole_page = True

    @st.fragment
    @turn()
    def live() -> None:
        withdraw("watch")
        began, worked = time.monotonic(), time.thread_time()
        rejected, slide = set(scene().rejected), new_slide()
        last = st.session_state.get("last_frame", LastFrame())
        opening = last.lab != choices.name and not is_held and not is_crowded()
        stage, watch, film = Stage(source, playback, max(len(positions) - 1, 1), opening, data), None, None
        scene().redraw()
        with refusals():
            run = (asking := request(spec, source, playback.target(positions)))()
            stride = round(last.seconds / FRAME_SECONDS) if has_slow_motion() else len(positions)
            playback.tick(run, most=0 if last.behind or is_held else stride)
            _draw_frame(choices, run, pins, stage, slide, draw, was_behind=last.behind)
            scene().is_moving = playback.playing or stage.waiting
            is_paced = playback.playing or stage.behind  # but the answer to a job is shown at once
            seconds = interval(time.thread_time() - worked) if is_paced else FRAME_SECONDS
            st.session_state.last_frame = LastFrame(choices.name, stage.behind, seconds)
            if scene().is_moving and not is_held:
                watch = offer("watch", _watch(asking, stage, began + seconds if is_paced else 0))
            film = _offer_film(run, stage)
        if slide:
            fill(slide)
        with st.container(key="unseen-player"):
            told = {"watch": watch, "film": film, "position": playback.position}
            component("player", key="player", data=told, on_moved_change=lambda: None)
        has_result = recall("lesson.running") and not scene().is_moving
        if not is_whole_page and (has_result or scene().rejected != rejected):
            st.rerun()  # both are shown above the lab

    live()
    is_whole_page = False
    mark_polling()


def _draw_frame(
    choices: Choices,
    run: Run,
    pins: Pins | None,
    stage: Stage,
    slide: DeltaGenerator | None,
    draw: Callable[[Frame, Stage], None],
    *,
    was_behind: bool,
) -> None:
    spec, playback = run.spec, stage.playback
    place = None if playback.playing or playback.at_end(run) else [spec.key(), playback.position]
    store({f"place.{choices.name}": place})
    was_at_end, was_playing = playback.at_end(run), playback.playing
    verdict = consult(run, stage) if was_at_end and run.is_complete else None
    with slide or nullcontext():
        run_bar(choices, run, playback, pins, verdict, behind=was_behind)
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
    if (was_behind and not stage.behind) or (was_at_end, was_playing) != (
        playback.at_end(run),
        playback.playing,
    ):
        stage.expect(lambda: True)  # the run bar is out of date already


def _watch(asking: Callable[[], Run], stage: Stage, due: float) -> Watch:
    playback, checks = stage.playback, [*stage.checks]
    if playback.playing and not stage.behind:
        checks.append(lambda: has_passed(asking(), playback.position))
    return Watch(
        checks, due, lambda: status(asking(), playback, stage.behind), LOOKS // 5 if is_crowded() else LOOKS
    )


def _offer_film(run: Run, stage: Stage) -> str | None:
    """A crowd could not spare the time that it takes."""
    if not stage.are_finished or stage.playback.playing or is_presenting() or is_crowded():
        withdraw("film")
        return None
    shown = stage.main or scene().exhibits
    filming = Filming(shown, stage.playback.position, len(run.points) - 1, stage.intervals)
    about = run.folder, edition(), repr(scene().values), tuple(exhibit.figure.title for exhibit in shown)
    return offer("film", filming, about)


def _playback(lab: str, spec: Spec, source: Source) -> Playback:
    """This tab's place in the run. A new run plays from the start; a stored one opens at its end."""
    wanted = spec.key(), edition(), recorded(spec)
    key, playback = st.session_state.get(f"{lab}.playback", (None, None))
    if key != wanted:
        run = request(spec, source, 0)()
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
