"""The hot loops, compiled by numba. They draw no random numbers, so each is a plain function of its input.

v is the table of input vectors, and u that of output vectors. `size` has an item for each dimension.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from engine.embeddings.simd import dot, load, prefetch, store, zeros
from engine.text.subwords import fnv1a

Reals = NDArray[np.float32]
Rows = NDArray[np.uint32]  # unsigned, so that indexing needs no check for a negative number
Size = tuple[int, ...]

kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
inlined = njit(inline="always", fastmath=True, error_model="numpy")
OBJECTIVES = {"negative": (NEGATIVE := 0), "hierarchical": (HIERARCHICAL := 1), "softmax": (SOFTMAX := 2)}
NOISE_SETS = 4  # with fewer, the gradient is too noisy, and the vectors are worse
STABLE = 3.0  # the largest sum of rates over the terms of one step
SIGMOID = (1 / (1 + np.exp(-np.linspace(-8, 8, 4097)))).astype(np.float32)


class Lexicon(NamedTuple):
    """What word2vec needs to know of the vocabulary."""

    starts: Rows  # word w is the mean of v[parts[starts[w] : starts[w + 1]]]
    parts: Rows
    parents: Rows  # in the Huffman tree, whose first nodes are the words and whose last is the root
    is_left: Reals


class Method(NamedTuple):
    cbow: bool
    objective: int
    negatives: int
    together: int  # the most targets that one step predicts
    rate: np.float32  # η


def method_for(cbow: bool, objective: str, negatives: int, rate: float) -> Method:
    """Predicting a word's contexts together saves work. With too many terms for the rate, it overshoots."""
    together = min(max(int(STABLE / ((1 + negatives) * rate or 1)), 1), 10)
    return Method(cbow, OBJECTIVES[objective], negatives, together, np.float32(rate))


class Outputs(NamedTuple):
    """Room for the rows of u that one prediction involves."""

    rows: Rows
    labels: Reals  # 1 for "yes" or "left", and 0 for "no" or "right"
    weights: Reals  # how many terms of the loss a row stands for
    errors: Reals  # weight·(label − prediction)


def room_for(words: int) -> Outputs:
    return Outputs(np.zeros(words + 4096, np.uint32), *np.zeros((3, words + 4096), np.float32))


@inlined
def sigmoid(x: np.float32) -> np.float32:
    return SIGMOID[np.uint32(min(max(int(x * np.float32(256) + np.float32(2048.5)), 0), 4096))]


@inlined
def mean(v: Reals, rows: Rows, size: Size) -> Reals:
    total = zeros(size)
    for row in rows:
        total += load(v, row, size)
    return np.float32(1 / len(rows)) * total


@inlined
def with_noise(targets: Rows, noise: Rows, negatives: int, out: Outputs) -> int:
    """Each target is a "yes". It would have noise words of its own, but every one of them meets the same h.

    So a few sets are drawn, and weighted to stand for all. The expected gradient is the same.
    """
    n, count = len(targets), negatives * min(len(targets), NOISE_SETS)
    for i in range(n):
        out.rows[i], out.labels[i], out.weights[i] = targets[i], 1, 1
    for k in range(count):
        out.rows[n + k], out.labels[n + k], out.weights[n + k] = noise[k], 0, negatives * n / count
    return n + count


@inlined
def along_paths(targets: Rows, parents: Rows, is_left: Reals, out: Outputs) -> int:
    """The inner nodes above each target. Inner node n has row n − V."""
    m, root = 0, len(parents) - 1
    for node in targets:
        while node != root:
            out.rows[m], out.labels[m], out.weights[m] = parents[node] - root // 2 - 1, is_left[node], 1
            m, node = m + 1, parents[node]
    return m


@inlined
def against_all(h: Reals, u: Reals, targets: Rows, out: Outputs, size: Size) -> int:
    """The softmax's errors: how often each word is a target, less how often it was predicted to be."""
    for r in range(len(u)):
        out.rows[r], out.errors[r] = r, dot(h, load(u, r, size))
    top, total = out.errors[: len(u)].max(), np.float32(0)
    for r in range(len(u)):
        out.errors[r] = np.exp(out.errors[r] - top)
        total += out.errors[r]
    for r in range(len(u)):
        out.errors[r] *= np.float32(-len(targets) / total)
    for target in targets:
        out.errors[target] += 1
    return len(u)


@inlined
def predict(
    v: Reals, u: Reals, inputs: Rows, targets: Rows, noise: Rows,
    lexicon: Lexicon, out: Outputs, method: Method, size: Size,
) -> int:  # fmt: skip
    """One step of gradient descent on predicting `targets` from h, the mean of the `inputs`.

    For each target o, the loss is

    negative sampling   −ln σ(u_oᵀh) − Σ_k ln σ(−u_kᵀh), over `negatives` noise words k
    hierarchical        −Σ_n ln σ(±u_nᵀh), over the nodes n above o, with + where the path turns left
    softmax             −ln (exp(u_oᵀh) / Σ_j exp(u_jᵀh))

    Each gives some rows r of u an error e_r. Then u_r ← u_r + η·e_r·h and h ← h + η·Σ e_r·u_r, which takes
    the whole of that step from each vector in the mean. Returns the number of those rows.
    """
    (rows, labels, weights, errors), h = out, mean(v, inputs, size)
    if method.objective == SOFTMAX:
        m = against_all(h, u, targets, out, size)
    else:
        if method.objective == HIERARCHICAL:
            m = along_paths(targets, lexicon.parents, lexicon.is_left, out)
        else:
            m = with_noise(targets, noise, method.negatives, out)
        for r in range(m):  # apart from the sigmoids, so that the rows are fetched side by side
            errors[r] = dot(h, load(u, rows[r], size))
        for r in range(m):
            errors[r] = weights[r] * (labels[r] - sigmoid(errors[r]))

    step = zeros(size)
    for r in range(m):
        step += (method.rate * errors[r]) * load(u, rows[r], size)
    for r in range(m):
        store(u, rows[r], load(u, rows[r], size) + (method.rate * errors[r]) * h)
    for row in inputs:
        store(v, row, load(v, row, size) + step)
    return m


