"""The lesson above a lab. Its question is drawn before the lab, and its explanation after."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlab.labs.course import Lab
from seqlab.labs.inputs import Pick
from seqlab.language import _, language, say
from seqlab.lessons.files import Lesson, lessons
from seqlab.ui.lessons import experiments
from seqlab.ui.lessons.answers import (
    Answer,
    answer_to,
    is_right,
    judgement,
    keep,
    prediction_for,
    prediction_key,
)
from seqlab.ui.memory import recall, remember
from seqlab.ui.navigation import link_to_next
from seqlab.ui.screen import is_presenting, scene
from seqlab.ui.sharing.snapshots import snapshot
from seqlab.ui.widgets import ask, bind

# The lab as it stands may already show the answer.
VEIL = "<style>div:has(> .st-key-above) ~ div {filter: blur(11px)}</style>"

RIGHT, WRONG = ":green[:material/check_circle:]", ":orange[:material/lightbulb:]"


@dataclass(frozen=True)
class Panel:
    lesson: Lesson
    number: int
    outcome: DeltaGenerator

    @classmethod
    def ask(cls, lab: Lab) -> Panel | None:
        every, mistakes = lessons()
        for mistake in mistakes:
            st.error(say(mistake.message), icon=":material/edit_note:")
        if not (offered := {lesson.name: lesson for lesson in every if lesson.lab == lab.path}):
            return None
        with st.container(border=True, gap="xsmall", key="lesson-panel"):
            left, right = st.columns(2, gap="medium")
            with left, st.container(gap="xsmall"):
                name = next(iter(offered))
                if len(offered) > 1:
                    titles = {name: lesson.title(language()) for name, lesson in offered.items()}
                    name = ask(Pick(_("Lesson"), f"lesson.of.{lab.path}", titles))
                lesson = offered[name]
                number = recall(f"lesson.step.{name}", 0, lambda number: 0 <= number < len(lesson.steps))
                panel = cls(lesson, number, right.container(gap="xsmall"))
                panel._question(lab)
        return panel

    def explain(self) -> None:
        lesson, number = self.lesson, self.number
        is_running = recall("lesson.running") == self._name
        if is_running and experiments.is_set_up(lesson, number) and experiments.has_result(lesson, number):
            lesson.check_setup(number, scene())
            facts = scene().facts
            lesson.explained(number, language(), facts)  # a mistake in it must show before the answer is kept
            holds = lesson.holds(number, facts)
            keep(
                lesson,
                number,
                Answer(prediction=self._prediction, facts=facts, holds=holds, snapshot=snapshot()),
            )
            remember("lesson.running", None)
            st.rerun()  # the steps above show which are done
        with self.outcome:
            if is_running and experiments.is_set_up(lesson, number):
                st.markdown(f":gray[{_('The experiment is below. Its explanation comes at its end.')}]")
                self._point_to_tab()
            elif answer := answer_to(lesson, number):
                icon = RIGHT if is_right(lesson, number, answer) else WRONG
                st.markdown(f"{icon} {judgement(lesson, number, answer)}")
                st.markdown(lesson.explained(number, language(), answer.facts))
                if formula := lesson.steps[number].formula:
                    st.latex(formula)
                self._point_to_tab()
            else:
                st.markdown(f":gray[{_('Predict first. One click then sets up the experiment.')}]")
                if not is_presenting():
                    st.html(VEIL)

    def _point_to_tab(self) -> None:
        """A tab is seldom in view."""
        if experiments.is_set_up(self.lesson, self.number):
            for key in scene().tabs.keys() & self.lesson.steps[self.number].setup.keys():
                st.caption(_("↓ See the tab **{tab}**, further down.", tab=scene().tabs[key]))

    @property
    def _name(self) -> str:
        return f"{self.lesson.name}.{self.lesson.steps[self.number].identity}"

    @property
    def _prediction(self) -> int | None:
        answer = answer_to(self.lesson, self.number)
        if answer and answer.prediction is not None:  # running it again changes nothing
            return answer.prediction
        return prediction_for(self.lesson, self.number)

    def _mark(self, number: int) -> str:
        """A tick for a right prediction, and a dot for any other step that has been run."""
        if not (answer := answer_to(self.lesson, number)):
            return f"{number + 1}"
        return f"{number + 1} ✓" if is_right(self.lesson, number, answer) else f"{number + 1} •"

    def _question(self, lab: Lab) -> None:
        lesson, number = self.lesson, self.number
        words = lesson.wording(number, language())
        answer = answer_to(lesson, number)
        store = f"lesson.step.{lesson.name}"
        marks = {n: self._mark(n) for n in range(len(lesson.steps))}
        with st.container(horizontal=True, vertical_alignment="center"):
            st.segmented_control(
                _("Lesson step"),
                marks,
                default=number,
                format_func=marks.__getitem__,
                required=True,
                size="small",
                label_visibility="collapsed",
                **bind(f"{store}.{[*marks.values()]}", number, lambda new: remember(store, new)),
            )
            st.caption(lesson.title(language()), width="stretch")
        st.markdown(f"**{words.question}**")
        key, prediction = prediction_key(lesson, number), self._prediction
        is_made = (answer and answer.prediction is not None) or recall("lesson.running") == self._name
        st.radio(
            _("Your prediction"),
            range(len(words.choices)),
            prediction,
            words.choices.__getitem__,
            label_visibility="collapsed",
            disabled=bool(is_made) and prediction is not None,  # a prediction is made beforehand
            **bind(key, prediction, lambda new: remember(key, new)),
        )
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            label = _("Run it again") if answer else _("Run the experiment")
            st.button(
                label,
                type="secondary" if answer else "primary",
                icon=":material/science:",
                size="small",
                disabled=prediction is None and not is_presenting(),
                on_click=self._run,
            )
            if answer and number + 1 < len(lesson.steps):
                st.button(
                    _("Next step"), type="primary", size="small", on_click=remember, args=(store, number + 1)
                )
            elif answer:
                link_to_next(lab)

    def _run(self) -> None:
        experiments.set_up(self.lesson, self.number)
        remember("lesson.running", self._name)
