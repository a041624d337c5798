"""Classifiers that train no network: the commonest label, a bag of words, and a probe of frozen vectors."""

from collections import Counter
from typing import Any

import numpy as np
lazy from scipy.sparse import hstack
lazy from sklearn.feature_extraction.text import TfidfVectorizer
lazy from sklearn.linear_model import LogisticRegression  # slow to import

from engine.contextual.transfer.examples import Example, prepare_examples
from engine.data.labelled import LabelReading
from engine.embeddings.maps import Packed
from engine.runs.source import Source
from engine.runs.task import Metrics
from engine.text.stop_words import STOP_WORDS


def baselines(source: Source, reading: LabelReading, count: int, seed: int) -> dict[str, Metrics]:
    examples = prepare_examples(source, reading)
    return _baselines(examples.sample(count, seed), examples.heldout)


def probed(
    source: Source, reading: LabelReading, sizes: tuple[int, ...], vectors: Packed
) -> tuple[dict[int, float], dict[int, dict[str, Metrics]]]:
    """At each size, the accuracy from frozen `vectors`, and the baselines.

    The vectors are those of the largest sample, and then of the first held-out examples.
    """
    examples, x, most = prepare_examples(source, reading), vectors.array, sizes[-1]
    train, heldout = examples.sample(most, 0), examples.heldout[: len(x) - most]
    x = (x - x[:most].mean(0)) / x[:most].std(0).clip(1e-6) / x.shape[1] ** 0.5
    return (
        {size: linear_accuracy(np.vstack([x[:size], x[most:]]), train[:size], heldout) for size in sizes},
        {size: _baselines(train[:size], heldout) for size in sizes},
    )


def _baselines(train: list[Example], heldout: list[Example]) -> dict[str, Metrics]:
    """Each learns from the same examples as a network. The bag of words reads their texts uncut."""
    commonest = Counter(example.label for example in train).most_common(1)[0][0]
    scores = {
        "majority": float(np.mean([example.label == commonest for example in heldout])),
        "bag-of-words": linear_accuracy(_bags(train + heldout, len(train)), train, heldout),
    }
    return {name: {"heldout_accuracy": score} for name, score in scores.items()}


def linear_accuracy(features: Any, train: list[Example], heldout: list[Example]) -> float:
    """Of logistic regression. `features` has a row for each training example, then each held-out one."""
    labels, answers = ([example.label for example in part] for part in (train, heldout))
    if len(set(labels)) == 1:
        return answers.count(labels[0]) / len(answers)
    model = LogisticRegression(alpha=0.1, max_iter=1000).fit(features[: len(train)], labels)
    return float(model.score(features[len(train) :], answers))


def _has_meaning(token: str) -> bool:
    return token.isalpha() and token not in STOP_WORDS


def _bags(examples: list[Example], training: int) -> Any:
    """Each text's tf-idf weights. A pair also gets the cosine between its texts' content words."""
    sides = list(zip(*(example.tokens for example in examples), strict=True))
    weights = TfidfVectorizer(analyzer=lambda tokens: tokens or [""], sublinear_tf=True)
    weights.fit(tokens for side in sides for tokens in side[:training])
    bags = [weights.transform(side) for side in sides]
    if len(sides) == 2:
        common = TfidfVectorizer(analyzer=lambda tokens: [t for t in tokens if _has_meaning(t)] or [""])
        a, b = map(common.fit(sides[0][:training] + sides[1][:training]).transform, sides)
        bags = [0.3 * bag for bag in bags] + [5 * np.sqrt(np.asarray(a.multiply(b).sum(1)))]
    return hstack(bags, format="csr")
