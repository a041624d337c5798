"""A student's way through the lessons: each step's prediction, and what its experiment showed."""

import hashlib
from contextlib import suppress
from pathlib import Path

import streamlit as st
from pydantic import BaseModel, ConfigDict

from engine.files import write_atomically
from engine.messages import C_, InputError
from ui.labs import BY_PATH, LABS
from ui.language import _, language
from ui.lessons.files import Lesson, lessons
from ui.memory import visitor
from ui.scene import Fact
from ui.sharing.hand_in import Section, Snapshot

# A step's identity → the one under which answers to it were kept while its BLEU ran from 0 to 1.
REWORDED = {"9bccfc8e": "8ccd251c", "20706be2": "9c302583"}


class Answer(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    prediction: int | None  # a choice, counted from 0
    facts: dict[str, Fact]
    holds: bool  # the run bore out the step's claim
    snapshot: Snapshot


def answer_to(lesson: Lesson, number: int) -> Answer | None:
    known, path = st.session_state.setdefault("answers", {}), _path(lesson, number)
    if path not in known:
        with suppress(OSError, ValueError):
            known[path] = _read(path, lesson.steps[number].identity)
    return known.get(path)


def keep(lesson: Lesson, number: int, answer: Answer) -> None:
    st.session_state.setdefault("answers", {})[path := _path(lesson, number)] = answer
    with suppress(OSError):  # it still holds in this tab
        visitor().touch()
        write_atomically(path, answer.model_dump_json().encode())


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


def finished_sections() -> list[Section]:
    sections = []
    for lesson in sorted(lessons()[0], key=lambda lesson: LABS.index(BY_PATH[lesson.lab])):
        for number in range(len(lesson.steps)):
            if answer := answer_to(lesson, number):
                words = lesson.wording(number, language())
                chosen = (
                    _(C_("prediction", "None"))
                    if answer.prediction is None
                    else words.choices[answer.prediction]
                )
                said = [
                    words.question,
                    _("**My prediction:** {prediction}", prediction=chosen),
                    judgement(lesson, number, answer),
                ]
                with suppress(InputError):  # the lesson now names other numbers
                    said.append(lesson.explained(number, language(), answer.facts))
                title = _("{lesson}, step {number}", lesson=lesson.title(language()), number=number + 1)
                sections.append(Section(title, answer.snapshot, said))
    return sections


def _read(path: Path, identity: str) -> Answer:
    if identity in REWORDED and not path.exists():
        path = path.with_name(path.name.replace(identity, REWORDED[identity]))
    answer = Answer.model_validate_json(path.read_bytes())
    if isinstance(score := answer.facts.get("standard"), float):
        answer.facts.setdefault("standard_bleu", 100 * score)
    return answer


def _path(lesson: Lesson, number: int) -> Path:
    name = hashlib.sha256(lesson.name.encode(errors="replace")).hexdigest()[:8]
    return visitor().folder / "answers" / f"{lesson.lab}.{name}.{lesson.steps[number].identity}.json"
