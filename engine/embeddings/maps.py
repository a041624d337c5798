"""Maps of a space in two or three dimensions. Each is turned to lie on the one before it."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
lazy from umap import UMAP

from engine.embeddings.space import Space, Vectors, normalised
from engine.installation import require
from engine.messages import N_, InputError
lazy from engine.embeddings.tsne import tsne  # brings in numba

METHODS = {"tsne": N_("t-SNE"), "pca": N_("PCA"), "umap": N_("UMAP"), "axes": N_("Word axes")}
NEIGHBOURS = 10
CLUSTERS = 8


@dataclass(frozen=True)
class Packed:
    """An array that can be a job's argument, since equal ones hash alike."""

    content: bytes
    columns: int

    @classmethod
    def of(cls, array: Vectors) -> Self:
        return cls(array.astype(np.float32).tobytes(), array.shape[1])

    @property
    def array(self) -> Vectors:
        return np.frombuffer(self.content, np.float32).reshape(-1, self.columns)


@dataclass(frozen=True, eq=False)
class Map:
    points: Vectors  # [word, 2 or 3]
    kept: float  # the share of each word's nearest neighbours that are its nearest on the map too
    clusters: NDArray[np.int64]
    variance: float | None = None  # the share that the map explains, if it is PCA
    linear: Vectors | None = None  # the matrix that gives the points from [vector, 1], if there is one

    def framed(self, among: Vectors, added: list[Vectors], *, even: bool) -> Vectors:
        """The points and some `added` words', from −1 to 1. If `even`, all axes have one scale."""
        points = np.array([*self.points, *(self.place(vector, among) for vector in added)])
        low, high = points.min(0), points.max(0)
        return (2 * points - low - high) / np.clip((high - low).max() if even else high - low, 1e-9, None)

    def place(self, vector: Vectors, among: Vectors) -> Vectors:
        """A word that is not on the map. With no formula for that, it goes beside the words most like it."""
        if self.linear is not None:
            return np.append(vector, 1) @ self.linear
        cosines = among @ vector
        weights = np.exp(30 * (cosines - cosines.max()))
        return weights @ self.points / weights.sum() + 0.25 * self.points.std() * np.resize(
            vector, self.points.shape[1]
        ) / max(np.abs(vector).max(), 1e-9)


def draw_map(method: str, vectors: Packed, dimensions: int, before: Packed | None) -> Map:
    """Of unit vectors. `before` is a map of the same words, such as the last frame's."""
    x, earlier = vectors.array, before.array if before else None
    centred = x - x.mean(0)
    values, directions = np.linalg.eigh(centred.T @ centred)
    axes = np.pad(directions[:, ::-1], ((0, 0), (0, dimensions)))[:, :dimensions]
    if method == "pca":
        axes = axes if earlier is None else axes @ turning(centred @ axes, earlier)
        return _measured(
            x,
            centred @ axes,
            float(values[-dimensions:].sum() / max(values.sum(), 1e-30)),
            np.vstack([axes, -x.mean(0) @ axes]),
        )
    start = centred @ axes if earlier is None else earlier
    if method == "umap":
        points = _umap(x, start)
    else:
        points = tsne(squared_distances(x), start, settled=earlier is not None)
    points = points - points.mean(0)
    return _measured(x, points @ turning(points, start))


def on_axes(space: Space, rows: list[int], ends: tuple[str, ...]) -> Map:
    """For the ends (a, b, c, d): x = cos(w, b) − cos(w, a) and y = cos(w, d) − cos(w, c)."""
    a, b, c, d = map(space.direction, ends)
    if (a == b).all() or (c == d).all():
        raise InputError("An axis needs two different words.")
    axes = np.stack([b - a, d - c], axis=1)
    return _measured(space.unit[rows], space.unit[rows] @ axes, linear=np.vstack([axes, [0, 0]]))


def turning(points: Vectors, target: Vectors) -> Vectors:
    """The rotation or reflection R that minimises ‖points·R − target‖ (orthogonal Procrustes)."""
    u, _, vt = np.linalg.svd(points.T @ (target - target.mean(0)))
    return u @ vt


def squared_distances(x: Vectors) -> Vectors:
    """No point is its own neighbour: the diagonal is infinite."""
    squares = (x * x).sum(1)
    distances = squares[:, None] + squares - 2 * x @ x.T
    np.fill_diagonal(distances, np.inf)
    return distances


def preserved(x: Vectors, points: Vectors) -> float:
    k = min(NEIGHBOURS, max(1, (len(x) - 1) // 2))
    true, shown = (np.argpartition(squared_distances(some), k - 1, axis=1)[:, :k] for some in (x, points))
    return float((true[:, :, None] == shown[:, None]).sum() / true.size)


def cluster(x: Vectors) -> NDArray[np.int64]:
    """Spherical k-means. It always starts from the same words, so that colours hold from frame to frame."""
    x = normalised(x - x.mean(0))
    centres = x[:: max(1, len(x) // CLUSTERS)][:CLUSTERS]
    for _ in range(12):
        nearest = (x @ centres.T).argmax(1)
        centres = normalised(np.eye(len(centres), dtype=np.float32)[nearest].T @ x)
    return nearest


def _measured(
    x: Vectors, points: Vectors, variance: float | None = None, linear: Vectors | None = None
) -> Map:
    return Map(points.astype(np.float32), preserved(x, points), cluster(x), variance, linear)


def _umap(x: Vectors, start: Vectors) -> Vectors:
    require(umap="umap-learn")
    with warnings.catch_warnings(action="ignore"):  # that a seed makes it use one thread
        return UMAP(
            min(15, len(x) - 1), start.shape[1], metric="cosine", init=start.copy(), random_state=0
        ).fit_transform(x.copy())
