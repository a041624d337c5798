"""The polling that keeps every view of a run at the visitor's place in it."""

import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from engine.messages import PassingError
from engine.runs.playback import FRAME_SECONDS, Playback
from engine.runs.recording import Recording, check, read_manifest
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Point, Run
from ui.controls import Choices
from ui.drawing import giving_way, turn
from ui.language import _
from ui.memory import edition, opened, recall, reopen, store, visitor
from ui.pace import interval, viewer
from ui.pins import Pins
from ui.presenter import fill, new_slide
from ui.refusing import refusals
from ui.run_bar import run_bar
from ui.scene import note, scene
from ui.server import load, scheduler
from ui.toolbar import is_tool_open
from ui.verdicts import consult, warn
from ui.waiting import computed, job, queue, wait_for
from ui.widgets import Tab, lazy_tabs

T = TypeVar("T")


@dataclass(frozen=True)
class Frame:
    """A run, at one of its positions."""

    run: Run
    position: int

    @property
    def points(self) -> tuple[Point, ...]:
        return self.run.points[: self.position + 1]

    def curve(self, metric: str, clock: str = "step") -> tuple[list[float], list[float]]:
        """A metric so far, against a field of its points."""
        return [getattr(point, clock) for point in self.points], [
            point.metrics[metric] for point in self.points
        ]


@dataclass
class Pace:
    """What a tab's last frame found, for its next."""

    lab: str = ""
    waiting: bool = False
    behind: bool = False


@dataclass
class Stage:
    """What a lab draws from: its run and the pinned ones, all equally far through their training."""

    source: Source
    playback: Playback
    intervals: int  # between the positions of the lab's own run
    opening: bool  # this is the page's first frame
    behind: bool = False  # some run has yet to reach the position asked for
    waiting: bool = False  # something else is on its way
    pinned: dict[str, Frame] = field(default_factory=dict)  # by label

    def follow(self, spec: Spec, *, holds: bool = True) -> Frame | None:
        """`spec`'s run at this stage, or as near as it has got. None until it has a first point.

        If it `holds`, the playback waits for it.
        """
        positions, position = _positions(spec), self._position(spec)
        run = _ask(spec, self.source, positions[-1] if self.playback.playing else positions[position])
        finished, reached = run.finished, len(run.points) - 1
        self.waiting |= (is_late := reached < position and not finished)
        self.behind |= is_late and holds
        return Frame(run, min(position, reached)) if reached >= 0 else None

    def finished(self, spec: Spec, source: Source) -> bool:
        """Whether a run that another one starts from is complete. It is trained until it is."""
        self.waiting |= not (finished := _ask(spec, source, spec.steps).finished)
        return finished

    def alongside(self, *specs: Spec) -> list[Frame] | None:
        """Runs to compare, once all have caught up. While playing, a position or two behind will do."""
        frames = [self.follow(spec) for spec in specs]
        slack = 2 * self.playback.playing
        ready = [frame for frame in frames if frame and self._lag(frame) <= slack]
        return ready if len(ready) == len(specs) else None

    def _lag(self, frame: Frame) -> int:
        return 0 if frame.run.finished else self._position(frame.run.spec) - frame.position

    def _position(self, spec: Spec) -> int:
        return round(self.playback.position * (len(_positions(spec)) - 1) / max(self.intervals, 1))

    def tabs(self, name: str, tabs: Mapping[Tab, Callable[[], None]]) -> None:
        """The further diagnostics. They wait for the second frame, so the main picture comes first."""
        if self.opening:
            self.waiting = True
        else:
            with refusals():
                lazy_tabs(name, tabs)

    def meanwhile(self, function: Callable[..., T], *args: Hashable) -> T | None:
        """`function(*args)` from a worker, or None for now, so that the run need not wait for it."""
        asked = job(function, *args)
        self.waiting |= not (done := asked.done())
        return asked.result() if done else None


