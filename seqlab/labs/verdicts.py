"""The doctor's verdict beside a run, with a button that applies its remedy."""

from dataclasses import dataclass

from engine.doctor.criteria import background
from engine.doctor.verdicts import VERDICTS, Verdict, examine
from engine.runs.spec import Spec
from engine.runs.store import Run
from engine.runs.topics import find_topic
from seqlab.labs.choices import Choices, described
from seqlab.labs.elements import Columns, Facts, Part, Stack, Text
from seqlab.labs.inputs import Action
from seqlab.labs.stage import Stage
from seqlab.language import _, say


@dataclass(frozen=True)
class Finding(Facts):
    verdict: Verdict

    @property
    def words(self) -> str:
        """As Markdown."""
        verdict = self.verdict
        said = _(
            "**{verdict}.** {evidence}", verdict=_(VERDICTS[verdict.name]), evidence=say(verdict.evidence)
        )
        return f"{said} {say(verdict.advice)}" if verdict.advice else said

    def warning(self, spec: Spec, choices: Choices) -> Part:
        warning = Text(self.words, "warning", icon=":material/stethoscope:")
        remedy = {
            field: value for field, value in self.verdict.remedy.items() if choices.would_change(field, value)
        }
        if not remedy:
            return Stack(warning)
        changes = ", ".join(
            _("{setting}: the default", setting=_(spec.about(field).label))
            if value is None
            else described(spec, field, value)
            for field, value in remedy.items()
        )
        button = Action(
            _("Try the remedy"),
            do=lambda: choices.setting(**remedy),
            help=changes,
            icon=":material/healing:",
            width="stretch",
        )
        return Columns(warning, button, widths=[4, 1], vertical_alignment="center")


def consult(run: Run, stage: Stage) -> Finding | None:
    """At the end of a whole run, once a worker has scored the baselines."""
    if not (stage.playback.at_end(run) and run.is_complete):
        return None
    if not (known := stage.meanwhile(background, run.handle)):
        return None
    verdict, score = examine(run, known), find_topic(run.spec.task).criteria.score
    baselines = {
        f"baseline_{name.replace('-', '_')}": metrics[score]
        for name, metrics in known.baselines.items()
        if score in metrics
    }
    return Finding({"verdict": verdict.name, **baselines}, verdict)
