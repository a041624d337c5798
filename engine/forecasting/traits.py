"""Two things about a series that decide its defaults: whether it has a season, and whether it wanders."""

import numpy as np

from engine.data.series import Values

RECENT = 4000


def find_season(x: Values, longest: int) -> int:
    """The length m of the cycle, or 0. A trend does not hide it.

    v(m) = Var(x_t − x_{t−m}) rises with m, and dips again where the series repeats itself.
    """
    x = x[-RECENT:]
    lags = np.arange(1, min(longest, len(x) // 3) + 1)
    v = np.array([np.var(x[lag:] - x[:-lag]) for lag in lags])
    dips = (
        np.flatnonzero((v[1:-1] < v[:-2]) & (v[1:-1] <= v[2:]) & (v < 0.6 * np.maximum.accumulate(v))[1:-1])
        + 1
    )
    # Chance makes dips too, at lags that fit only a few times into the series. Those must be deep.
    dips = dips[(len(x) >= 12 * lags[dips]) | (v[dips] < 0.25 * np.maximum.accumulate(v)[dips])]
    if not len(dips):
        return 0
    # A season repeats at each of its multiples, so take the first dip that is nearly the deepest.
    return int(lags[dips[v[dips] <= v[dips].min() + 0.15 * v[: dips[-1]].max()][0]])


def wanders(x: Values) -> bool:
    """Whether the series leaves its old range for good: by a trend, or as a random walk does.

    A trend explains over a third of the variance. A walk passes Dickey and Fuller's test: the change
    x_t − x_{t−1} is not pulled back by the level x_{t−1}, so their correlation has a t-statistic above −2.9.
    """
    change = np.diff(x)
    if np.corrcoef(np.arange(len(x)), x)[0, 1] ** 2 > 1 / 3 or not (np.ptp(x[:-1]) and np.ptp(change)):
        return True
    r = np.corrcoef(x[:-1], change)[0, 1]
    return bool(r * np.sqrt(len(x) - 3) > -2.9 * np.sqrt(1 - r**2))
