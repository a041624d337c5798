"""The Transformer's parts (the book's 10.6 and 10.7). One stack serves the translator, GPT and BERT."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self, cast

import torch
from torch import Tensor, nn

from engine.nn.attention import Attention, MultiHeadAttention, causal_mask


@dataclass(frozen=True)
class TransformerConfig:
    width: int
    heads: int
    layers: int
    dropout: float = 0.0
    inner: int = 1  # the feed-forward network's width, in multiples of `width`
    causal: bool = False  # a position sees no later one
    cross: bool = False  # each block also attends to an encoder's outputs
    positions: bool = True
    scaled: bool = True


class KeysValues(NamedTuple):
    """What queries may look at. Each tensor is batch first."""

    k: Tensor
    v: Tensor
    mask: Tensor | None = None

    def select(self, rows: Tensor) -> KeysValues:
        return KeysValues(self.k[rows], self.v[rows], None if self.mask is None else self.mask[rows])


@dataclass(frozen=True)
class KVCache:
    """Each block's keys and values, so that a decoder reads each token once."""

    past: tuple[KeysValues, ...] = ()  # of the tokens so far
    source: tuple[KeysValues, ...] = ()  # of an encoder's outputs

    @property
    def length(self) -> int:
        return self.past[0].k.shape[2] if self.past else 0

    def select(self, rows: Tensor) -> Self:
        """Some rows of the batch, as when a beam search drops or copies a hypothesis."""
        past, source = (tuple(layer.select(rows) for layer in part) for part in (self.past, self.source))
        return type(self)(past, source)


@dataclass(frozen=True)
class StackOutput:
    hidden_states: list[Tensor]  # the input, then each block's output: [batch, time, width]
    self_attention: list[Attention]
    cross_attention: list[Attention]
    cache: KVCache


@lru_cache(maxsize=256)
def positional_encoding(length: int, width: int) -> Tensor:
    """p[i, 2j] = sin(i·ω_j) and p[i, 2j+1] = cos(i·ω_j), with ω_j = 10000^(−2j/d)."""
    # The cached tensor may later take part in training, and on any device.
    with torch.inference_mode(False), torch.device("cpu"):
        angles = torch.arange(length)[:, None] * 10000 ** (-torch.arange(0, width, 2) / width)
        return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)[:, :width]


class Block(nn.Module):
    """Self-attention, cross-attention if it decodes, and a feed-forward network.

    Each of these sublayers f gives x ← LayerNorm(x + dropout(f(x))).
    """

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        d = config.width
        self.self_attention = MultiHeadAttention(d, config.heads, scaled=config.scaled)
        sublayers = ["self_attention"]
        if config.cross:
            self.cross_attention = MultiHeadAttention(d, config.heads, scaled=config.scaled)
            sublayers.append("cross_attention")
        self.feed_forward = nn.Sequential(
            nn.Linear(d, config.inner * d), nn.ReLU(), nn.Linear(config.inner * d, d)
        )
        self.norms = nn.ModuleDict({name: nn.LayerNorm(d) for name in [*sublayers, "feed_forward"]})
        self.dropout = nn.Dropout(config.dropout)

    def forward(
        self, x: Tensor, own: KeysValues, source: KeysValues | None = None
    ) -> tuple[Tensor, Attention, Attention | None]:
        """x [batch, query, width] → the same shape. The keys may come from more positions than x holds."""
        y, self_attention = self.self_attention(x, own.k, own.v, mask=own.mask)
        x = self.norms["self_attention"](x + self.dropout(y))
        cross_attention = None
        if source:
            y, cross_attention = self.cross_attention(x, source.k, source.v, mask=source.mask)
            x = self.norms["cross_attention"](x + self.dropout(y))
        x = self.norms["feed_forward"](x + self.dropout(self.feed_forward(x)))
        return x, self_attention, cross_attention


class Stack(nn.Module):
    """Blocks, one on another. With a cache, it goes on from the tokens that it has read."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.config = config
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.layers))

    def __iter__(self) -> Iterator[Block]:
        return cast(Iterator[Block], iter(self.blocks))

    def init_cache(self, encoded: Tensor, mask: Tensor) -> KVCache:
        """An encoder's outputs [batch, key, width], as each block's keys and values."""
        return KVCache(
            source=tuple(KeysValues(*block.cross_attention.project(encoded), mask) for block in self)
        )

    def add_positions(self, embedded: Tensor, start: int = 0) -> Tensor:
        """embedding·√d + position, counted from `start`. The book gives every generated token position 0."""
        _, time, d = embedded.shape
        x = embedded * math.sqrt(d)
        return x + positional_encoding(start + time, d)[start:].to(x.device) if self.config.positions else x

    def forward(
        self,
        x: Tensor,
        cache: KVCache | None = None,
        *,
        mask: Tensor | None = None,
        only: Tensor | None = None,
    ) -> StackOutput:
        """x is [batch, time, width]. With `only` [batch, place], the top block works out just those."""
        (batch, time, _), cache = x.shape, cache or KVCache()
        if self.config.causal and time > 1:  # in evaluation too, unlike the book's
            mask = causal_mask(time, cache.length + time)
        states, self_attention, cross_attention, past = [x], [], [], []
        for n, block in enumerate(self):
            k, v = block.self_attention.project(x)
            if cache.past:
                k, v = torch.cat([cache.past[n].k, k], 2), torch.cat([cache.past[n].v, v], 2)
            past.append(KeysValues(k, v))
            if only is not None and n == self.config.layers - 1:
                x, mask = pick(x, only), None if mask is None else pick(mask.expand(batch, time, -1), only)
            x, to_self, to_source = block(
                x, KeysValues(k, v, mask), cache.source[n] if cache.source else None
            )
            states.append(x)
            self_attention.append(to_self)
            if to_source:
                cross_attention.append(to_source)
        return StackOutput(states, self_attention, cross_attention, KVCache(tuple(past), cache.source))


def pick(x: Tensor, places: Tensor) -> Tensor:
    """x [batch, time, feature] at places [batch, place]."""
    return x.gather(1, places[..., None].expand(-1, -1, x.shape[-1]))
