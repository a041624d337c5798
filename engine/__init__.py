"""SeqLab's engine: data, models, training and diagnostics, with no user interface.

`engine.train` and the `engine.read_…` functions are the short way in from a notebook.
They load on first use, so that importing one light module does not import pandas and torch.
"""

lazy from engine.api import (
    examine,
    open_run,
    read_labelled,
    read_pairs,
    read_series,
    read_text,
    read_vectors,
    save_run,
    train,
)
lazy from engine.messages import InputError

__all__ = [
    "InputError",
    "examine",
    "open_run",
    "read_labelled",
    "read_pairs",
    "read_series",
    "read_text",
    "read_vectors",
    "save_run",
    "train",
]
