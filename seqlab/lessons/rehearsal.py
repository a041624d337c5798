"""Going through the lessons with no browser: to train their runs for a class, and to check their claims."""

import logging
from multiprocessing.pool import ThreadPool

from engine.data.catalogue import CATALOGUE
from engine.messages import InputError
from engine.runs.eviction import mark_prepared
from engine.runs.imports import LIBRARIES, preload
from engine.runs.workers import worker_count
from seqlab.labs.course import BY_PATH, LABS
from seqlab.labs.scene import Scene
from seqlab.labs.unseen import scene_of
from seqlab.lessons.files import Lesson, lessons
from seqlab.workers import running, scheduler

PATIENCE = 1800  # seconds for one step

log = logging.getLogger(__name__)


def rehearse(lesson: Lesson, number: int) -> Scene:
    step = lesson.steps[number]
    scene = scene_of(BY_PATH[lesson.lab], step.setup, step.step)
    if scene.refusal:
        raise InputError(
            "The lesson {name} stops at step {number}: {cause}",
            name=lesson.name,
            number=number + 1,
            cause=scene.refusal,
        )
    lesson.check_setup(number, scene)
    return scene


def prepare(paths: list[str]) -> list[str]:
    """`seqlab prepare`. It goes on past a failure, and gives them all."""
    if unknown := [path for path in paths if path not in BY_PATH]:
        return [f"There is no lab {unknown[0]!r}. The labs are {', '.join(BY_PATH)}."]
    (every, mistakes), wanted = lessons(), paths or [lab.path for lab in LABS]
    failures = [*map(str, mistakes), *([] if paths else _download_all())]
    chosen = [lesson for path in dict.fromkeys(wanted) for lesson in every if lesson.lab == path]
    steps = [(lesson, number) for lesson in chosen for number in range(len(lesson.steps))]
    preload(*LIBRARIES, *(BY_PATH[path].module for path in wanted))
    with ThreadPool(worker_count()) as threads:  # each only waits, and keeps one worker busy
        outcomes = [threads.apply_async(_prepare_step, step) for step in steps]
        for (lesson, number), outcome in zip(steps, outcomes, strict=True):
            try:
                print(outcome.get(PATIENCE), flush=True)
            except InputError as error:
                failures.append(str(error))
            except Exception as error:
                log.exception("A lesson's step failed.")
                failures.append(f"{lesson.name}, step {number + 1}: {error!r}")
    for started in running():
        started.close()
    return failures


def _download_all() -> list[str]:
    failures = []
    for name, entry in CATALOGUE.items():
        if entry.download:
            try:
                entry.download.fetch()
                print(f"{name}: on this computer", flush=True)
            except InputError as error:
                failures.append(f"{name}: {error}")
    return failures


def _prepare_step(lesson: Lesson, number: int) -> str:
    facts = rehearse(lesson, number).facts
    for run in scheduler().runs():
        if run.finished and run.is_on_disk:
            mark_prepared(run.folder, run.spec.task)
    lesson.explained(number, "en", facts)
    doubt = "" if lesson.holds(number, facts) else ", but its claim does not hold"
    return f"{lesson.name}, step {number + 1}: ready{doubt}"
