"""The map of a space of words, and the word that is chosen on it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any, cast

from engine.embeddings.examples import axis_examples
from engine.embeddings.maps import METHODS, Map, Packed, draw_map, on_axes
from engine.embeddings.space import Space
from engine.messages import N_
from seqlab.labs.elements import Parts, Popover, Row, Shown, Skeleton, small
from seqlab.labs.inputs import Stops, Switch, TextBox
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import embeddings as views
from seqlab.views.figure import Caption, Figure

COLOURINGS = {"cluster": N_("Cluster"), "frequency": N_("Frequency")}
COUNTS = (50, 100, 200, 500, 1000, 2000)
REMEMBERED = 200

Meanwhile = Callable[..., Any]  # runs a function in a worker, and gives None until it is done
Moment = tuple[Hashable, Space]  # a state of a space, with a name for it


@dataclass
class Maps:
    """One tab's maps of the same words. Each starts from the one shown before it, so that words drift.

    In a crowd each starts afresh instead, so that everyone who watches a run shares its maps.
    """

    rows: list[int]
    visit: Visit
    drawn: dict[Hashable, Map] = field(default_factory=dict)  # shared with the thread that films
    shown: Map | None = None
    pending: tuple[Hashable, tuple[Any, ...]] | None = None

    def get(
        self, frame: Hashable, space: Space, method: str, dimensions: int, meanwhile: Meanwhile
    ) -> Map | None:
        """The map that is wanted or, while a worker draws that, the last one. One is drawn at a time."""
        wanted = (frame, method, dimensions)
        while wanted not in self.drawn:
            if not self.pending:
                alike = (
                    self.shown
                    and not self.visit.is_in_a_crowd
                    and self.shown.points.shape[1] == dimensions
                    and (method == "pca" or self.shown.linear is None)
                )
                before = Packed.of(self.shown.points) if self.shown and alike else None
                self.pending = wanted, (method, Packed.of(space.unit[self.rows]), dimensions, before)
            (key, arguments), self.pending = self.pending, None  # a failure must not stay pending
            is_instant = arguments[0] == "pca" and len(self.rows) <= 500
            if not (found := draw_map(*arguments) if is_instant else meanwhile(draw_map, *arguments)):
                self.pending = key, arguments
                return self.shown
            self.shown = self.drawn.setdefault(key, found)  # a film may have drawn it meanwhile
        self.shown = self.drawn[wanted]
        return self.shown


def projector(
    visit: Visit,
    now: Moment,
    word: str,
    store: str,
    meanwhile: Meanwhile,
    rewind: Callable[[Fraction], Moment] | None,
) -> Parts:
    """`word` is marked, with its neighbours. A click remembers another under the key `store`."""
    method, dimensions, colouring, count = yield from _controls(visit)
    boxes = _ends(now[1], store) if method == "axes" else []
    if boxes:
        yield Row(boxes, gap="xsmall")
    rows, ends = now[1].words.notable[:count], tuple(visit[box] for box in boxes)

    def draw(maps: Maps, moment: Moment, meanwhile: Meanwhile) -> Figure | None:
        name, space = moment
        found = on_axes(space, rows, ends) if ends else maps.get(name, space, method, dimensions, meanwhile)
        marked = [word, *(other for other, _cosine in space.neighbours(word))] if word else []
        if found is None:
            return None
        return views.map_figure(space, rows, found, marked=marked, colouring=colouring, ends=ends)

    maps = _maps(visit, store, rows)
    if not (figure := draw(maps, now, meanwhile)):
        yield Skeleton(345), small(_("Drawing the map…"))
        return
    if method == "umap" and maps.pending:
        figure = replace(figure, said=Caption("UMAP is at work. Its first use can take a minute or two."))
    if rewind and method != "umap":
        filmed, wait = replace(maps, pending=None), partial(visit.run_job, "")
        figure = replace(figure, rewind=lambda share: cast(Figure, draw(filmed, rewind(share), wait)))
    yield Shown(figure, key="projector", with_caption=False, on_pick=lambda picked: {store: picked[:100]})
    yield small(f"{figure.caption} {_('Click a word; then drag, and scroll to zoom.')}")


def _controls(visit: Visit) -> Parts[tuple[str, int, str, int]]:
    method = Switch(_("Method"), "vectors.method", METHODS, hides_label=True, is_small=True)
    dimensions = Switch(
        _("Dimensions"),
        "vectors.solid",
        {"2": N_("2-D"), "3": N_("3-D")},
        hides_label=True,
        is_small=True,
        is_disabled=visit[method] == "axes",
    )
    colouring = Switch(_("Colour by"), "vectors.colour", COLOURINGS)
    count = Stops(_("Words shown"), "vectors.count", COUNTS, 500)
    yield Row(method, dimensions, Popover(_("More"), colouring, count, size="small"), gap="xsmall")
    return visit[method], int(visit[dimensions]), visit[colouring], visit[count]


def _maps(visit: Visit, store: str, rows: list[int]) -> Maps:
    name, maps = visit.memory.get("maps", ("", None))
    if name != store or maps.rows != rows:
        visit.memory["maps"] = store, (maps := Maps(rows, visit))
    if len(maps.drawn) > REMEMBERED:
        maps.drawn = {}
    return maps


def _ends(space: Space, store: str) -> list[TextBox]:
    titles = {"west": _("Left"), "east": _("Right"), "south": _("Down"), "north": _("Up")}
    return [
        TextBox(title, f"{store}.{end}", example, max_chars=50, hides_label=True, icon=f":material/{end}:")
        for (end, title), example in zip(titles.items(), axis_examples(space.words), strict=True)
    ]
