"""Three ways to make a word's vector depend on its sentence (the book's 14.8)."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from engine.contextual.dataset import FIRST_WORD, PAD, SEP
from engine.nn.attention import Attention
from engine.nn.output import unigram_bias
from engine.nn.transformer import Stack, TransformerConfig, pick
from engine.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from engine.contextual.spec import PretrainSpec

TOKEN_SCALE, SEGMENT_SCALE = 0.4, 0.6  # at first, beside the positions' 0.7


@dataclass(frozen=True)
class ModelOutput:
    """What a model worked out for a batch."""

    layers: list[Tensor]  # each [batch, time, width]; the first is the input to the others
    attention: list[Attention] = field(default_factory=list)


class Model(nn.Module, ABC):
    def __init__(self, spec: PretrainSpec, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.width = spec.width
        self.token = nn.Embedding(len(vocabulary), spec.width)
        nn.init.normal_(self.token.weight, std=TOKEN_SCALE * spec.width**-0.5)
        self.bias = unigram_bias(vocabulary.counts[FIRST_WORD:])
        self.dropout = nn.Dropout(spec.dropout)

    @abstractmethod
    def forward(self, ids: Tensor, segments: Tensor) -> ModelOutput:
        """Both are [batch, time]. Padding changes nothing."""

    def logits(self, outputs: Tensor) -> Tensor:
        """[…, width] → […, word], from id `FIRST_WORD` on. Each word is scored with its own embedding."""
        return linear(outputs, self.token.weight[FIRST_WORD:], self.bias)


class Transformer(Model):
    """Blocks over a sum of learned embeddings. As in the book, the norm follows each residual sum.

    Two choices of initial weights let it learn in seconds. Positions start as short waves, so that
    neighbours are alike. Below the top layer, W_q and W_k start near the identity, so that a query first
    looks at keys like itself (Trockman and Kolter, 2023). Training is free to change both.
    """

    is_causal: bool

    def __init__(self, spec: PretrainSpec, vocabulary: Vocabulary) -> None:
        super().__init__(spec, vocabulary)
        d = spec.width
        frequencies = (1.9 * 8 ** -torch.linspace(0, 1, max(d // spec.heads // 2, 2))).repeat(d)[: -(-d // 2)]
        angles = torch.arange(2 * spec.max_tokens + 3)[:, None] * frequencies
        angles = angles + 2 * math.pi * torch.rand(len(frequencies))
        self.position = nn.Parameter(
            torch.stack([angles.sin(), angles.cos()], -1).flatten(1)[:, :d] * d**-0.5
        )
        self.stack = Stack(
            TransformerConfig(d, spec.heads, spec.layers, spec.dropout, inner=2, causal=self.is_causal)
        )
        blocks = list(self.stack)
        for block in blocks[:-1] or blocks:
            for projection in (block.self_attention.w_q, block.self_attention.w_k):
                projection.weight.detach().mul_(0.5).add_(0.7 * torch.eye(d))

    def embeddings(self, ids: Tensor, segments: Tensor) -> dict[str, Tensor]:
        """The terms of the input, each [batch, time, width]."""
        position = self.position[: ids.shape[1]].expand(len(ids), -1, -1)
        return {"token": self.token(ids), "position": position}

    @abstractmethod
    def summary_place(self, ids: Tensor) -> Tensor:
        """[batch, 1]: the place whose vector stands for the whole input."""

    def forward(self, ids: Tensor, segments: Tensor, *, only: Tensor | None = None) -> ModelOutput:
        """With `only` [batch, place], the top layer works out those places alone, which is much quicker."""
        x = self.dropout(sum(self.embeddings(ids, segments).values()) * math.sqrt(self.width))
        output = self.stack(x, mask=None if self.is_causal else (ids != PAD)[:, None], only=only)
        return ModelOutput(output.hidden_states, output.self_attention)


class Bert(Transformer):
    """The input is token + segment + position, and every token sees every other.

    Google's BERT differs in small ways: GELU, a norm after the sum, and label 0 for "is next".
    """

    is_causal = False

    def __init__(self, spec: PretrainSpec, vocabulary: Vocabulary) -> None:
        super().__init__(spec, vocabulary)
        d = spec.width
        self.segment = nn.Embedding(2, d)
        nn.init.normal_(self.segment.weight, std=SEGMENT_SCALE * d**-0.5)
        self.is_next = nn.Sequential(nn.Linear(d, d), nn.Tanh(), nn.Linear(d, 2))  # reads <cls>; 1 is yes

    def embeddings(self, ids: Tensor, segments: Tensor) -> dict[str, Tensor]:
        terms = super().embeddings(ids, segments)
        return {"token": terms["token"], "segment": self.segment(segments), "position": terms["position"]}

    def summary_place(self, ids: Tensor) -> Tensor:
        return torch.zeros_like(ids[:, :1])


class Gpt(Transformer):
    """The input is token + position, and a token sees no later one."""

    is_causal = True

    def summary_place(self, ids: Tensor) -> Tensor:
        """Only the last token has seen all the others."""
        return ((ids == SEP) * torch.arange(ids.shape[1])).argmax(1, keepdim=True)


class Elmo(Model):
    """Two LSTM language models that share only their embedding. A layer's vector is [h→_t; h←_t].

    Neither may read the other's states, or it would see the word that it has to predict.
    """

    def __init__(self, spec: PretrainSpec, vocabulary: Vocabulary) -> None:
        super().__init__(spec, vocabulary)
        d = spec.width
        self.forwards, self.backwards = (
            nn.ModuleList(nn.LSTM(d, d, batch_first=True) for _ in range(spec.layers)) for _ in range(2)
        )
        self.norm = nn.LayerNorm(d)

    def forward(self, ids: Tensor, segments: Tensor) -> ModelOutput:
        places, lengths = torch.arange(ids.shape[1]), (ids != PAD).sum(1, keepdim=True)
        mirrored = torch.where(places < lengths, lengths - 1 - places, places)  # the padding stays at the end
        e = self.token(ids) * math.sqrt(self.width)
        ahead, back, layers = e, pick(e, mirrored), [torch.cat([e, e], -1)]
        for n, (forwards, backwards) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            skip = float(n > 0)  # as in the paper, a residual connection joins the LSTM layers
            ahead = forwards(self.dropout(ahead))[0] + skip * ahead
            back = backwards(self.dropout(back))[0] + skip * back
            layers.append(torch.cat([ahead, pick(back, mirrored)], -1))
        return ModelOutput(layers)

    def logits(self, outputs: Tensor) -> Tensor:
        return super().logits(self.norm(outputs))


def prediction_states(sides: tuple[str, ...], top: Tensor) -> dict[str, Tensor]:
    """For each side that a model reads, the vectors [batch, time, width] that predict each place's word."""
    parts = zip(sides, top.chunk(len(sides), -1), strict=True)
    return {side: h if side == "both" else h.roll(1 if side == "left" else -1, 1) for side, h in parts}
