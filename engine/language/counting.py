"""What the n-gram lab asks of a text. The tables are large, so they stay with the worker."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Annotated

import numpy as np

from engine.language.dataset import DataConfig, Dataset, prepare
from engine.language.ngram import MAX_ORDER, SMOOTHINGS, NgramModel, grams_at, perplexity
from engine.language.sampling import Sample, Sampling, generate
from engine.messages import N_
from engine.runs.source import Source
from engine.runs.task import Metrics
from engine.settings import About

GUESSES = 10


class Counting(DataConfig):
    order: Annotated[
        int,
        About(
            N_("Order n"), N_("The model looks at the last n − 1 tokens."), bounds=(1, MAX_ORDER), log=True
        ),
    ] = 4
    smoothing: Annotated[
        str,
        About(
            N_("Smoothing"), N_("How n-grams that were never seen get some probability."), choices=SMOOTHINGS
        ),
    ] = "kneser-ney"
    epsilon: Annotated[
        float,
        About(
            N_("Laplace's ε"), N_("The weight of the unigram model, in counts."), bounds=(0.01, 100), log=True
        ),
    ] = 1.0


@dataclass(frozen=True)
class OrderScores:
    order: int
    train: dict[str, float]  # perplexity, by smoothing
    heldout: dict[str, float]
    unseen_share: float  # of the held-out n-grams
    first_unseen: list[str] | None


@dataclass(frozen=True)
class Step:
    """One line of arithmetic: probability = (count − discount + freed·lower)/total."""

    context: list[str]
    count: float
    discount: float
    freed: float
    lower: float
    total: float
    probability: float


@dataclass(frozen=True)
class NextTokens:
    context: list[str]
    guesses: list[tuple[str, float]]
    explained: str
    steps: list[Step]


@lru_cache(maxsize=1)
def counted(dataset: Dataset) -> NgramModel:
    return NgramModel(dataset.train, len(dataset.vocabulary))


def score_orders(source: Source, config: DataConfig, epsilon: float) -> list[OrderScores]:
    dataset = prepare(source, config)
    model, scores = counted(dataset), []
    train, heldout = dataset.train_places.ravel(), dataset.heldout_places.ravel()
    for n in range(1, MAX_ORDER + 1):
        seen = grams_at(dataset.ids, train[train >= n - 1], n)
        new = grams_at(dataset.ids, heldout[heldout >= 0], n)
        p = {smoothing: model.probabilities(new, smoothing, epsilon) for smoothing in SMOOTHINGS}
        unseen = (dataset.spell(gram) for gram in new[p["none"] == 0] if dataset.may_show(gram))
        scores.append(
            OrderScores(
                n,
                {
                    smoothing: perplexity(model.probabilities(seen, smoothing, epsilon))
                    for smoothing in SMOOTHINGS
                },
                {smoothing: perplexity(p[smoothing]) for smoothing in SMOOTHINGS},
                float(np.mean(p["none"] == 0)),
                next(unseen, None),
            )
        )
    return scores


def next_tokens(source: Source, config: Counting, text: str, token: str) -> NextTokens:
    """The likeliest tokens after `text`, and the arithmetic for `token`, or else for the likeliest."""
    dataset = prepare(source, config.part(DataConfig))
    model, ids = counted(dataset), dataset.encode(text)
    context = ids[max(0, len(ids) - config.order + 1) :]
    p = model.distribution(context, config.order, config.smoothing, config.epsilon)
    top = np.argsort(-p, kind="stable")[:GUESSES].tolist()
    [chosen] = dataset.encode(token)[:1] or top[:1]
    steps = [
        Step(
            dataset.spell(context[len(context) - term.order + 1 :]),
            *(
                float(x[0])
                for x in (term.count, term.discount, term.freed, term.lower, term.total, term.probability)
            ),
        )
        for term in model.terms(np.array([[*context, chosen]]), config.smoothing, config.epsilon)
    ]
    guesses = list(zip(dataset.spell(top), p[top].tolist(), strict=True))
    return NextTokens(dataset.spell(context), guesses, dataset.spell([chosen])[0], steps)


def sample(source: Source, config: Counting, prefix: str, sampling: Sampling) -> Sample:
    dataset = prepare(source, config.part(DataConfig))
    model = counted(dataset)
    next_token = partial(
        model.distribution, order=config.order, smoothing=config.smoothing, epsilon=config.epsilon
    )
    return generate(dataset, next_token, dataset.encode(prefix), sampling)


def baselines(source: Source, config: DataConfig) -> dict[str, Metrics]:
    """Held-out perplexities. `kneser-ney` is the 5-gram, and `bigram` is smoothed the same way."""
    dataset = prepare(source, config)
    model, places = NgramModel(dataset.train, len(dataset.vocabulary), 5), dataset.heldout_places

    def score(n: int, smoothing: str) -> float:
        return perplexity(model.probabilities(grams_at(dataset.ids, places[places >= 0], n), smoothing))

    scores = {
        "uniform": float(len(dataset.vocabulary)),
        "unigram": score(1, "laplace"),
        "bigram": score(2, "kneser-ney"),
        "kneser-ney": score(5, "kneser-ney"),
    }
    return {name: {"heldout_perplexity": value} for name, value in scores.items()}
