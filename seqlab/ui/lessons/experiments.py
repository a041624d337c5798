"""Setting up a step's experiment, and reading its result off the scene."""

from engine.messages import Message
from seqlab.ui.lessons.files import Lesson
from seqlab.ui.memory import choices
from seqlab.ui.scene import scene
from seqlab.ui.sharing.links import View
from seqlab.ui.sharing.views import enter, refused

END = 10**9  # a step that no run reaches


def set_up(lesson: Lesson, number: int, *, at_end: bool = False) -> None:
    """Everything that the step does not name goes back to its default. `at_end` skips the playing."""
    step = lesson.steps[number]
    enter(
        View(lab=lesson.lab, values=step.setup, step=END if at_end and step.step is None else step.step),
        "lesson",
    )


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


def check_setup(lesson: Lesson, number: int) -> None:
    """Only the page knows which choices it has, and which values they take."""
    setup = lesson.steps[number].setup
    for key in refused():
        if key in setup or key.rpartition(".")[0] in setup:
            place = (key,) if key in setup else key.rsplit(".", 1)
            raise lesson.file.mistake(
                ("steps", number, "setup", *place), Message("{key} cannot have this value", key=key)
            )
    for key in setup.keys() - scene().values.keys():
        raise lesson.file.mistake(
            ("steps", number, "setup", key), Message("this lab has no choice {key}", key=key)
        )
