"""The Transformer's parts (the book's 10.6 and 10.7)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from engine.nn.attention import Attention, MultiHeadAttention, causal_mask

Memory = dict[str, Tensor]  # what passes from one decoding step to the next; each tensor is batch first


@dataclass(frozen=True)
class Shape:
    width: int
    heads: int
    layers: int
    dropout: float = 0.0
    inner: int = 1  # the feed-forward network's width, in multiples of `width`
    causal: bool = False  # a position sees no later one
    cross: bool = False  # each block also attends to an encoder's outputs
    positions: bool = True
    scaled: bool = True


class Keys(NamedTuple):
    """What queries may look at."""

    k: Tensor
    v: Tensor
    mask: Tensor | None


@lru_cache(maxsize=256)
def positional_encoding(length: int, width: int) -> Tensor:
    """p[i, 2j] = sin(i·ω_j) and p[i, 2j+1] = cos(i·ω_j), with ω_j = 10000^(−2j/d)."""
    with (
        torch.inference_mode(False),
        torch.device("cpu"),
    ):  # the cached tensor may later take part in training
        angles = torch.arange(length)[:, None] * 10000 ** (-torch.arange(0, width, 2) / width)
        return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)[:, :width]


class Block(nn.Module):
    """Self-attention, cross-attention if it decodes, and a feed-forward network.

    Each of these sublayers f gives x ← LayerNorm(x + dropout(f(x))).
    """

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        d = shape.width
        self.own = MultiHeadAttention(d, shape.heads, scaled=shape.scaled)
        self.cross = MultiHeadAttention(d, shape.heads, scaled=shape.scaled) if shape.cross else None
        self.feed_forward = nn.Sequential(
            nn.Linear(d, shape.inner * d), nn.ReLU(), nn.Linear(shape.inner * d, d)
        )
        self.norms = nn.ModuleDict(
            {name: nn.LayerNorm(d) for name in ["own", *["cross"] * shape.cross, "feed"]}
        )
        self.dropout = nn.Dropout(shape.dropout)

    def forward(self, x: Tensor, own: Keys, cross: Keys | None = None) -> tuple[Tensor, dict[str, Attention]]:
        """x [batch, query, width] → the same shape. The keys may come from more positions than x holds."""
        seen = {}
        for name, layer, keys in (("own", self.own, own), ("cross", self.cross, cross)):
            if layer and keys:
                y, seen[name] = layer(x, keys.k, keys.v, mask=keys.mask)
                x = self.norms[name](x + self.dropout(y))
        return self.norms["feed"](x + self.dropout(self.feed_forward(x))), seen


class Stack(nn.Module):
    """Blocks over embedding·√d + position. With a memory, it goes on from the tokens that it has read."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.blocks = nn.ModuleList(Block(shape) for _ in range(shape.layers))

    def __iter__(self) -> Iterator[Block]:
        return cast(Iterator[Block], iter(self.blocks))

    def remember(self, encoded: Tensor, mask: Tensor) -> Memory:
        """An encoder's outputs [batch, key, width], as each block's keys and values."""
        memory = {"mask": mask}
        for n, block in enumerate(self):
            assert block.cross
            memory[f"cross keys {n}"], memory[f"cross values {n}"] = block.cross.project(encoded)
        return memory

    def forward(
        self, embedded: Tensor, memory: Memory, *, mask: Tensor | None = None
    ) -> tuple[Tensor, Memory, dict[str, list[Attention]]]:
        """embedded [batch, time, width] → outputs of that shape, the new memory, and each layer's attention.

        Positions count on from the memory. The book's decoder gives every generated token position 0.
        """
        (_, time, d), memory = embedded.shape, dict(memory)
        start = memory["keys 0"].shape[2] if "keys 0" in memory else 0
        x = embedded * math.sqrt(d)
        if self.shape.positions:
            x = x + positional_encoding(start + time, d)[start:].to(x.device)
        if self.shape.causal and time > 1:  # in evaluation too, unlike the book's
            mask = causal_mask(time, start + time)

        seen: dict[str, list[Attention]] = {"own": [], "cross": []}
        for n, block in enumerate(self):
            k, v = block.own.project(x)
            if start:
                k, v = torch.cat([memory[f"keys {n}"], k], 2), torch.cat([memory[f"values {n}"], v], 2)
            memory[f"keys {n}"], memory[f"values {n}"] = k, v
            source = (
                Keys(memory[f"cross keys {n}"], memory[f"cross values {n}"], memory["mask"])
                if block.cross
                else None
            )
            x, attention = block(x, Keys(k, v, mask), source)
            for name, found in attention.items():
                seen[name].append(found)
        return x, memory, seen
