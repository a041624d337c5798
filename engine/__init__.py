"""SeqLab's engine: data, models, training and diagnostics, with no user interface.

`engine.train` and the `engine.read_…` functions are the short way in from a notebook.
They load on first use, so that importing one light module does not import pandas and torch.
"""

from importlib import import_module
from typing import Any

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


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("engine.api"), name)
    raise AttributeError(f"module 'engine' has no attribute {name!r}")