@kernel
def word2vec(
    v: Reals, u: Reals, words: Rows, reach: Rows, noise: Rows,
    lexicon: Lexicon, out: Outputs, method: Method, size: Size,
) -> int:  # fmt: skip
    """Go through the words. The context of each is the `reach` words on either side of it.

    Skip-gram predicts the context from the centre, and CBOW the centre from the context. fastText is
    skip-gram with the centre's n-grams as inputs. Returns how many rows the last prediction had.

    The time goes on fetching rows from memory. So each prediction takes one new set of noise words, and
    keeps its other sets from those before; and the rows that come next are asked for ahead.
    """
    starts, parts, drawn, m = lexicon.starts, lexicon.parts, 0, 0
    sets = 1 if method.cbow else NOISE_SETS
    context = np.empty(2 * reach.max() if len(reach) else 0, np.uint32)
    for t in range(len(words)):
        n, ahead = 0, words[min(t + len(context) // 2 + 2, len(words) - 1)]
        prefetch(v, ahead, size)
        if method.objective == NEGATIVE:
            prefetch(u, ahead, size)
            for word in noise[drawn + sets * method.negatives :][: method.negatives]:
                prefetch(u, word, size)
        for s in range(max(0, t - int(reach[t])), min(len(words), t + int(reach[t]) + 1)):
            if s != t:
                context[n], n = words[s], n + 1
        for first in range(0, n, n if method.cbow and n else method.together):
            inputs = context[:n] if method.cbow else parts[starts[words[t]] : starts[words[t] + 1]]
            targets = words[t : t + 1] if method.cbow else context[first : min(first + method.together, n)]
            if drawn + NOISE_SETS * method.negatives > len(noise):
                drawn = 0
            m = predict(v, u, inputs, targets, noise[drawn:], lexicon, out, method, size)
            drawn += method.negatives
    return m


@kernel
def glove(
    v: Reals, u: Reals, b: Reals, c: Reals, centres: Rows, contexts: Rows,
    log_x: Reals, h: Reals, rate: np.float32, size: Size,
) -> None:  # fmt: skip
    """One step of gradient descent on each term h(x_ij)·(u_jᵀv_i + b_i + c_j − ln x_ij)²."""
    for n in range(len(centres)):
        i, j = centres[n], contexts[n]
        v_i, u_j = load(v, i, size), load(u, j, size)
        step = np.float32(-2) * rate * h[n] * (dot(u_j, v_i) + b[i] + c[j] - log_x[n])
        store(v, i, v_i + step * u_j)
        store(u, j, u_j + step * v_i)
        b[i] += step
        c[j] += step


@kernel
def count_contexts(
    words: Rows, places: NDArray[np.int64], window: int, vocabulary: int, centres: NDArray[np.uint16],
    contexts: NDArray[np.uint16], x: Reals,
) -> int:  # fmt: skip
    """Fill in each x_ij > 0, to which a pair d words apart adds 1/d. `places` sorts the words.

    Returns how many there are, or −1 if there is no room for them.
    """
    row, seen, count, filled = np.zeros(vocabulary, np.float32), np.empty(vocabulary, np.uint32), 0, 0
    for n, t in enumerate(places):
        for s in range(max(0, t - window), min(len(words), t + window + 1)):
            if s != t:
                if row[words[s]] == 0:
                    seen[count], count = words[s], count + 1
                row[words[s]] += 1 / abs(s - t)
        if n + 1 == len(places) or words[places[n + 1]] != words[t]:
            if filled + count > len(x):
                return -1
            for j in seen[:count]:
                centres[filled], contexts[filled], x[filled], row[j] = words[t], j, row[j], 0
                filled += 1
            count = 0
    return filled


@kernel
def compose(v: Reals, starts: Rows, parts: Rows, size: Size) -> Reals:
    """Each word's vector, as the mean of its parts."""
    vectors = np.empty((len(starts) - 1, len(size)), np.float32)
    for w in range(len(vectors)):
        store(vectors, w, mean(v, parts[starts[w] : starts[w + 1]], size))
    return vectors


_fnv1a = njit(fnv1a)


@kernel
def hash_all(utf8: NDArray[np.uint8], ends: NDArray[np.int64]) -> Rows:
    hashes, start = np.empty(len(ends), np.uint32), 0
    for n, end in enumerate(ends):
        hashes[n], start = _fnv1a(utf8[start:end]), end
    return hashes
