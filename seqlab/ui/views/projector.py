"""The map of a space of words, and the word that is chosen on it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from engine.contextual.records import Uses
from engine.data.unsuitable import has_slur
from engine.embeddings.examples import axis_examples
from engine.embeddings.maps import METHODS, Map, Packed, draw_map, on_axes
from engine.embeddings.space import Ranking, Space
from engine.messages import N_, one_line
from seqlab.ui.charts import base
from seqlab.ui.charts.vectors import flat_map
from seqlab.ui.components import SLIDE_HEIGHT, component, put
from seqlab.ui.figures import notice
from seqlab.ui.language import _
from seqlab.ui.memory import remember
from seqlab.ui.scene import Figure
from seqlab.ui.serving.pace import is_crowded
from seqlab.ui.widgets import stops, switch, text_box

COLOURINGS = {"cluster": N_("Cluster"), "frequency": N_("Frequency")}
PALETTES = {
    "cluster": [base.BLUE, base.GREEN, base.PINK, base.TEAL, base.VIOLET, base.OLIVE, base.BROWN, base.GREY],
    "frequency": ["#6A3FD0", "#4A62D8", "#2F85D0", "#22A3B0", "#3DB88A", "#7CC462", "#B5CC48", "#D8CF4A"],
}
COUNTS = (50, 100, 200, 500, 1000, 2000)
REMEMBERED = 60

Meanwhile = Callable[..., Any]  # runs a function in a worker, and gives None until it is done


@dataclass
class Maps:
    """One tab's maps of the same words. Each starts from the one shown before it, so that words drift.

    In a crowd each starts afresh instead, so that everyone who watches a run shares its maps.
    """

    rows: list[int]
    drawn: dict[Hashable, Map] = field(default_factory=dict)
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
                    and not is_crowded()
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
            self.drawn = dict([*self.drawn.items(), (key, found)][-REMEMBERED:])
            self.shown = found
        self.shown = self.drawn[wanted]
        return self.shown


def projector(
    space: Space, frame: Hashable, word: str, neighbours: Ranking, store: str, meanwhile: Meanwhile
) -> None:
    """`frame` names this state of the space. A click remembers a word under the name `store`."""
    with st.container(horizontal=True, gap="xsmall"):
        small: dict[str, Any] = {"label_visibility": "collapsed", "size": "small"}
        method = switch(_("Method"), "vectors.method", METHODS, **small)
        dimensions = switch(
            _("Dimensions"),
            "vectors.solid",
            {"2": N_("2-D"), "3": N_("3-D")},
            disabled=method == "axes",
            **small,
        )
        with st.popover(_("More"), size="small"):
            colouring = switch(_("Colour by"), "vectors.colour", COLOURINGS)
            count = stops(_("Words shown"), "vectors.count", COUNTS, 500)
    rows, ends = space.words.notable[:count], _ends(space, store) if method == "axes" else ()
    found = (
        on_axes(space, rows, ends)
        if ends
        else _maps(store, rows).get(frame, space, method, int(dimensions), meanwhile)
    )
    if not found:
        st.skeleton(height=345)
        notice(_("Drawing the map…"))
        return
    marked = [word, *(other for other, _cosine in neighbours)] if neighbours else []
    _draw(space, rows, found, marked, colouring, ends, store)
    told = [
        _(
            "The map keeps **{share:.0%}** of each word's nearest neighbours among those shown.",
            share=found.kept,
        )
    ]
    if method == "umap" and _maps(store, rows).pending:
        told = [_("UMAP is at work. Its first use can take a minute or two.")]
    if found.variance is not None:
        told.append(_("These directions hold **{share:.0%}** of the variance.", share=found.variance))
    if colouring == "frequency":
        told.append(_("Violet is commonest, and yellow rarest."))
    notice(" ".join([*told, _("Click a word; then drag, and scroll to zoom.")]))


def use_map(found: Map, uses: Uses) -> None:
    """One word's uses. Each point is labelled with its neighbours, and tells its sentence on hover."""
    data = {
        "name": _("The map"),
        "words": [f"{n} {label}" for n, label in enumerate(uses.labels)],
        "labels": uses.labels,
        "tips": ["".join(sentence) for sentence in uses.sentences],
        "points": found.framed(found.points, [], even=True).astype(float).round(3).tolist(),
        "colours": found.clusters.tolist(),
        "palette": PALETTES["cluster"],
        "marked": [],
        "blurred": [n for n, label in enumerate(uses.labels) if has_slur(label)],
        "ends": [],
    }
    _show("uses", data, lambda: None)


def _maps(store: str, rows: list[int]) -> Maps:
    name, maps = st.session_state.get("maps", ("", None))
    if name != store or maps.rows != rows:
        st.session_state.maps = store, (maps := Maps(rows))
    return maps


def _ends(space: Space, store: str) -> tuple[str, ...]:
    titles = (_("Left"), _("Right"), _("Down"), _("Up"))
    with st.container(horizontal=True, gap="xsmall"):
        return tuple(
            text_box(
                title,
                f"{store}.{icon}",
                example,
                max_chars=50,
                label_visibility="collapsed",
                icon=f":material/{icon}:",
            )
            for title, icon, example in zip(
                titles, ("west", "east", "south", "north"), axis_examples(space.words), strict=True
            )
        )


def _draw(
    space: Space,
    rows: list[int],
    found: Map,
    marked: list[str],
    colouring: str,
    ends: tuple[str, ...],
    store: str,
) -> None:
    """Marked words that are not on the map are added to it."""
    words = [space.words.tokens[row] for row in rows]
    marked = [word if (row := space.words.find(word)) is None else space.words.tokens[row] for word in marked]
    added = [word for word in marked if word not in words]
    points = found.framed(space.unit[rows], [space.direction(word) for word in added], even=not ends)
    colours = found.clusters if colouring == "cluster" else np.argsort(np.argsort(rows)) * 8 // len(rows)

    def on_pick() -> None:
        if isinstance(word := st.session_state.projector.get("pick"), str):
            remember(store, word[:100])

    data = {
        "name": _("The map"),
        "words": words + added,
        "points": points.astype(float).round(3).tolist(),
        "colours": colours.tolist(),
        "palette": PALETTES[colouring],
        "accent": base.ORANGE,
        "marked": [(words + added).index(word) for word in marked],
        "blurred": [
            len(words) + n for n, other in enumerate(added) if has_slur(other) and other != marked[0]
        ],
        "ends": [one_line(end, 30) for end in ends],
    }
    _show("projector", data, on_pick)


def _show(key: str, data: dict[str, Any], on_pick: Callable[[], None]) -> None:
    def show(height: int) -> None:
        component("projector", key=key, data=data | {"height": height}, on_pick_change=on_pick)

    colours = [data["palette"][n] for n in data["colours"]]
    still = partial(flat_map, data.get("labels", data["words"]), data["points"], colours, data["marked"])
    if put(Figure(data["name"], still, partial(show, SLIDE_HEIGHT))):
        show(345)
