"""SeqLab from Python. Its parts load on first use, so that the app starts quickly."""

lazy from engine.api import train
lazy from engine.messages import InputError

__all__ = ["InputError", "train"]
