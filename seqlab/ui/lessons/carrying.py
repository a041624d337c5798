"""A student's answers, predictions and notes as one file, to take to another browser or computer."""

import json
from typing import Any

import streamlit as st
from pydantic import BaseModel, ValidationError

from engine.messages import InputError
from engine.runs.visitors import Visitor
from seqlab.language import _
from seqlab.ui.lessons.answers import Answer
from seqlab.ui.lessons.notes import NOTES, joined
from seqlab.ui.memory import WORK, visitor, writer
from seqlab.ui.widgets import is_withheld

FORMAT = 1
MOST_MEGABYTES = 10
MOST_ENTRIES = 2000


class Work(BaseModel):
    seqlab_work: int  # the format
    choices: dict[str, str | int]
    answers: dict[str, Answer]


def carry() -> None:
    own = visitor()
    st.markdown(
        _("This file holds your answers, predictions, name and notes. It does not hold your uploads.")
    )
    st.download_button(
        _("Download my work"),
        lambda: packed(own),
        "seqlab-work.json",
        "application/json",
        icon=":material/download:",
        on_click="ignore",
    )
    if is_withheld():
        return
    label = _("Add the work from such a file")
    if file := st.file_uploader(label, key="work-file", max_upload_size=MOST_MEGABYTES):
        count = add(writer(), file.getvalue())
        st.success(_("The file's work is here now. Lesson steps in it: {count:,}.", count=count))


def packed(own: Visitor) -> bytes:
    choices = {key: value for prefix in WORK for key, value in own.choices.read(prefix).items()}
    return json.dumps({"seqlab_work": FORMAT, "choices": choices, "answers": own.answers.read()}).encode()


def add(own: Visitor, content: bytes) -> int:
    """Nothing that is here already is lost: it keeps its answers, and other notes are put after its own."""
    work, choices, answers = _read(content), own.choices.read(), own.answers.read()
    new: dict[str, Any] = {
        key: value
        for key, value in work.choices.items()
        if key.startswith(WORK) and choices.get(key, "") == ""
    }
    new[NOTES] = joined(*(str(notes.get(NOTES, "")) for notes in (choices, work.choices)))
    own.choices.write(new)
    own.answers.write({key: one.model_dump() for key, one in work.answers.items() if key not in answers})
    return len(work.answers)


def _read(content: bytes) -> Work:
    try:
        found = json.loads(content)
        if found["seqlab_work"] > FORMAT:
            raise InputError("This file was saved by a newer SeqLab. Update this one.")
        work = Work.model_validate(found)
    except InputError:
        raise
    except ValueError, ValidationError, KeyError, TypeError, RecursionError:
        raise InputError("This is not a file of SeqLab work, or it is damaged or cut short.") from None
    if len(work.choices) + len(work.answers) > MOST_ENTRIES:
        raise InputError("This is not a file of SeqLab work, or it is damaged or cut short.")
    return work
