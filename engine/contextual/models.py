"""Three ways to make a word's vector depend on its sentence (the book's 14.8)."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from engine.contextual.dataset import FIRST_WORD, PAD, SEP
from engine.contextual.spec import PretrainSpec
from engine.nn.attention import Attention, causal_mask
from engine.nn.output import unigram_bias
from engine.nn.transformer import Block, Keys, Shape
from engine.text.vocabulary import Vocabulary

TOKEN_SPREAD, SEGMENT_SPREAD = 0.4, 0.6  # at first, beside the positions' 0.7


@dataclass(frozen=True)
class Pass:
    """What a model worked out for a batch."""

    layers: list[Tensor]  # each [batch, time, width]; the first is the input to the others
    attention: list[Attention] = field(default_factory=list)


class Model(nn.Module, ABC):
    def __init__(self, spec: PretrainSpec, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.width = spec.width
        self.token = nn.Embedding(len(vocabulary), spec.width)
        nn.init.normal_(self.token.weight, std=TOKEN_SPREAD * spec.width**-0.5)
        self.bias = unigram_bias(vocabulary.counts[FIRST_WORD:])
        self.dropout = nn.Dropout(spec.dropout)

    @abstractmethod
    def forward(self, ids: Tensor, segments: Tensor) -> Pass:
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

    def __init__(self, spec: PretrainSpec, vocabulary: Vocabulary) -> None:
        super().__init__(spec, vocabulary)
        d = spec.width
        frequencies = (1.9 * 8 ** -torch.linspace(0, 1, max(d // spec.heads // 2, 2))).repeat(d)[: -(-d // 2)]
        angles = torch.arange(2 * spec.max_tokens + 3)[:, None] * frequencies
        angles = angles + 2 * math.pi * torch.rand(len(frequencies))
        self.position = nn.Parameter(
            torch.stack([angles.sin(), angles.cos()], -1).flatten(1)[:, :d] * d**-0.5
        )
        blocks = [Block(Shape(d, spec.heads, 1, spec.dropout, inner=2)) for _ in range(spec.layers)]
        for block in blocks[:-1] or blocks:
            for projection in (block.own.w_q, block.own.w_k):
                projection.weight.detach().mul_(0.5).add_(0.7 * torch.eye(d))
        self.blocks = nn.Sequential(*blocks)

    def embeddings(self, ids: Tensor, segments: Tensor) -> dict[str, Tensor]:
        """The terms of the input, each [batch, time, width]."""
        position = self.position[: ids.shape[1]].expand(len(ids), -1, -1)
        return {"token": self.token(ids), "position": position}

    @abstractmethod
    def mask(self, ids: Tensor) -> Tensor: ...

    @abstractmethod
    def summary_place(self, ids: Tensor) -> Tensor:
        """[batch, 1]: the place whose vector stands for the whole input."""

    def forward(self, ids: Tensor, segments: Tensor, *, only: Tensor | None = None) -> Pass:
        """With `only` [batch, place], the top layer works out those places alone, which is much quicker."""
        x = self.dropout(sum(self.embeddings(ids, segments).values()) * math.sqrt(self.width))
        found, mask = Pass([x]), self.mask(ids)
        for block in self.blocks:
            assert isinstance(block, Block)
            k, v = block.own.project(x)
            if only is not None and block is self.blocks[-1]:
                x, mask = pick(x, only), pick(mask.expand(*ids.shape, -1), only)
            x, seen = block(x, Keys(k, v, mask))
            found.layers.append(x)
            found.attention.append(seen["own"])
        return found


class Bert(Transformer):
    """The input is token + segment + position, and every token sees every other.

    Google's BERT differs in small ways: GELU, a norm after the sum, and label 0 for "is next".
    """

    def __init__(self, spec: PretrainSpec, vocabulary: Vocabulary) -> None:
        super().__init__(spec, vocabulary)
        d = spec.width
        self.segment = nn.Embedding(2, d)
        nn.init.normal_(self.segment.weight, std=SEGMENT_SPREAD * d**-0.5)
        self.is_next = nn.Sequential(nn.Linear(d, d), nn.Tanh(), nn.Linear(d, 2))  # reads <cls>; 1 is yes

    def embeddings(self, ids: Tensor, segments: Tensor) -> dict[str, Tensor]:
        terms = super().embeddings(ids, segments)
        return {"token": terms["token"], "segment": self.segment(segments), "position": terms["position"]}

    def mask(self, ids: Tensor) -> Tensor:
        return (ids != PAD)[:, None]

    def summary_place(self, ids: Tensor) -> Tensor:
        return torch.zeros_like(ids[:, :1])


class Gpt(Transformer):
    """The input is token + position, and a token sees no later one."""

    def mask(self, ids: Tensor) -> Tensor:
        return causal_mask(ids.shape[1], ids.shape[1])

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

    def forward(self, ids: Tensor, segments: Tensor) -> Pass:
        places, lengths = torch.arange(ids.shape[1]), (ids != PAD).sum(1, keepdim=True)
        mirrored = torch.where(places < lengths, lengths - 1 - places, places)  # the padding stays at the end
        e = self.token(ids) * math.sqrt(self.width)
        ahead, back, layers = e, pick(e, mirrored), [torch.cat([e, e], -1)]
        for n, (forwards, backwards) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            skip = float(n > 0)  # as in the paper, a residual connection joins the LSTM layers
            ahead = forwards(self.dropout(ahead))[0] + skip * ahead
            back = backwards(self.dropout(back))[0] + skip * back
            layers.append(torch.cat([ahead, pick(back, mirrored)], -1))
        return Pass(layers)

    def logits(self, outputs: Tensor) -> Tensor:
        return super().logits(self.norm(outputs))


def guessing(kind: str, top: Tensor) -> dict[str, Tensor]:
    """For each side that a model reads, the vectors [batch, time, width] that predict each place's word."""
    if kind == "bert":
        return {"both": top}
    if kind == "gpt":
        return {"left": top.roll(1, 1)}
    ahead, back = top.chunk(2, -1)
    return {"left": ahead.roll(1, 1), "right": back.roll(-1, 1)}


def pick(x: Tensor, places: Tensor) -> Tensor:
    """x [batch, time, feature] at places [batch, place]."""
    return x.gather(1, places[..., None].expand(-1, -1, x.shape[-1]))


def build(spec: PretrainSpec, vocabulary: Vocabulary) -> Model:
    models: dict[str, type[Bert | Gpt | Elmo]] = {"bert": Bert, "gpt": Gpt, "elmo": Elmo}
    return models[spec.model](spec, vocabulary)
