"""The map of a space of words, and the word that is chosen on it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from engine.embeddings.examples import axis_examples
from engine.embeddings.maps import METHODS, Map, Packed, draw_map, on_axes
from engine.embeddings.space import Ranking, Space
from engine.messages import N_
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.figures import small
from seqlab.ui.memory import remember
from seqlab.ui.serving.pace import is_crowded
from seqlab.ui.widgets import stops, switch, text_box
from seqlab.views import embeddings as views
from seqlab.views.figure import Caption

COLOURINGS = {"cluster": N_("Cluster"), "frequency": N_("Frequency")}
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
        compact: dict[str, Any] = {"label_visibility": "collapsed", "size": "small"}
        method = switch(_("Method"), "vectors.method", METHODS, **compact)
        dimensions = switch(
            _("Dimensions"),
            "vectors.solid",
            {"2": N_("2-D"), "3": N_("3-D")},
            disabled=method == "axes",
            **compact,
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
        small(_("Drawing the map…"))
        return
    marked = [word, *(other for other, _cosine in neighbours)] if neighbours else []
    figure = views.map_figure(space, rows, found, marked=marked, colouring=colouring, ends=ends)
    if method == "umap" and _maps(store, rows).pending:
        figure = replace(figure, said=Caption("UMAP is at work. Its first use can take a minute or two."))
    show(figure, key="projector", with_caption=False, on_pick=lambda picked: remember(store, picked[:100]))
    small(f"{figure.caption} {_('Click a word; then drag, and scroll to zoom.')}")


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
