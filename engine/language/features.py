"""Properties of a text that a single unit may learn to track."""

import numpy as np

from engine.arrays import Reals
from engine.messages import N_

FEATURES = {
    "word": N_("Position in the word"),
    "quotes": N_("Inside quotes"),
    "brackets": N_("Inside brackets"),
    "line": N_("Position in the line"),
}
OPENS = {"quotes": "“「『«", "brackets": "([{《"}
CLOSES = {"quotes": "”」』»", "brackets": ")]}》"}


def measure(feature: str, tokens: list[str]) -> Reals:
    """The feature's value once each token has been read.

    >>> measure("quotes", list('a "b" c')).tolist()
    [0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0]
    """
    values, value = [], 0
    for before, token in zip([" ", *tokens], tokens, strict=False):
        if feature == "word":
            value = value + 1 if len(token) == 1 and token.isalpha() else 0
        elif feature == "line":
            value = 0 if token == "\n" or "\n" not in tokens[:500] else value + 1
        elif token == '"' and feature == "quotes":  # among characters, one that follows a space opens
            value = int(before.isspace()) if " " in tokens[:50] else 1 - value
        elif token in OPENS[feature] or token in CLOSES[feature]:
            value = int(token in OPENS[feature])
        values.append(value)
    return np.array(values, float)
