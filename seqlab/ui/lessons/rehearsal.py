"""Walking through the lessons with no browser: to train their runs for a class, and check their claims."""

import logging
import time
from collections.abc import Callable
from functools import partial

from streamlit.testing.v1 import AppTest

from engine.data.catalogue import CATALOGUE
from engine.messages import InputError
from engine.runs.eviction import mark_prepared
from seqlab.ui.labs import BY_PATH, LABS, Lab
from seqlab.ui.lessons.experiments import check_setup, set_up
from seqlab.ui.lessons.files import Lesson, lessons
from seqlab.ui.scene import Scene
from seqlab.ui.serving.server import running, scheduler

PATIENCE = 1800  # seconds for one step


def settled(lab: Lab, start: Callable[[], None], check: Callable[[], None] = lambda: None) -> Scene:
    """The lab's real page, after `start`, once nothing moves on it. `check` may refuse the result."""
    app = AppTest.from_function(_page, default_timeout=PATIENCE, args=(lab, start, check))
    deadline = time.monotonic() + PATIENCE
    while not app.run().exception and app.session_state.scene.is_moving and time.monotonic() < deadline:
        time.sleep(0.3)
    if app.exception:
        raise RuntimeError(app.exception[0].message)
    if "mistake" in app.session_state:
        raise app.session_state.mistake
    return app.session_state.scene


def rehearse(lesson: Lesson, number: int) -> Scene:
    start, check = partial(set_up, lesson, number, at_end=True), partial(check_setup, lesson, number)
    scene = settled(BY_PATH[lesson.lab], start, check)
    if refusal := scene.refusal:
        raise InputError(
            "The lesson {name} stops at step {number}: {cause}",
            name=lesson.name,
            number=number + 1,
            cause=refusal,
        )
    return scene


def prepare(paths: list[str]) -> list[str]:
    """`seqlab prepare`. It goes on past a failure, and gives them all."""
    if unknown := [path for path in paths if path not in BY_PATH]:
        return [f"There is no lab {unknown[0]!r}. The labs are {', '.join(BY_PATH)}."]
    logging.getLogger("streamlit").setLevel(logging.ERROR)
    (every, mistakes), wanted = lessons(), paths or [lab.path for lab in LABS]
    failures = list(map(str, mistakes))
    for name, entry in CATALOGUE.items():
        if entry.download and not paths:
            try:
                entry.download.fetch()
                print(f"{name}: on this computer", flush=True)
            except InputError as error:
                failures.append(f"{name}: {error}")
    for lesson in sorted((one for one in every if one.lab in wanted), key=lambda one: wanted.index(one.lab)):
        for number in range(len(lesson.steps)):
            try:
                facts = rehearse(lesson, number).facts
                _keep_runs()
                lesson.explained(number, "en", facts)
                doubt = "" if lesson.holds(number, facts) else ", but its claim does not hold"
                print(f"{lesson.name}, step {number + 1}: ready{doubt}", flush=True)
            except InputError as error:
                failures.append(str(error))
    for started in running():
        started.close()
    return failures


def _keep_runs() -> None:
    for run in scheduler().runs():
        if run.finished and run.is_on_disk:
            mark_prepared(run.folder, run.spec.task)


def _page(lab: Lab, start: Callable[[], None], check: Callable[[], None]) -> None:
    """Streamlit runs this function's text as a script, so it has its own imports."""
    import runpy

    import streamlit as st

    from engine.messages import InputError
    from seqlab.language import ASSETS
    from seqlab.ui.refusing import refusals
    from seqlab.ui.scene import new_scene, scene

    new_scene(lab)
    if "has_started" not in st.session_state:
        st.session_state.has_started = True
        start()
    with refusals():
        runpy.run_path(str(ASSETS.parent / lab.file))
    try:
        if not (scene().is_moving or scene().refusal):
            check()
    except InputError as error:
        st.session_state.mistake = error
