import pytest


def extra(*values):
    """Cases that only `make test-all` runs."""
    return [pytest.param(value, marks=pytest.mark.extra) for value in values]


SEEDS = [0, *extra(1, 2)]
