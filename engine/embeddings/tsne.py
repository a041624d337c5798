"""t-SNE (van der Maaten and Hinton, 2008), for the few thousand points that a screen can hold.

At that size, the exact repulsion between all pairs, in SIMD, is faster than a Barnes-Hut tree.
"""

import numpy as np

from engine.embeddings.kernels import Reals, Rows, kernel

PERPLEXITY = 30
POINTS_PER_EXAGGERATION = 100


def affinities(distances: Reals) -> tuple[Rows, Rows, Reals]:
    """Each point's nearest others j, with p(j | i) ∝ exp(−β_i·d_ij²), where β_i gives the perplexity."""
    n = len(distances)
    perplexity = max(min(PERPLEXITY, (n - 1) / 3), 1)
    k = min(n - 1, int(3 * perplexity))
    near = np.argpartition(distances, k - 1, axis=1)[:, :k]
    d = np.take_along_axis(distances, near, axis=1)
    d -= d.min(1, keepdims=True)
    log_beta = np.zeros((n, 1), np.float32)
    for half in 8 * 0.5 ** np.arange(14, dtype=np.float32):  # a bisection
        p = np.exp(-np.exp(log_beta) * d)
        p /= p.sum(1, keepdims=True)
        log_beta += half * np.sign(
            -(p * np.log(p + 1e-30)).sum(1, keepdims=True) - np.float32(np.log(perplexity))
        )
    return (
        np.arange(n, dtype=np.uint32).repeat(k),
        near.ravel().astype(np.uint32),
        (p / (2 * n)).ravel().astype(np.float32),
    )


@kernel
def gradient(y: Reals, first: Rows, second: Rows, p: Reals, exaggeration: float) -> Reals:
    """∂KL(P‖Q)/∂y_i = 4·Σ_j (p_ij − q_ij)·w_ij·(y_i − y_j), with w_ij = 1/(1 + ‖y_i − y_j‖²) and q = w/Σw.

    y is [3, point]; a flat map has zeros in its last row.
    """
    n, a, b, c = y.shape[1], y[0], y[1], y[2]
    g, total = np.empty_like(y), 0.0
    for i in range(n):
        ga = gb = gc = sum_w = np.float32(0)
        for j in range(n):
            da, db, dc = a[i] - a[j], b[i] - b[j], c[i] - c[j]
            w = np.float32(1) / (np.float32(1) + da * da + db * db + dc * dc)
            ga, gb, gc, sum_w = ga + w * w * da, gb + w * w * db, gc + w * w * dc, sum_w + w
        g[0, i], g[1, i], g[2, i], total = ga, gb, gc, total + float(sum_w) - 1
    g *= np.float32(-4 / total)
    for pair in range(len(p)):
        one, other = first[pair], second[pair]
        da, db, dc = a[one] - a[other], b[one] - b[other], c[one] - c[other]
        pull = np.float32(4 * exaggeration) * p[pair] / (np.float32(1) + da * da + db * db + dc * dc)
        for axis, step in enumerate((pull * da, pull * db, pull * dc)):
            g[axis, one] += step
            g[axis, other] -= step
    return g


def tsne(distances: Reals, start: Reals, *, settled: bool) -> Reals:
    """From squared distances, infinite on the diagonal, and a first map [point, 2 or 3].

    Clusters form while the attraction is exaggerated. A `settled` start is an earlier frame's map, and
    skips that, so that its words drift and do not jump.

    Among few points, full exaggeration overpowers the repulsion, and the map shrinks toward a line and then
    a point. So it grows with their number, and each axis is given room again afterwards.
    """
    n, dimensions = start.shape
    pairs, y = affinities(distances), np.zeros((3, n), np.float32)
    y[:dimensions] = start.T / (start.std() + 1e-12) * (0.35 * n**0.5 if settled else 1e-2)
    early = min(max(n / POINTS_PER_EXAGGERATION, 1), 12)
    for exaggeration, steps, momentum in [(1, 150, 0.8)] if settled else [(early, 80, 0.5), (1, 370, 0.8)]:
        y[:dimensions] = _with_room(y[:dimensions])
        velocity, gains = np.zeros_like(y), np.ones_like(y)
        for _ in range(steps):
            g = gradient(y, *pairs, float(exaggeration))
            gains = np.where(g * velocity < 0, gains + 0.2, gains * 0.8).clip(0.01)
            velocity = momentum * velocity - n / (4 * exaggeration) * gains * g
            y += velocity
    return y[:dimensions].T


def _with_room(y: Reals) -> Reals:
    """Centred, with no principal axis under a tenth of the widest, and with jitter so that twins can part."""
    centred = y - y.mean(1, keepdims=True, dtype=np.float64)
    axes, widths, places = np.linalg.svd(centred, full_matrices=False)
    widths = widths.clip(max(widths[0] / 10, 1e-2))
    return ((axes * widths) @ places + np.random.default_rng(0).normal(0, 1e-4, y.shape)).astype(np.float32)
