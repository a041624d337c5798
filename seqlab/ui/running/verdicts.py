"""The doctor's verdict beside a run, with a button that applies its remedy."""

import streamlit as st

from engine.doctor.criteria import background
from engine.doctor.verdicts import VERDICTS, Verdict, examine
from engine.runs.spec import Spec
from engine.runs.store import Run
from engine.runs.topics import find_topic
from seqlab.language import _, say
from seqlab.ui.controls import Choices
from seqlab.ui.fields import shown
from seqlab.ui.scene import note, scene
lazy from seqlab.ui.running.stage import Stage


def consult(run: Run, stage: Stage) -> Verdict | None:
    """None until a worker has scored the baselines."""
    if not (known := stage.meanwhile(background, run.handle)):
        return None
    verdict, score = examine(run, known), find_topic(run.spec.task).criteria.score
    baselines = {name.replace("-", "_"): metrics for name, metrics in known.baselines.items()}
    note(
        verdict=verdict.name, **{f"baseline_{name}": m[score] for name, m in baselines.items() if score in m}
    )
    advice = f" {say(verdict.advice)}" if verdict.advice else ""
    scene().verdict = (
        _("**{verdict}.** {evidence}", verdict=_(VERDICTS[verdict.name]), evidence=say(verdict.evidence))
        + advice
    )
    return verdict


def warn(verdict: Verdict, spec: Spec, choices: Choices) -> None:
    remedy = {field: value for field, value in verdict.remedy.items() if choices.would_change(field, value)}
    left, right = st.columns([4, 1], vertical_alignment="center") if remedy else (st.container(), None)
    left.warning(scene().verdict, icon=":material/stethoscope:")
    changes = ", ".join(
        _("{setting}: the default", setting=_(spec.about(field).label))
        if value is None
        else shown(spec, field, value)
        for field, value in remedy.items()
    )
    if right and right.button(_("Try the remedy"), help=changes, icon=":material/healing:", width="stretch"):
        for field, value in remedy.items():
            choices.set(field, value)
        st.rerun()
