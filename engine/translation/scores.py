"""Scores of a whole set of translations. BLEU and chrF come from sacreBLEU."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import fmean

import numpy as np
from sacrebleu import BLEU, CHRF

from engine.runs.task import Metrics
from engine.translation.bleu import tokeniser_for
from engine.translation.dataset import Dataset, Example, Ids

GROUPS = 5


class Scorer:
    """Scores translations of the held-out sentences, each against its one reference."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, references = dataset, dataset.references
        self.chrf = CHRF(references=[references])
        lengths = [len(example.source) for example in dataset.heldout]
        self.groups = {}
        for low, high in length_groups(dataset):
            rows = [row for row, length in enumerate(lengths) if low <= length <= high]
            self.groups[length_metric(low, high)] = rows, bleu_against(dataset, rows)

    @staticmethod
    @lru_cache(maxsize=2)
    def of(dataset: Dataset) -> Scorer:
        return Scorer(dataset)

    def __call__(self, translations: Sequence[list[str]]) -> Metrics:
        """The groups' counts add up to those of the whole set, so no sentence is counted twice."""
        texts = [self.dataset.text(tokens) for tokens in translations]
        parts = {
            name: bleu.corpus_score([texts[row] for row in rows], None)
            for name, (rows, bleu) in self.groups.items()
        }
        sums = np.sum(
            [[*part.counts, *part.totals, part.sys_len, part.ref_len] for part in parts.values()], 0
        )
        counts, totals, lengths = sums[:4].tolist(), sums[4:8].tolist(), sums[8:].tolist()
        whole = BLEU.compute_bleu(counts, totals, lengths[0], lengths[1], "exp", effective_order=True)
        return {name: part.score for name, part in reversed(parts.items())} | {
            "heldout_chrf": self.chrf.corpus_score(texts, None).score,
            "heldout_bleu": whole.score,
        }


def bleu_against(dataset: Dataset, rows: Iterable[int]) -> BLEU:
    """Against some held-out references. Effective order matters only if no sentence has four tokens."""
    references = [dataset.references[row] for row in rows]
    return BLEU(tokenize=tokeniser_of(dataset), force=True, effective_order=True, references=[references])


def tokeniser_of(dataset: Dataset) -> str:
    return "char" if dataset.config.unit == "characters" else tokeniser_for(dataset.references)


def length_groups(dataset: Dataset) -> list[tuple[int, int]]:
    """Ranges of source length, each with a like number of held-out sentences."""
    lengths = np.sort([len(example.source) for example in dataset.heldout])
    tops = np.unique(np.quantile(lengths, np.arange(1, GROUPS + 1) / GROUPS, method="higher")).tolist()
    return [(int(lengths[lengths > below][0]), top) for below, top in zip([0, *tops], tops, strict=False)]


def length_metric(low: int, high: int) -> str:
    return f"bleu_lengths_{low}_{high}"


def alignment(examples: Sequence[Example], peaks: Ids) -> Metrics:
    """The share of content words whose attention peaks on a truly aligned word. Peaks are [example, target].

    A word is reordered if some other content word stands on one side of it in the source, and on the other
    side in the target.
    """
    hits, moved = [], []
    for example, row in zip(examples, peaks.tolist(), strict=True):
        origins = {t: s for t, s in example.links if t in example.content and t < len(row)}
        for t, s in origins.items():
            hits.append((t, row[t]) in example.links)
            if any((t - u) * (s - r) < 0 for u, r in origins.items()):
                moved.append(hits[-1])
    return {"reordered_alignment": fmean(moved or [0]), "heldout_alignment": fmean(hits or [0])}
