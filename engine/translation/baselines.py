"""Translating without a network: word by word, or by looking up the nearest known sentence."""

import numpy as np

from engine.runs.keeping import keep_result
from engine.runs.source import Source
from engine.runs.task import Metrics
from engine.translation.dataset import EOS, UNK, DataConfig, Dataset, Ids, prepare
from engine.translation.scores import Scorer, alignment

ROUNDS = 4
MOST_CELLS = 2_000_000  # pairs of a source and a target token that the dictionary learns from


@keep_result
def baselines(source: Source, config: DataConfig) -> dict[str, Metrics]:
    dataset = prepare(source, config)
    sources, score = dataset.heldout_ids[0], Scorer.of(dataset)
    scores = {
        "word-by-word": score(dataset.target.spell(dictionary(dataset)[sources])),
        "nearest-sentence": score(dataset.target.spell(dataset.target.ids[nearest(dataset, sources)])),
    }
    if dataset.is_aligned:  # looking at the same place in the source, with both lengths scaled to 1
        ratios = np.array([len(example.source) / len(example.target) for example in dataset.heldout])
        scores["diagonal"] = alignment(
            dataset.heldout, (ratios[:, None] * (np.arange(config.max_tokens) + 0.5)).astype(int)
        )
    return scores


def dictionary(dataset: Dataset) -> Ids:
    """Each source token's likeliest translation under IBM Model 1, whose EM steps are

    count(f, e) = Σ t(f | e) / Σ_e′ t(f | e′), over each target token f and the tokens e′ of its source;
    t(f | e) = count(f, e) / Σ_f′ count(f′, e).
    """
    every = int((dataset.source.lengths * dataset.target.lengths).sum()) // MOST_CELLS + 1
    x, y = (side.ids[::every].astype(np.int64) for side in (dataset.source, dataset.target))
    pair, j, i = np.nonzero((y > EOS)[:, :, None] & (x >= EOS)[:, None, :])  # <eos> serves as the empty word
    size = len(dataset.target.vocabulary)
    entries, entry = np.unique(x[pair, i] * size + y[pair, j], return_inverse=True)
    (e, f), place, t = np.divmod(entries, size), pair * y.shape[1] + j, np.ones(len(entries))
    for _ in range(ROUNDS):
        counts = np.bincount(entry, t[entry] / np.bincount(place, t[entry])[place])
        t = counts / np.bincount(e, counts)[e]
    best, order = np.full(len(dataset.source.vocabulary), UNK), np.argsort(t, kind="stable")
    best[e[order]] = f[order]  # the likeliest is written last
    best[: EOS + 1] = range(EOS + 1)
    return best


def nearest(dataset: Dataset, sources: Ids) -> Ids:
    """For each source, the training pair with the highest cosine between sets of tokens, weighted by idf."""
    ids, size = dataset.source.ids, len(dataset.source.vocabulary)
    rows, _ = np.nonzero(ids > EOS)
    tokens, rows = np.divmod(np.unique(ids[ids > EOS].astype(np.int64) * len(ids) + rows), len(ids))
    starts = np.searchsorted(tokens, np.arange(size + 1))
    weight = np.log((1 + len(ids)) / (0.5 + np.diff(starts))) ** 2
    norms = np.sqrt(np.bincount(rows, weight[tokens], len(ids))) + 1e-9
    found = []
    for source in sources:
        overlap = np.zeros(len(ids))
        for token in np.unique(source):
            overlap[rows[starts[token] : starts[token + 1]]] += weight[token]
        found.append((overlap / norms).argmax())
    return np.array(found)
