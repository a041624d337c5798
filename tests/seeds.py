import pytest

# `make test` trains with the first, and `make test-all` with the others too.
SEEDS = [0, pytest.param(1, marks=pytest.mark.extra), pytest.param(2, marks=pytest.mark.extra)]
