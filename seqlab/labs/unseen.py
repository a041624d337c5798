"""A lab with no browser and no Streamlit: what its page would show, once nothing moved on it."""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future

from engine.messages import InputError
from engine.runs.playback import Playback
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run
from seqlab.labs.course import Lab
from seqlab.labs.elements import Box, Card, Draft, Element, Fold, Guard, Part, Refusal, elements_of
from seqlab.labs.inputs import Stored, Tabs
from seqlab.labs.playing import Play
from seqlab.labs.scene import Scene
from seqlab.labs.verdicts import consult
from seqlab.labs.visit import Visit
from seqlab.language import say


class PatientVisit(Visit):
    """It waits for every run and job, so that its page is whole the first time."""

    def request(self, spec: Spec, source: Source, until: int) -> Callable[[], Run]:
        asking = super().request(spec, source, until)
        self.wait_for(lambda: (run := asking()).finished or any(one.step >= until for one in run.points))
        return asking

    def job[T](self, function: Callable[..., T], *args: Hashable) -> Callable[[], Future[T]]:
        asking = super().job(function, *args)
        self.wait_for(lambda: asking().done())
        return asking


def scene_of(lab: Lab, stored: Stored, step: int | None = None) -> Scene:
    """For these choices, at the checkpoint that is nearest to `step`, or at the end of the training."""
    visit = PatientVisit(lab, stored)
    return Scene(lab, stored, tuple(_walk(Guard(lab.page(visit)), visit, step)))


def _walk(part: Part, visit: Visit, step: int | None) -> Iterator[Element]:
    for element in elements_of(part):
        yield element
        try:
            yield from _walk(_inside(element, visit, step), visit, step)
        except InputError as error:
            if not isinstance(element, Guard):
                raise
            yield Refusal(say(error.message))


def _inside(element: Element, visit: Visit, step: int | None) -> Part:
    match element:
        case Draft() | Fold(style={"key": _}):
            return None
        case Card():
            return element.beside_title, element.parts
        case Box():
            return element.parts
        case Tabs():
            return element.parts[visit[element]]
        case Play(current=spec):
            playback, run = Playback(), visit.request(spec, element.source, 0)()
            playback.seek(run.nearest(spec.steps if step is None else step))
            run = visit.request(spec, element.source, playback.target(spec.positions()))()
            playback.tick(run)
            stage = element.stage(playback)
            return element.frame(stage, consult(run, stage))
    return None
