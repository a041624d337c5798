"""Drawing a page's elements with Streamlit."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlab.labs.choices import Field, Settled
from seqlab.labs.course import Lab
from seqlab.labs.data import AddFile, DataPicker, InUse
from seqlab.labs.elements import (
    Box,
    Card,
    Columns,
    Draft,
    Element,
    Empty,
    Facts,
    Fold,
    Guard,
    Into,
    Panel,
    Part,
    Popover,
    Refusal,
    Row,
    Shown,
    Sidebar,
    Skeleton,
    Slot,
    Text,
    elements_of,
)
from seqlab.labs.inputs import Button, Control, Download, Downloading, Input, Keep, Proxy, Tabs, Weights
from seqlab.labs.playing import Checkpoint, Play
from seqlab.labs.reading import Role
from seqlab.labs.scene import Scene
from seqlab.labs.visit import Visit
from seqlab.ui import data_picker, widgets
from seqlab.ui.fields import field_widget, settle
from seqlab.ui.figures import show
from seqlab.ui.memory import edition, store
from seqlab.ui.presenter import fill, new_slide
from seqlab.ui.refusing import refusals
from seqlab.ui.tab import TabVisit
from seqlab.ui.weights import edit_weights
lazy from seqlab.ui.downloading import show_download
lazy from seqlab.ui.running.player import play


def paint(lab: Lab) -> None:
    """Draw a lab for this tab, and leave its scene."""
    painter = Painter(visit := TabVisit())
    painter.draw(Guard(partial(lab.page, visit)))
    if not painter.has_played:
        st.session_state.scene = painter.scene()
        if slide := new_slide():
            fill(slide)


class Painter:
    """It draws each element as its page gives it, and keeps them for the scene."""

    def __init__(self, visit: Visit) -> None:
        self.visit, self.elements = visit, list[Element]()
        self.has_played = False  # then the player has left the scene, and filled any slide
        self._slots: dict[Slot, DeltaGenerator] = {}
        self._figures = 0

    def draw(self, part: Part) -> None:
        for element in elements_of(part):
            if isinstance(element, Shown):
                element = self._keyed(element)
            self.elements.append(element)
            if isinstance(element, Box):
                self._draw_box(element)
            else:
                self._draw_leaf(element)

    def continued(self) -> Painter:
        """For one frame of a run, under all that this one has drawn."""
        painter = Painter(self.visit)
        painter.elements = [*self.elements]
        return painter

    def scene(self, *, is_moving: bool = False) -> Scene:
        assert self.visit.lab
        return Scene(self.visit.lab, dict(self.visit.stored), tuple(self.elements), is_moving)

    def refuse(self, sentence: str) -> None:
        self.elements.append(Refusal(sentence))

    def _keyed(self, shown: Shown) -> Shown:
        """A key apart from all else that a tab keeps. A new edition forgets a chart's selection."""
        number, self._figures = self._figures, self._figures + 1
        key = f"{shown.key}.{edition()}" if shown.on_step else f"picture.{shown.key or number}"
        return replace(shown, key=key)

    def _draw_box(self, box: Box) -> None:
        match box:
            case Columns():
                for column, part in zip(st.columns(box.widths, **box.style), box.parts, strict=True):
                    self._fill(column, part)
            case Card():
                card = st.card(box.title, **box.style)
                if box.beside_title:
                    self._fill(card.header_extras, box.beside_title)
                self._fill(card, *box.parts)
            case Fold(style={"key": _}):
                if (fold := st.expander(box.title, on_change="rerun", **box.style)).open:
                    self._fill(fold, *box.parts)
            case Fold():
                self._fill(st.expander(box.title, **box.style), *box.parts)
            case Popover():
                self._fill(st.popover(box.title, **box.style), *box.parts)
            case Panel():
                self._fill(st.container(border=True, gap="xsmall", height="stretch"), *box.parts)
            case Sidebar():
                self._fill(st.sidebar, *box.parts)
            case Into():
                place = self._slots[box.slot]
                self._fill(place.container() if isinstance(box.slot, Empty) else place, *box.parts)
            case Guard():
                with refusals(self.refuse):
                    self.draw(box.parts)
            case Draft():
                kept = len(self.elements)
                self.draw(box.parts)
                del self.elements[kept:]
            case _:
                self._fill(st.container(horizontal=isinstance(box, Row), **box.style), *box.parts)

    def _fill(self, place: DeltaGenerator, *parts: Part) -> None:
        match parts:
            case [Slot() as slot]:
                self._slots[slot] = place
            case _:
                with place:
                    self.draw(parts)

    def _draw_leaf(self, element: Element) -> None:
        match element:
            case Shown():
                show(element)
            case Text():
                write: Any = getattr(st, element.kind)
                write(element.words, **widgets.given(icon=element.icon, width=element.width))
            case Skeleton():
                st.skeleton(height=element.height)
            case Slot():
                self._slots[element] = st.empty() if isinstance(element, Empty) else st.container()
            case Tabs():
                self._fill(widgets.open_tab(element), element.parts[self.visit[element]])
            case DataPicker():
                data_picker.show_picker(element)
            case AddFile():
                data_picker.show_adder(element)
            case Weights():
                edit_weights(element)
            case Control():
                widgets.ask(element)
            case Proxy():
                widgets.ask_for_others(element)
            case Field():
                field_widget(element)
            case Button():
                widgets.button(element)
            case Download():
                widgets.download(element)
            case Downloading():
                show_download(element.download)
            case Keep():
                store(element.values)
            case Play():
                settle(element)
                play(element, self)
            case Settled():
                settle(element)
            case _:
                assert isinstance(element, Input | Facts | Checkpoint | InUse | Role), "only these are unseen"
