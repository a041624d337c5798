"""Attention pooling as regression (the book's 10.2). Keys are the known x, and values their y."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Reals
from engine.messages import N_
from engine.runs.keeping import keep_result

END = 5.0
HELDOUT = 1000
KERNELS: dict[str, tuple[str, Callable[[Reals], Reals]]] = {
    # Scaled by the nearest key's weight, lest a narrow one vanish.
    "gaussian": (N_("Gaussian"), lambda u: np.exp(((u**2).min(1, keepdims=True) - u**2) / 2)),
    "boxcar": (N_("Boxcar"), lambda u: (np.abs(u) < 1).astype(float)),
    "triangular": (N_("Triangular"), lambda u: np.maximum(1 - np.abs(u), 0)),
    "epanechnikov": (N_("Epanechnikov"), lambda u: np.maximum(1 - u**2, 0)),
}


def truth(x: Reals) -> Reals:
    return 2 * np.sin(x) + x**0.8


@dataclass(frozen=True, eq=False)
class Points:
    x: Reals  # sorted
    y: Reals
    heldout_x: Reals
    heldout_y: Reals

    def weights(self, queries: Reals | float, kernel: str, width: float) -> Reals:
        """α(x, x_i) = K((x − x_i)/h) / Σ_j K((x − x_j)/h), as [query, key].

        An endless width h is average pooling. So is a query that has no key within the kernel's reach.
        """
        k = KERNELS[kernel][1]((np.reshape(queries, (-1, 1)) - self.x) / width) + np.finfo(float).tiny
        return k / k.sum(1, keepdims=True)

    def out_of_reach(self, kernel: str, width: float) -> bool:
        return not KERNELS[kernel][1]((grid(200)[:, None] - self.x) / width).any(1).all()

    def predict(self, queries: Reals, kernel: str, width: float) -> Reals:
        """f(x) = Σ_i α(x, x_i)·y_i"""
        return self.weights(queries, kernel, width) @ self.y

    def error(self, kernel: str, width: float) -> float:
        """The held-out mean squared error."""
        return float(np.mean((self.predict(self.heldout_x, kernel, width) - self.heldout_y) ** 2))

    @property
    def noise_floor(self) -> float:
        """The error of the true curve itself."""
        return float(np.mean((truth(self.heldout_x) - self.heldout_y) ** 2))

    @keep_result
    def errors(self, kernel: str) -> tuple[Reals, Reals]:
        """Widths from narrow to wide, and the held-out error of each."""
        widths = np.geomspace(0.02, 5, 30)
        return widths, np.array([self.error(kernel, width) for width in widths])


@keep_result
def draw(count: int, noise: float, seed: int) -> Points:
    rng = np.random.default_rng(seed)
    heldout, x = END * rng.random(HELDOUT), np.sort(END * rng.random(count))
    return Points(
        x,
        truth(x) + noise * rng.standard_normal(count),
        heldout,
        truth(heldout) + noise * rng.standard_normal(HELDOUT),
    )


def grid(count: int) -> Reals:
    """Evenly spaced queries."""
    return (np.arange(count) + 0.5) * END / count
