"""The dialogs that take a view out of the app: as a link, as files, and as a hand-in."""

from datetime import date
from functools import partial
from urllib.parse import urljoin

import streamlit as st
import yaml

from engine.messages import C_
from engine.runs.recording import packed
from seqlab.labs.inputs import Download, TextBox, Toggle
from seqlab.labs.visit import Visit
from seqlab.language import _, language, plainly
from seqlab.room import room
from seqlab.ui.classroom.privacy import must_withhold
from seqlab.ui.lessons.answers import lesson_sections
from seqlab.ui.lessons.notes import notes_box
from seqlab.ui.memory import catch_up, is_teacher, recall
from seqlab.ui.screen import open_lab, scene
from seqlab.ui.sharing import hand_in, links
from seqlab.ui.sharing.notebook import script
from seqlab.ui.sharing.qr import show_qr
from seqlab.ui.sharing.snapshots import snapshot
from seqlab.ui.sharing.views import current
from seqlab.ui.tab import TabVisit
from seqlab.ui.widgets import ask, download, is_withheld
from seqlab.views.figure import Figure
from seqlab.views.files import as_csv, as_png, as_svg


def share() -> None:
    view, shown = current(), scene()
    controls = {key: label for key, (label, _reading) in shown.controls.items()}
    if shown.checkpoint:  # those under Advanced too
        spec, start = shown.checkpoint.frame.spec, shown.checkpoint.key
        controls |= {f"{start}.{name}": _(spec.about(name).label) for name in shown.specs[start]}
    by_label: dict[str, list[str]] = {}
    for key, label in controls.items():
        by_label.setdefault(label, []).append(key)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        locked = st.multiselect(
            _("Lock these controls"), by_label, placeholder=_(C_("locks", "None")), key="share.locks"
        )
        view.locks = [key for label in locked for key in by_label[label]]
        view.present = st.toggle(_("Open in presenter mode"), key="share.present")
        link = links.address(held.url if (held := room()) else urljoin(st.context.url or "", "."), view)
        link += f"&code={held.code}" if held and is_teacher() else ""  # it lets the class in too
        st.code(link, language=None, wrap_lines=True, height=130)
        told = [
            _(
                "The link holds the settings, the place in training and what you typed. It opens in either "
                "language."
            )
        ]
        if view.files:
            told.append(
                _(
                    "It does not hold your files, and will ask for {files}.",
                    files=", ".join(map(plainly, view.files.values())),
                )
            )
        if not held:
            told.append(_("This address works on any computer that runs SeqLab on the same port."))
        st.caption(" ".join(told))
    with right:
        show_qr(link)
    with st.expander(_("For writing a lesson")):
        st.caption(_("This view as a step's setup, and the numbers that its claim and explanation can name."))
        step = {
            "setup": {key: value for key, value in view.values.items() if value not in ("", {}, [])},
            "numbers": shown.facts,
        }
        st.code(yaml.safe_dump(step, allow_unicode=True, sort_keys=False), language="yaml")


def export() -> None:
    shown = scene()
    visit = TabVisit()
    for number, figure in enumerate((one.figure for one in shown.pictures), 1):
        name, buttons = st.columns([4, 3], vertical_alignment="center")
        name.text(figure.title)
        with buttons, st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
            for kind in ("svg", "png", "csv"):
                content = partial(_figure_file, visit, figure, kind)
                download(Download(kind.upper(), f"{shown.lab.path}-{number}.{kind}", content))
    st.caption(_("These are the charts on screen now. Open a tab to export its charts too."))
    if shown.frame:
        run = shown.frame.run
        st.subheader(_("This run"), anchor=False)
        with st.container(horizontal=True, gap="xsmall"):
            saved = partial(packed, run, current().model_dump())
            download(Download(_("Save the run"), f"{shown.lab.path}.seqlab", saved))
            download(Download(_("Continue in a notebook"), "seqlab_run.py", lambda: script(run)))
        st.caption(
            _(
                "The run file has the settings, scores and checkpoints so far, and not the data. The script "
                "trains the run again."
            )
        )
        st.code(script(run), height=190)


def write_hand_in() -> None:
    """In two steps: a download starts at the click, before a text box that is still in use has reported."""
    catch_up()
    lab, sections = open_lab(), lesson_sections()
    if not st.session_state.get("hand-in.make"):
        if not is_withheld():
            ask(TextBox(_("Your name"), "student.name", "", max_chars=100))
        notes_box()
        st.caption(
            _(
                "It holds your predictions and results. Lesson steps so far: {count}.",
                count=len(sections),
            )
        )
        if lab:
            ask(Toggle(_("Add the view on screen"), "student.view", True))
        st.button(_("Make the file"), key="hand-in.make", type="primary")
        return
    if lab and recall("student.view", True):
        sections.append(hand_in.Section(_("{lab}: my own experiment", lab=_(lab.title)), snapshot()))
    name, notes = (recall(f"student.{key}", "", bool) for key in ("name", "notes"))
    name = "" if must_withhold() else name
    about = [(_("Your name"), name), (_("Date"), date.today().isoformat()), (_("What you found"), notes)]
    st.text("\n".join([name, *(section.title for section in sections)]))
    written = partial(
        hand_in.page,
        _("SeqLab hand-in"),
        about,
        sections,
        _("Settings"),
        language(),
        partial(TabVisit().run_job, "", as_svg),
    )
    download(Download(_("Download the hand-in"), "seqlab-hand-in.html", written))


def _figure_file(visit: Visit, figure: Figure, kind: str) -> str | bytes:
    if kind == "csv":
        return as_csv(figure.rows())
    still = figure.still()
    return visit.run_job("", as_svg, still) if kind == "svg" else visit.run_job("", as_png, still)
