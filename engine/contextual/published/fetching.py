"""Downloading a published model: once, however many visitors ask, and only when one does."""

import threading
from dataclasses import dataclass
from typing import Any

from tqdm import tqdm

from engine.contextual.published.shelf import Published
from engine.files import MEGABYTE
from engine.messages import Message, one_line


@dataclass
class Fetching:
    model: Published
    weights: bool  # or only the tokeniser
    received: int = 0  # bytes
    is_over: bool = False
    failure: Message | None = None

    @property
    def share(self) -> float:
        return min(self.received / MEGABYTE / self.model.size(weights=self.weights), 1.0)

    def run(self) -> None:
        from huggingface_hub import hf_hub_download

        fetching, model = self, self.model

        class Progress(tqdm):  # type: ignore[type-arg]
            def __init__(self, *arguments: Any, **options: Any) -> None:
                super().__init__(disable=True)
                fetching.received += options.get("initial", 0)

            def update(self, n: float | None = 1) -> None:
                fetching.received += int(n or 0)

        try:
            for file in model.files(weights=self.weights):
                hf_hub_download(model.place, file, revision=model.revision, token=False, tqdm_class=Progress)
        except Exception as error:  # the Hub's client raises its own, the network's and the disk's
            self.failure = Message(
                "The download failed: {cause}. It needs huggingface.co, or a mirror that HF_ENDPOINT names. "
                "The models that are trained here need no network.",
                cause=one_line(str(error).split("\n")[0].rstrip("."), 120) or type(error).__name__,
            )
        finally:
            self.is_over = True


_latest: dict[tuple[Published, bool], Fetching] = {}
_lock = threading.Lock()


def latest(model: Published, *, weights: bool) -> Fetching | None:
    return _latest.get((model, weights))


def start(model: Published, *, weights: bool) -> None:
    """In a thread: it only waits for the network, and must outlast the visitor who asked."""
    with _lock:
        if not (known := latest(model, weights=weights)) or known.is_over:
            fetching = _latest[model, weights] = Fetching(model, weights)
            threading.Thread(target=fetching.run, daemon=True).start()
