"""The losses of word2vec, fastText and GloVe (the book's 14.1 to 14.6). Training uses compiled loops.

v is the table of input vectors, and u that of output vectors: each is [word, dimension].
"""

from collections.abc import Callable

from torch import Tensor
from torch.nn.functional import logsigmoid

Objective = Callable[[Tensor, int], Tensor]  # a vector h and a target word → −ln P(target | h)


def skip_gram(v: Tensor, centre: int, context: list[int], objective: Objective) -> Tensor:
    """The centre word predicts each word of its context: −Σ_o ln P(w_o | w_c)."""
    h = v[centre]
    return sum((objective(h, word) for word in context), start=h.new_zeros(()))


def cbow(v: Tensor, centre: int, context: list[int], objective: Objective) -> Tensor:
    """The mean of the context predicts the centre word: −ln P(w_c | w_o1 … w_o2m).

    As in word2vec's own code, SeqLab moves each vector of a mean by all of h's gradient, not by its share.
    """
    h = v[context].mean(0)
    return objective(h, centre)


def fast_text(v: Tensor, pieces: list[int], context: list[int], objective: Objective) -> Tensor:
    """Skip-gram, in which the centre's vector is the mean over its `pieces`: itself and its n-grams.

    As in fastText's own code, SeqLab moves each piece by the whole gradient of h, not by its share.
    """
    h = v[pieces].mean(0)
    return sum((objective(h, word) for word in context), start=h.new_zeros(()))


def negative_sampling(h: Tensor, u: Tensor, target: int, noise: list[int]) -> Tensor:
    """−ln σ(u_oᵀh) − Σ_k ln σ(−u_kᵀh): say yes to the true word, and no to each noise word."""
    return -logsigmoid(u[target] @ h) - logsigmoid(-u[noise] @ h).sum()


def hierarchical_softmax(h: Tensor, u: Tensor, nodes: list[int], turns: Tensor) -> Tensor:
    """−Σ_n ln σ(±u_nᵀh), over the inner `nodes` above the target. A turn is +1 if left, and −1 if right."""
    return -logsigmoid(turns * (u[nodes] @ h)).sum()


def full_softmax(h: Tensor, u: Tensor, target: int) -> Tensor:
    """−ln (exp(u_oᵀh) / Σ_j exp(u_jᵀh)), where j runs over the whole vocabulary."""
    return -(u @ h).log_softmax(0)[target]


def glove(v: Tensor, u: Tensor, b: Tensor, c: Tensor, i: Tensor, j: Tensor, x: Tensor, cap: float) -> Tensor:
    """Σ h(x_ij)·(u_jᵀv_i + b_i + c_j − ln x_ij)², over the pairs (i, j) that occur x_ij times."""
    h = (x / cap).clamp(max=1) ** 0.75
    return (h * ((u[j] * v[i]).sum(1) + b[i] + c[j] - x.log()) ** 2).sum()
