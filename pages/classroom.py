"""The teacher's page: how to join, the load on this computer, and the runs in training."""

from contextlib import suppress

import psutil
import streamlit as st

from engine.data.catalogue import CATALOGUE
from engine.runs.housekeeping import delete_work, of_unknown_role, students
from engine.runs.scheduler import Activity
from engine.runs.topics import find_topic
from seqlab.labs.choices import spelled
from seqlab.labs.course import BY_PATH
from seqlab.language import _
from seqlab.room import room
from seqlab.ui.classroom.privacy import allowed_in_the_clear
from seqlab.ui.figures import show_headlines
from seqlab.ui.serving.pace import mark_polling
from seqlab.ui.serving.presence import tabs
from seqlab.ui.sharing.qr import show_qr
from seqlab.views.charts.markup import passage
from seqlab.workers import scheduler

SHOWN = 40


def main() -> None:
    held = room()
    assert held
    left, right = st.columns([2, 1], vertical_alignment="center")
    with left:
        st.subheader(_("Open this address"), anchor=False)
        st.html(passage(held.url, size=2.6).html)
        st.subheader(_("and type this code"), anchor=False)
        st.html(passage(held.spaced_code, size=4).html)
    with right:
        show_qr(held.join_link)
    if not held.url.startswith("https:"):
        offer_to_allow_files()
    watch()
    offer_to_clear()
    mark_polling()


def offer_to_allow_files() -> None:
    is_allowed = allowed_in_the_clear.is_set()
    st.toggle(
        _("Let students send files and names"),
        is_allowed,
        key=f"allow.{is_allowed}",
        on_change=allowed_in_the_clear.clear if is_allowed else allowed_in_the_clear.set,
    )
    st.caption(_("This class has no HTTPS, so others on the network could read what students send."))


def offer_to_clear() -> None:
    with st.popover(_("Clear the class"), icon=":material/delete_sweep:"):
        st.markdown(
            _("Delete every student's answers, notes and uploads? Yours stay. This cannot be undone.")
        )
        chosen, earlier = students(), of_unknown_role()
        label = _(
            "Also delete the work of those who have only used an earlier SeqLab ({count:,}). Some of it may "
            "be your own, from another browser.",
            count=len(earlier),
        )
        if earlier and st.checkbox(label):
            chosen += earlier
        if st.button(_("Yes, clear it"), type="primary"):
            delete_work(chosen)
            st.success(_("Done. Students whose work was deleted: {count:,}.", count=len(chosen)))


@st.fragment(run_every=2)
def watch() -> None:
    load, activities, memory = scheduler().load, scheduler().activities(), 0
    for process in [psutil.Process(), *psutil.Process().children()]:
        with suppress(psutil.Error):
            memory += process.memory_info().rss
    workers = _("{local} workers here, {remote} on a cluster", local=load.workers, remote=load.remote)
    show_headlines(
        [
            (_("Visitors"), f"{len(tabs):,}", _("Open tabs: {count:,}", count=tabs.total())),
            (_("Runs in training"), f"{sum(not one.is_stopped for one in activities):,}", workers),
            (_("Processor"), f"{psutil.cpu_percent(0.1):.0f}%", _("{count} cores", count=psutil.cpu_count())),
            (
                _("Memory"),
                f"{memory / 1e9:.1f} GB",
                _("{size:.1f} GB more is free", size=psutil.virtual_memory().available / 1e9),
            ),
        ]
    )
    for activity in sorted(activities, key=lambda one: (not one.is_stopped, one.run.folder))[:SHOWN]:
        show(activity)
    if len(activities) > SHOWN:
        st.caption(_("And {count} more.", count=len(activities) - SHOWN))
    if not activities:
        st.caption(_("Nothing is training now."))


def show(activity: Activity) -> None:
    """An upload is not named: it is its owner's alone."""
    run, spec = activity.run, activity.run.spec
    data = _("a student's own data") if run.source.owner else _(CATALOGUE[run.source.id].title)
    model = [spelled(spec, "model", value) for field, value in spec if field == "model"]
    name, progress, button = st.columns([5, 4, 2], vertical_alignment="center")
    topic = _(BY_PATH[find_topic(spec.task).lab].section)
    name.text(" · ".join([topic, *model, spelled(spec, "preset", spec.preset), data]))
    told = _(
        "Step {step:,} of {steps:,} · {count} watching",
        step=max(run.step, 0),
        steps=spec.steps,
        count=activity.visitors,
    )
    progress.progress(max(run.step, 0) / spec.steps, told)
    button.button(
        _("Allow again") if activity.is_stopped else _("Stop"),
        key=f"stop.{activity.is_stopped}.{hash(run.folder)}",
        size="small",
        on_click=scheduler().stop,
        args=(run,),
        kwargs={"stopped": not activity.is_stopped},
    )


main()