def play(
    choices: Choices,
    spec: Spec,
    source: Source,
    pins: Pins | None,
    draw: Callable[[Frame, Stage], None],
    *,
    compiled: bool = False,
) -> None:
    """Show the run bar and call `draw`, again and again for as long as anything moves.

    A `compiled` task runs on numba, and the others on torch.
    """
    choices.settle(spec)
    if not compiled:
        load("torch")  # for the diagnostics, while a worker starts on the run
    _open_recording(spec, source)
    playback, positions = _playback(choices.name, spec, source), _positions(spec)
    doing = (
        _("Starting. The first run of each size also compiles its loops…")
        if compiled
        else _("Starting the training…")
    )
    wait_for(lambda: _ask(spec, source, playback.target(positions)).points, doing)
    pace = st.session_state.setdefault("pace", Pace())
    is_held = is_tool_open()  # so that a link or an export is of the picture behind its dialog
    polling = not is_held and bool(playback.playing or pace.waiting or pace.lab != choices.name)

    every = interval(polls=polling)

    @st.fragment(run_every=every if polling else None)
    @turn()
    def live() -> None:
        opening, pace.lab = pace.lab != choices.name and not is_held and every == FRAME_SECONDS, choices.name
        stage, moving, slide = Stage(source, playback, len(positions) - 1, opening), False, new_slide()
        scene().redraw()
        with refusals():
            run = _ask(spec, source, playback.target(positions))
            playback.tick(run, hold=pace.behind or is_held, most=round(every / FRAME_SECONDS))
            place = None if playback.playing or playback.at_end(run) else [spec.key(), playback.position]
            store({f"place.{choices.name}": place})
            verdict = consult(run, stage) if playback.at_end(run) and run.is_complete else None
            with slide or nullcontext():
                run_bar(choices, run, playback, pins, verdict, behind=pace.behind)
            others, is_ill = pins.others if pins else {}, verdict and verdict.name != "healthy"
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
        if not is_held and (moving != polling or (moving and not 0.3 < interval(polls=True) / every < 2.5)):
            playback.playing &= moving  # a refusal stops it
            st.rerun()  # only a full rerun can start, stop or reset the timer

    live()


def train_first(spec: Spec, source: Source, doing: str) -> None:
    """Wait, with a progress bar, for a run that the lab's own starts from."""
    bar = st.empty()
    while not (run := _ask(spec, source, spec.steps)).finished:
        bar.progress(max(run.step, 0) / spec.steps, f"{doing} {queue()}")
        with giving_way():
            time.sleep(FRAME_SECONDS)
    bar.empty()


def _ask(spec: Spec, source: Source, until: int) -> Run:
    return _recorded(spec) or scheduler().train(spec, source, viewer=viewer(), until=until)


def _positions(spec: Spec) -> tuple[int, ...]:
    return run.positions if (run := _recorded(spec)) else spec.positions()


def _recorded(spec: Spec) -> Run | None:
    run = st.session_state.get("recording")
    return run if run and run.spec == spec else None


def _open_recording(spec: Spec, source: Source) -> None:
    """The run file that this lab was opened from. It is put away as soon as a setting changes."""
    wanted = opened().get("recording")
    path = (
        next((file.path for file in visitor().uploads("run") if file.id == wanted), None) if wanted else None
    )
    run, st.session_state.recording = _recorded(spec), None
    if not path:
        return
    if not (isinstance(run, Recording) and run.path == path):
        if (
            spec.among((manifest := read_manifest(path)).spec) != spec
            or [d.id for d in manifest.data] != source.ids
        ):
            reopen(recording="")
            if not opened().get("touched"):
                raise PassingError(
                    "This run file's settings cannot be used here. Trying again trains a new run."
                )
            return
        run = Recording(spec, source, path)
    computed(_("Checking the run file…"), check, run.handle)
    st.session_state.recording = run


def _playback(lab: str, spec: Spec, source: Source) -> Playback:
    """This tab's place in the run. A new run plays from the start; a stored one opens at its end."""
    wanted = spec.key(), edition(), _recorded(spec)
    key, playback = st.session_state.get(f"{lab}.playback", (None, None))
    if key != wanted:
        run = _ask(spec, source, 0)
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
