"""Choosing a published model, downloading it on a click, and asking the one worker that holds them all."""

from collections.abc import Callable, Hashable, Iterable

from engine.contextual.published import fetching
from engine.contextual.published.shelf import Published, shelf
from engine.messages import one_line
from seqlab.labs.elements import Part, Parts, Text, info, note
from seqlab.labs.inputs import Action, Downloading, Keep, Pick
from seqlab.labs.visit import Visit
from seqlab.language import _, plainly, say
from seqlab.workers import model_scheduler


def title(model: Published) -> str:
    """Plain text. A folder's name is not safe in Markdown."""
    return _(model.title) if model.revision else one_line(model.title, 40)


def pick_model(
    visit: Visit, label: str, key: str, *, kinds: Iterable[str] = ("bert", "gpt")
) -> tuple[Published, Part]:
    """The chosen model, and its list. The first choice is a model that is on this computer, if any is."""
    model_scheduler().warm("engine.contextual.published.reader")
    models = {name: model for name, model in shelf().items() if model.kind in kinds}
    first = next((name for name, model in models.items() if model.folder(weights=True)), "")
    labels = {name: title(model) + (" /" if not model.revision else "") for name, model in models.items()}
    pick = Pick(label, key, labels, first)
    model = models[visit[pick]]
    held = (
        Keep({key: visit[pick]}) if key not in visit.stored else None
    )  # a later download must not change it
    return model, [pick, held, note(_(model.credit)) if model.credit else None]


def is_ready(visit: Visit, model: Published, *, weights: bool = True) -> Parts[bool]:
    """If it is not on this computer, offer to download it, or show how far that has got."""
    download = fetching.latest(model, weights=weights)
    if download and not download.is_over:
        yield Downloading(download)
        return False
    if model.folder(weights=weights):
        return True
    if visit.is_student:
        yield info(_("{model} is not on the server. The teacher can download it here.", model=title(model)))
        return False
    if download and download.failure:
        yield Text(say(download.failure), "error", icon=":material/cloud_off:")
    elif weights:
        yield info(
            _(
                "{model} is not on this computer yet. It comes from huggingface.co, once, and then works "
                "offline for every visitor.",
                model=title(model),
            )
        )
    yield _download_button(model, weights=weights)
    return False


def answered[T](visit: Visit, model: Published, function: Callable[..., T], *args: Hashable) -> T:
    """`function(model, *args)`, from the worker."""
    doing = _("Asking {model}. Its first answer takes a few seconds…", model=plainly(title(model)))
    return visit.run_job(doing, function, model, *args, by=model_scheduler)


def _download_button(model: Published, *, weights: bool) -> Action:
    def start() -> None:
        fetching.start(model, weights=weights)

    size = model.size(weights=weights)
    return Action(
        _("Download {model} ({size:.3g} MB)", model=title(model), size=size)
        if weights
        else _("Download its tokeniser ({size:.2g} MB)", size=size),
        key=f"download.{model.title}.{weights}",
        icon=":material/download:",
        type="primary" if weights else "secondary",
        do=start,
    )
