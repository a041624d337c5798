"""The player, which keeps every view of a run at the visitor's place in it."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.nn.spec import TorchSpec
from engine.runs.playback import FRAME_SECONDS, Playback
from engine.runs.store import Run
from seqlab.labs.playing import Play
from seqlab.labs.scene import Scene
from seqlab.labs.stage import Stage, has_passed, positions_of
from seqlab.labs.verdicts import consult
from seqlab.language import _
from seqlab.ui.components import component
from seqlab.ui.memory import edition, opened, recall, reopen, store
from seqlab.ui.presenter import fill, new_slide
from seqlab.ui.refusing import refusals
from seqlab.ui.running.filming import Filming
from seqlab.ui.running.recordings import open_recording
from seqlab.ui.running.run_bar import run_bar, status
from seqlab.ui.running.watching import Watch
from seqlab.ui.screen import is_presenting, scene
from seqlab.ui.serving.drawing import turn
from seqlab.ui.serving.offers import offer, withdraw
from seqlab.ui.serving.pace import has_slow_motion, interval, is_crowded, mark_polling
from seqlab.ui.toolbar import is_tool_open
lazy from seqlab.ui.painter import Painter


@dataclass(frozen=True)
class LastFrame:
    """What a tab's next frame needs to know."""

    lab: str = ""
    behind: bool = False
    seconds: float = FRAME_SECONDS  # until the next was due


def play(asked: Play, page: Painter) -> None:
    """Show the run bar and the frame under it, and again whenever anything has moved."""
    visit, spec, source = page.visit, asked.current, asked.source
    withdraw("watch")
    visit.load_engine()  # for the diagnostics, while a worker starts on the run
    open_recording(visit, spec, source)
    playback, positions = _playback(asked), positions_of(visit, spec)
    doing = (
        _("Starting the training…")
        if isinstance(spec, TorchSpec)
        else _("Starting. The first run of each size also compiles its loops…")
    )
    visit.wait_for(lambda: visit.request(spec, source, playback.target(positions))().points, doing)
    is_held = is_tool_open()  # so that a link or an export is of the picture behind its dialog
    drawn_for = _around(page)

    @st.fragment
    @turn()
    def live() -> None:
        withdraw("watch")
        if page.has_played and _around(page) != drawn_for:
            st.rerun()
        began, worked = time.monotonic(), time.thread_time()
        painter, slide, watch, film = page.continued(), new_slide(), None, None
        last = st.session_state.get("last_frame", LastFrame())
        opening = last.lab != asked.choices.key and not is_held and not is_crowded()
        stage, before = asked.stage(playback, opening=opening), scene() if page.has_played else None
        with refusals(painter.refuse):
            run = (asking := visit.request(spec, source, playback.target(positions)))()
            stride = round(last.seconds / FRAME_SECONDS) if has_slow_motion() else len(positions)
            playback.tick(run, most=0 if last.behind or is_held else stride)
            _draw_frame(asked, run, stage, painter, slide, was_behind=last.behind)
            is_paced = playback.playing or stage.behind  # but the answer to a job is shown at once
            seconds = interval(time.thread_time() - worked) if is_paced else FRAME_SECONDS
            st.session_state.last_frame = LastFrame(asked.choices.key, stage.behind, seconds)
            if (playback.playing or stage.waiting) and not is_held:
                watch = offer("watch", _watch(asking, stage, began + seconds if is_paced else 0))
            film = _offer_film(run, stage, painter.scene())
        drawn = st.session_state.scene = painter.scene(is_moving=playback.playing or stage.waiting)
        if slide:
            fill(slide)
        with st.container(key="unseen-player"):
            told = {"watch": watch, "film": film, "position": playback.position}
            component("player", key="player", data=told, on_moved_change=lambda: None)
        has_result = recall("lesson.running") and not (drawn.is_moving or drawn.refusal)
        if before and (has_result or drawn.rejected - before.rejected):
            st.rerun()  # both are shown above the lab

    live()
    page.has_played = True
    mark_polling()


def _around(page: Painter) -> object:
    """What the page around the frame shows.

    The browser sends a change to it in one message with any request for a frame that is made in the same
    moment, and Streamlit then draws only the frame.
    """
    course = {
        key: value for key, value in page.visit.stored.items() if key.startswith(("lesson.", "language"))
    }
    return page.scene().values, course, st.session_state.get("files_sent")


def _draw_frame(
    asked: Play, run: Run, stage: Stage, painter: Painter, slide: DeltaGenerator | None, *, was_behind: bool
) -> None:
    playback = stage.playback
    place = None if playback.playing or playback.at_end(run) else [run.spec.key(), playback.position]
    store({f"place.{asked.choices.key}": place})
    on_bar, finding = (playback.at_end(run), playback.playing), consult(run, stage)
    with slide or nullcontext():
        run_bar(
            asked.choices, run, playback, asked.pins, finding.verdict if finding else None, behind=was_behind
        )
    painter.draw(asked.frame(stage, finding))
    if (was_behind and not stage.behind) or on_bar != (playback.at_end(run), playback.playing):
        stage.expect(lambda: True)  # the run bar is out of date already


def _watch(asking: Callable[[], Run], stage: Stage, due: float) -> Watch:
    playback, checks = stage.playback, [*stage.checks]
    if playback.playing and not stage.behind:
        checks.append(lambda: has_passed(asking(), playback.position))
    return Watch(checks, due, lambda: status(asking(), playback, stage.behind), calm=5 if is_crowded() else 1)


def _offer_film(run: Run, stage: Stage, drawn: Scene) -> str | None:
    """A crowd could not spare the time that it takes."""
    if not stage.is_main_final or stage.playback.playing or is_presenting() or is_crowded():
        withdraw("film")
        return None
    filming = Filming(drawn.main, stage.playback.position, len(run.points) - 1, stage.intervals)
    about = run.folder, edition(), repr(drawn.values), tuple(one.figure.title for one in drawn.main)
    return offer("film", filming, about)


def _playback(asked: Play) -> Playback:
    """This tab's place in the run. A new run plays from the start; a stored one opens at its end."""
    visit, lab, spec = asked.choices.visit, asked.choices.key, asked.current
    wanted = spec.key(), edition(), visit.recorded(spec)
    key, playback = st.session_state.get(f"{lab}.playback", (None, None))
    if key != wanted:
        run = visit.request(spec, asked.source, 0)()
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
