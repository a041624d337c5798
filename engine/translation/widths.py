"""What a wider beam buys on held-out sentences. These take seconds, so a worker runs them."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from engine.runs.store import Handle
from engine.text.search import Searching, search
from engine.translation.dataset import EOS, SAMPLE
from engine.translation.spec import TranslationSpec
lazy from engine.translation.diagnostics import Inspector  # the page can name these jobs without torch

WIDTHS = (1, 2, 4, 8)


@dataclass(frozen=True)
class Trial:
    width: int
    sentences: int
    bleu: float
    score: float  # the mean of the best sequence's
    seconds: float  # for a sentence


def try_widths(run: Handle, position: int, alpha: float) -> list[Trial]:
    inspector, trials = _inspector(run, position), []
    texts = [inspector.dataset.text(example.source) for example in inspector.dataset.heldout[:SAMPLE]]
    for width in WIDTHS:
        searches = [search(inspector.decoder(text), width, alpha) for text in texts]
        written = np.full((len(texts), inspector.spec.max_tokens), EOS)
        for row, found in zip(written, searches, strict=True):
            row[: len(found.best.tokens)] = found.best.tokens
        score, seconds = fmean(s.best.score for s in searches), fmean(s.seconds for s in searches)
        trials.append(Trial(width, len(texts), inspector.bleu(written), score, seconds))
    return trials


def find_disagreement(run: Handle, position: int, config: Searching, after: str) -> str | None:
    """The next held-out sentence, after that one, for which the beam finds a better score than greedy."""
    inspector = _inspector(run, position)
    for text in inspector.dataset.examples_after(after)[:SAMPLE]:
        greedy, beam = (search(inspector.decoder(text), k, config.alpha).best for k in (1, config.width))
        if beam.tokens != greedy.tokens and beam.score > greedy.score:
            return text
    return None


def _inspector(handle: Handle, position: int) -> Inspector:
    run = handle.open()
    assert isinstance(run.spec, TranslationSpec)
    return Inspector.of(run, position, run.spec.dataset(run.source))
