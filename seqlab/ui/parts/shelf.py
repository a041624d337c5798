"""Choosing a published model, downloading it on a click, and asking the one worker that holds them all."""

from collections.abc import Callable, Hashable, Iterable

import streamlit as st

from engine.contextual.published import fetching
from engine.contextual.published.shelf import Published, shelf
from engine.messages import one_line
from seqlab.language import _, plainly, say
from seqlab.ui.memory import is_student, remember
from seqlab.ui.serving.pace import mark_polling
from seqlab.ui.serving.server import model_scheduler
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import pick


def title(model: Published) -> str:
    """Plain text. A folder's name is not safe in Markdown."""
    return _(model.title) if model.revision else one_line(model.title, 40)


def pick_model(label: str, name: str, *, kinds: Iterable[str] = ("bert", "gpt")) -> Published:
    """The first choice is a model that is on this computer, if any is."""
    model_scheduler().warm("engine.contextual.published.reader")
    models = {key: model for key, model in shelf().items() if model.kind in kinds}
    first = next((key for key, model in models.items() if model.folder(weights=True)), next(iter(models)))
    labels = {key: title(model) + (" /" if not model.revision else "") for key, model in models.items()}
    remember(name, chosen := pick(label, name, labels, first))  # a later download must not change it
    if credit := models[chosen].credit:
        st.caption(_(credit))
    return models[chosen]


def is_ready(model: Published, *, weights: bool = True) -> bool:
    """If it is not on this computer, offer to download it, or show how far that has got."""
    download = fetching.latest(model, weights=weights)
    if download and not download.is_over:
        _progress(download)
        return False
    if model.folder(weights=weights):
        return True
    if is_student():
        st.info(_("{model} is not on the server. The teacher can download it here.", model=title(model)))
        return False
    size = model.size(weights=weights)
    if download and download.failure:
        st.error(say(download.failure), icon=":material/cloud_off:")
    elif weights:
        st.info(
            _(
                "{model} is not on this computer yet. It comes from huggingface.co, once, and then works "
                "offline for every visitor.",
                model=title(model),
            )
        )
    st.button(
        _("Download {model} ({size:.3g} MB)", model=title(model), size=size)
        if weights
        else _("Download its tokeniser ({size:.2g} MB)", size=size),
        key=f"download.{model.title}.{weights}",
        icon=":material/download:",
        type="primary" if weights else "secondary",
        on_click=fetching.start,
        args=(model,),
        kwargs={"weights": weights},
    )
    return False


def answered[T](model: Published, function: Callable[..., T], *args: Hashable) -> T:
    """`function(model, *args)`, from the worker."""
    doing = _("Asking {model}. Its first answer takes a few seconds…", model=plainly(title(model)))
    return computed(doing, function, model, *args, by=model_scheduler)


def _progress(download: fetching.Fetching) -> None:
    @st.fragment(run_every=0.25)
    def bar() -> None:
        if download.is_over:
            st.rerun()
        size = download.model.size(weights=download.weights)
        told = _("Downloading: {done:.3g} of {size:.3g} MB", done=round(download.share * size, 1), size=size)
        st.progress(download.share, told)

    bar()
    mark_polling()
