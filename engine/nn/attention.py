"""Attention (the book's 10.3 and 10.5). A mask is boolean, and True means "may attend"."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from engine.nn.spec import check_heads


@dataclass(frozen=True)
class Attention:
    """What one attention layer worked out. Every tensor starts with [batch, head]."""

    queries: Tensor  # [query, feature]
    keys: Tensor  # [key, feature]
    scores: Tensor  # [query, key], before the mask
    weights: Tensor  # [query, key]


def length_mask(lengths: Tensor, keys: int) -> Tensor:
    """Valid lengths, one for each example [batch] or each query [batch, query] → [batch, 1 or query, key]."""
    return torch.arange(keys) < lengths.reshape(len(lengths), -1, 1)


def causal_mask(queries: int, keys: int) -> Tensor:
    """[query, key]. The queries are the last positions, and each sees the keys up to its own."""
    return torch.ones(queries, keys, dtype=torch.bool).tril(keys - queries)


def masked_softmax(scores: Tensor, *, mask: Tensor | None) -> Tensor:
    """α_i = exp(a_i) / Σ_j exp(a_j) over the keys that the mask allows, and 0 for the others.

    A query with no key gets no weight at all. The book's −10⁶ would spread it evenly; −∞ would give NaN.
    """
    if mask is None:
        return scores.softmax(-1)
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(-1) * mask


def dot_scores(q: Tensor, k: Tensor, *, scaled: bool = True) -> Tensor:
    """a(q, k) = qᵀk / √d"""
    return q @ k.mT / (math.sqrt(q.shape[-1]) if scaled else 1)


def additive_scores(q: Tensor, k: Tensor, w_v: Tensor) -> Tensor:
    """a(q, k) = w_vᵀ tanh(q + k), where q and k have been through W_q and W_k."""
    return torch.tanh(q.unsqueeze(-2) + k.unsqueeze(-3)) @ w_v


class MultiHeadAttention(nn.Module):
    """head_i = softmax((q·W_q,i)(k·W_k,i)ᵀ / √d)·(v·W_v,i), and the output is [head_1; …; head_h]·W_o.

    As in the book, there are no biases. Keys and values are projected in a call of their own, so that a
    decoder can keep them from step to step.
    """

    def __init__(self, width: int, heads: int, *, scaled: bool = True) -> None:
        super().__init__()
        check_heads(width, heads)
        self.heads, self.scaled = heads, scaled
        self.w_q, self.w_k, self.w_v, self.w_o = (nn.Linear(width, width, bias=False) for _ in range(4))

    def project(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """x [batch, key, width] → keys and values, each [batch, head, key, feature]."""
        return self._split(self.w_k(x)), self._split(self.w_v(x))

    def forward(self, x: Tensor, k: Tensor, v: Tensor, *, mask: Tensor | None) -> tuple[Tensor, Attention]:
        """x [batch, query, width] → the same shape. The mask is [batch, query, key], or broadcasts to it."""
        q = self._split(self.w_q(x))
        scores = dot_scores(q, k, scaled=self.scaled)
        weights = masked_softmax(scores, mask=None if mask is None else mask.unsqueeze(-3))
        return self.w_o((weights @ v).transpose(1, 2).flatten(2)), Attention(q, k, scores, weights)

    def ablate_head(self, head: int) -> None:
        """Switch a head off for good, by zeroing the part of W_o that reads it."""
        self.w_o.weight.detach().unflatten(1, (self.heads, -1))[:, head] = 0

    def _split(self, x: Tensor) -> Tensor:
        return x.unflatten(-1, (self.heads, -1)).transpose(1, 2)
