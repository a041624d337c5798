"""Setting up a step's experiment, and reading its result off the scene."""

from seqlab.lessons.files import Lesson
from seqlab.ui.memory import choices
from seqlab.ui.screen import scene
from seqlab.ui.sharing.links import View
from seqlab.ui.sharing.views import enter


def set_up(lesson: Lesson, number: int) -> None:
    """Everything that the step does not name goes back to its default."""
    step = lesson.steps[number]
    enter(View(lab=lesson.lab, values=step.setup, step=step.step), "lesson")


def is_set_up(lesson: Lesson, number: int) -> bool:
    """The student may have changed other things since, such as the seed."""
    for key, wanted in lesson.steps[number].setup.items():
        value = choices().get(key)
        if not (
            wanted.items() <= value.items()
            if isinstance(wanted, dict) and isinstance(value, dict)
            else wanted == value
        ):
            return False
    return True


def has_result(lesson: Lesson, number: int) -> bool:
    shown, step = scene(), lesson.steps[number].step
    if shown.is_moving or shown.refusal:
        return False
    if shown.frame and step is None:
        return shown.frame.run.finished and shown.frame.points == shown.frame.run.points
    return not shown.frame or shown.frame.position == shown.frame.run.nearest(step or 0)
