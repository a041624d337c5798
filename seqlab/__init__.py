"""SeqLab from Python. Its parts load on first use, so that the app starts quickly."""

import seqlab.views  # noqa: F401  (if it were imported later, it would take the place of the function below)
lazy from engine.api import train
lazy from engine.messages import InputError
lazy from seqlab.views.catalogue import show, views

__all__ = ["InputError", "show", "train", "views"]
