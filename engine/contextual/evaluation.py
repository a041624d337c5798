"""The held-out questions, which are the same for every seed, and how simple methods do on them."""

from functools import lru_cache

import numpy as np

from engine.contextual.batches import MASKED, Pairs, draw_pairs, draw_passages
from engine.contextual.dataset import FIRST_WORD, Dataset, Ids
from engine.contextual.entries import PretrainEntry
from engine.runs.task import Metrics

PAIRS, PASSAGES = 1200, 160


@lru_cache(maxsize=4)
def pairs(dataset: Dataset, max_tokens: int, *, heldout: bool = True) -> Pairs:
    return draw_pairs(
        dataset, PAIRS if heldout else PAIRS // 8, max_tokens, np.random.default_rng(0), heldout=heldout
    )


@lru_cache(maxsize=4)
def passages(dataset: Dataset, max_tokens: int, *, heldout: bool = True) -> Ids:
    return draw_passages(
        dataset,
        PASSAGES if heldout else PASSAGES // 8,
        2 * max_tokens,
        np.random.default_rng(0),
        heldout=heldout,
    )


def baselines(dataset: Dataset, entry: PretrainEntry, max_tokens: int) -> dict[str, Metrics]:
    """The unigram model gives a word its share of the training words, and always guesses the commonest."""
    if entry.is_masked:
        asked = pairs(dataset, max_tokens)
        answers = asked.answers[asked.mask_actions == MASKED]
    else:
        answers = (ids := passages(dataset, max_tokens))[ids >= FIRST_WORD]
    counts = dataset.vocabulary.counts
    unigram = {
        "heldout_perplexity": float(np.exp(-np.log(counts[answers] / counts[FIRST_WORD:].sum()).mean())),
        entry.accuracy: float(np.mean(answers == FIRST_WORD)),
    }
    if entry.is_masked:
        return {"unigram": unigram, "coin": {"next_sentence_accuracy": 0.5}}
    return {"unigram": unigram}
