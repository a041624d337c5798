"""The encoder-decoder interface (the book's 9.6), and the two ways to drive a decoder."""

from abc import ABC, abstractmethod
from typing import Protocol, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from engine.nn.attention import Attention
from engine.nn.output import unigram_bias
from engine.text.search import NextTokens, Tokens
from engine.translation.dataset import BOS, EOS, PAD, Dataset

AttentionMaps = dict[str, list[Attention]]  # "encoder", "decoder" or "cross" → each layer's attention


class DecoderState(Protocol):
    """What passes from one decoding step to the next."""

    def select(self, rows: Tensor) -> Self: ...


class Translator[State: DecoderState](nn.Module, ABC):
    """The encoder maps a source to a state. The decoder maps tokens and a state to outputs and a state."""

    def __init__(self, dataset: Dataset, width: int, *, init_scale: float = 1.0) -> None:
        super().__init__()
        self.source_embedding = nn.Embedding(len(dataset.source.vocabulary), width)
        self.target_embedding = nn.Embedding(len(dataset.target.vocabulary), width)
        for embedding in (self.source_embedding, self.target_embedding):
            nn.init.normal_(embedding.weight, std=init_scale * width**-0.5)
        self.bias = unigram_bias(dataset.target.vocabulary.counts)

    @abstractmethod
    def encode(self, source: Tensor) -> tuple[State, AttentionMaps]:
        """source [batch, time], with padding, which changes nothing."""

    @abstractmethod
    def decode(self, tokens: Tensor, state: State) -> tuple[Tensor, State, AttentionMaps]:
        """tokens [batch, time] → outputs [batch, time, width]. One call or several give the same."""

    def logits(self, outputs: Tensor, among: Tensor | None = None) -> Tensor:
        """[…, width] → […, token], for all tokens or some. Each is scored with its own embedding."""
        if among is None:
            return linear(outputs, self.target_embedding.weight, self.bias)
        return linear(outputs, self.target_embedding(among), self.bias[among])

    def likeliest(self, outputs: Tensor) -> Tensor:
        """Never <unk>, <pad> or <bos>. NumPy's argmax is several times faster than torch's."""
        return EOS + torch.as_tensor(self.logits(outputs).numpy(force=True)[:, EOS:].argmax(1))

    def forward(self, source: Tensor, target: Tensor) -> tuple[Tensor, AttentionMaps]:
        """Teacher forcing: the decoder reads <bos> and then the true target, one token behind."""
        state, encoding = self.encode(source)
        outputs, _, decoding = self.decode(pad(target[:, :-1], (1, 0), value=BOS), state)
        return outputs, encoding | decoding

    @torch.inference_mode()
    def greedy(self, source: Tensor, steps: int) -> Tensor:
        """Free running: the decoder reads its own choices."""
        written, rows = torch.full((len(source), steps), PAD), torch.arange(len(source))
        (state, _), tokens = self.encode(source), torch.full((len(source),), BOS)
        for step in range(steps):
            outputs, state, _ = self.decode(tokens[:, None], state)
            written[rows, step] = tokens = self.likeliest(outputs[:, 0])
            if not (going := tokens != EOS).any():
                break
            rows, tokens, state = rows[going], tokens[going], state.select(going)
        return written

    def next_tokens(self, source: Tensor) -> NextTokens:
        """The decoder of one source [1, time], for a search. It keeps the state of the last prefixes."""
        with torch.inference_mode():
            start, _ = self.encode(source)
        state, last = start, dict[Tokens, int]()

        @torch.inference_mode()
        def next_tokens(prefixes: list[Tokens]) -> NDArray[np.float64]:
            nonlocal state, last
            tokens = torch.tensor([(BOS, *prefix) for prefix in prefixes])
            if all(prefix and prefix[:-1] in last for prefix in prefixes):
                tokens, state = tokens[:, -1:], state.select(torch.tensor([last[p[:-1]] for p in prefixes]))
            else:
                state = start.select(torch.zeros(len(prefixes), dtype=torch.long))
            outputs, state, _ = self.decode(tokens, state)
            last = {prefix: row for row, prefix in enumerate(prefixes)}
            log_p = self.logits(outputs[:, -1]).log_softmax(-1).double().numpy(force=True)
            log_p[:, :EOS] = -np.inf
            return log_p

        return next_tokens
