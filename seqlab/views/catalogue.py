"""Every view by its name, and the one cache of the figures that they have made.

A view is a function of a frame and of keyword-only inputs. Its signature is the typed record of those inputs.
"""

import inspect
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any, Concatenate, cast

from cachetools import LRUCache
from pydantic import ConfigDict, NonNegativeInt, TypeAdapter, ValidationError

from engine.messages import InputError
from engine.runs.spec import Spec
from engine.runs.store import Run
from seqlab.language import language
from seqlab.views.charts.markup import Markup
from seqlab.views.charts.svg import Drawing
from seqlab.views.charts.vectors import PointMap
from seqlab.views.figure import Figure
from seqlab.views.frame import Frame

CACHE_BYTES = 100_000_000
OVERHEAD = 20_000  # of a figure, beside its picture: its caption, and the arrays behind its table

_figures: LRUCache[Hashable, Figure] = LRUCache(CACHE_BYTES, lambda figure: min(_size(figure), CACHE_BYTES))
_lock = threading.Lock()


@dataclass(frozen=True)
class View:
    name: str
    draw: Callable[..., Figure]
    applies: Callable[[Any], object]  # to a spec

    @property
    def inputs(self) -> dict[str, Any]:
        """Each one's type, by name."""
        _frame, *parameters = inspect.signature(self.draw).parameters.values()
        return {parameter.name: parameter.annotation for parameter in parameters}

    def checked(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        kinds, accepted = self.inputs, {}
        for name, value in inputs.items():
            if name not in kinds:
                raise InputError(
                    "The view {view} has no input {name}. Its inputs are {known}.",
                    view=self.name,
                    name=name,
                    known=", ".join(kinds) or "–",
                )
            accepted[name] = _checked(name, kinds[name], value)
        return accepted


type Draw[**P] = Callable[Concatenate[Frame, P], Figure]


def view[**P](
    name: str, applies: Callable[[Any], object] = lambda spec: True
) -> Callable[[Draw[P]], Draw[P]]:
    """Name a view. Each of its figures is computed once for all who ask, and so must not be changed."""

    def decorate(draw: Draw[P]) -> Draw[P]:
        @wraps(draw)
        def cached(frame: Frame, /, *args: P.args, **inputs: P.kwargs) -> Figure:
            key = draw, language(), frame.key, _frozen(inputs)
            with _lock:
                figure = _figures.get(key)
            if figure is None:
                figure = draw(frame, *args, **inputs)
                with _lock:
                    _figures[key] = figure
            return replace(figure, rewind=lambda share: cached(frame.at(share), *args, **_at(share, inputs)))

        cast(Any, cached).view = View(name, cached, applies)
        return cached

    return decorate


def views_of(spec: Spec) -> dict[str, View]:
    """A topic's views are in the modules whose names start with that of its package."""
    found = (
        value.view
        for name in _modules_of(spec.package.rpartition(".")[2])
        for value in vars(import_module(f"seqlab.views.{name}")).values()
        if inspect.isfunction(value) and hasattr(value, "view")
    )
    return {one.name: one for one in found if one.applies(spec)}


def _modules_of(topic: str) -> list[str]:
    return sorted(path.stem for path in Path(__file__).parent.glob(f"{topic}*.py"))


def views(run: Run) -> list[str]:
    """The names that `show` takes for this run."""
    if not isinstance(run, Run):
        raise InputError("The first argument must be a run, as seqlab.train gives it.")
    return list(views_of(run.spec))


def show(run: Run, name: str = "learning-curve", /, *, step: int | None = None, **inputs: Any) -> Figure:
    """One view of a run, at the checkpoint that is nearest to `step`, or at its last."""
    if name not in (known := views(run)):
        raise InputError("This run has no view {name}. It has {known}.", name=name, known=", ".join(known))
    offered, step = views_of(run.spec), _checked("step", NonNegativeInt | None, step)
    last = len(run.points) - 1
    frame: Frame = Frame(run, last if step is None else min(run.nearest(step), last))
    figure = offered[name].draw(frame, **offered[name].checked(inputs))
    return replace(figure, named={"step": frame.step, **frame.metrics, **figure.facts})


def check_index(name: str, index: int, count: int) -> None:
    """For an input whose range depends on the run."""
    if not 0 <= index < count:
        raise InputError("The input {name} must be from 0 to {last:,}.", name=name, last=count - 1)


def _checked(name: str, kind: Any, value: object) -> Any:
    try:
        config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
        return TypeAdapter(tuple[kind], config=config).validate_python([value])[0]
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise InputError("The input {name} is refused: {cause}.", name=name, cause=cause) from None


def _at(share: Fraction, value: Any) -> Any:
    """Inputs, with every run among them equally far through its training."""
    match value:
        case Frame():
            return value.at(share)
        case Mapping():
            return {name: _at(share, item) for name, item in value.items()}
        case list():
            return [_at(share, item) for item in value]
    return value


def _frozen(value: object) -> Hashable:
    match value:
        case Frame():
            return value.key
        case Mapping():
            return tuple((name, _frozen(item)) for name, item in value.items())
        case list() | tuple():
            return tuple(map(_frozen, value))
    return value


def _size(figure: Figure) -> int:
    match figure.picture:
        case Drawing(parts=parts):
            return OVERHEAD + 2 * sum(map(len, parts))
        case Markup(html=html):
            return OVERHEAD + 4 * len(html)
        case PointMap(data=data):
            return OVERHEAD + 300 * len(data["words"])
        case {"datasets": datasets}:
            return OVERHEAD + sum(table.nbytes for table in datasets.values())
    return OVERHEAD
