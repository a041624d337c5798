"""A student's way through the lessons: each step's prediction, and what its experiment showed."""

import hashlib
from contextlib import suppress

from pydantic import BaseModel, ConfigDict

from engine.messages import C_, InputError
from seqlab.labs.course import BY_PATH, LABS
from seqlab.language import _, language
from seqlab.lessons.files import Lesson, lessons
from seqlab.ui.memory import recall, visitor, writer
from seqlab.ui.sharing.hand_in import Section, Snapshot
from seqlab.views.figure import Fact

# A step's identity → the one under which answers to it were kept while its BLEU ran from 0 to 1.
REWORDED = {"9bccfc8e": "8ccd251c", "20706be2": "9c302583"}

NOTHING = Snapshot(settings=[], headlines=[], verdict="", pictures=[])


class Answer(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    prediction: int | None  # a choice, counted from 0
    facts: dict[str, Fact]
    holds: bool  # the run bore out the step's claim
    snapshot: Snapshot


def answer_to(lesson: Lesson, number: int) -> Answer | None:
    identity = lesson.steps[number].identity
    for key in (_key(lesson, one) for one in (identity, REWORDED.get(identity)) if one):
        if stored := visitor().answers.read(key).get(key):
            answer = Answer.model_validate(stored)
            if isinstance(score := answer.facts.get("standard"), float):
                answer.facts.setdefault("standard_bleu", 100 * score)
            if answer.prediction not in range(len(lesson.steps[number].choices)):
                answer.prediction = None
            return answer
    return None


def keep(lesson: Lesson, number: int, answer: Answer) -> None:
    writer().answers.write({_key(lesson, lesson.steps[number].identity): answer.model_dump()})


def prediction_key(lesson: Lesson, number: int) -> str:
    return f"lesson.prediction.{lesson.name}.{lesson.steps[number].identity}"


def prediction_for(lesson: Lesson, number: int) -> int | None:
    """A choice, counted from 0. It is kept from the click on, whether or not the experiment is run."""
    step = lesson.steps[number]
    chosen = recall(prediction_key(lesson, number), -1, range(len(step.choices)).__contains__)
    return None if chosen < 0 else chosen


def is_right(lesson: Lesson, number: int, answer: Answer) -> bool:
    return answer.holds and answer.prediction == lesson.steps[number].answer - 1


def judgement(lesson: Lesson, number: int, answer: Answer) -> str:
    right = lesson.steps[number].answer - 1
    choices = lesson.wording(number, language()).choices
    if not answer.holds:
        return _(
            "**This run came out differently from most.** The usual answer is: {answer}",
            answer=choices[right],
        )
    if answer.prediction == right:
        return _("**Your prediction was right.**")
    return _("**The answer:** {answer}", answer=choices[right])


def lesson_sections() -> list[Section]:
    """One for each step that has been run or predicted."""
    sections = []
    for lesson in sorted(lessons()[0], key=lambda lesson: LABS.index(BY_PATH[lesson.lab])):
        for number in range(len(lesson.steps)):
            answer, words = answer_to(lesson, number), lesson.wording(number, language())
            prediction = answer.prediction if answer else prediction_for(lesson, number)
            if not answer and prediction is None:
                continue
            chosen = _(C_("prediction", "None")) if prediction is None else words.choices[prediction]
            said = [words.question, _("**My prediction:** {prediction}", prediction=chosen)]
            if answer:
                said.append(judgement(lesson, number, answer))
                with suppress(InputError):  # the lesson now names other numbers
                    said.append(lesson.explained(number, language(), answer.facts))
            else:
                said.append(_("The experiment was not run to its end."))
            title = _("{lesson}, step {number}", lesson=lesson.title(language()), number=number + 1)
            sections.append(Section(title, answer.snapshot if answer else NOTHING, said))
    return sections


def _key(lesson: Lesson, identity: str) -> str:
    name = hashlib.sha256(lesson.name.encode(errors="replace")).hexdigest()[:8]
    return f"{lesson.lab}.{name}.{identity}"
