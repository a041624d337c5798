"""What every neural language model shares, and the recurrent one (the book's 8.6, 9.3 and 9.4)."""

from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, one_hot, pad

from engine.nn.cells import Cell
from engine.nn.output import unigram_bias
from engine.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from engine.language.spec import LanguageSpec


class LanguageModel(nn.Module):
    """The two ends: from tokens to vectors, and from a vector H_t to P(x_{t+1} | x_1 … x_t).

    A subclass maps ids [batch, time] and a state to the vectors [batch, time, hidden] and the next state.
    """

    def __init__(self, vocabulary: Vocabulary, embedding: int) -> None:
        super().__init__()
        self.size = len(vocabulary)
        self.embedding = nn.Embedding(self.size, embedding) if embedding else None

    def add_head(self, spec: LanguageSpec, vocabulary: Vocabulary, outputs: int) -> None:
        self.dropout, self.tied = nn.Dropout(spec.dropout), spec.tied
        width = self.embedding.embedding_dim if self.embedding and spec.tied else self.size
        self.head = nn.Linear(outputs, width, bias=False)
        self.bias = unigram_bias(0 * vocabulary.counts if spec.preset == "book" else vocabulary.counts)
        if self.embedding and spec.tied:
            nn.init.normal_(self.embedding.weight, std=0.1)

    def initial_state(self, batch: int) -> Tensor | None:
        """If training carries a state from one batch to the next."""
        return None

    def embed(self, ids: Tensor) -> Tensor:
        return self.embedding(ids) if self.embedding else one_hot(ids, self.size).float()

    def logits(self, outputs: Tensor) -> Tensor:
        """[…, hidden] → […, vocabulary]"""
        projected = self.head(self.dropout(outputs))
        return (
            linear(projected, self.embedding.weight, self.bias)
            if self.embedding and self.tied
            else projected + self.bias
        )


class RecurrentModel(LanguageModel):
    """H_t = cell(E[x_t], H_{t−1}) and P(x_{t+1} | x_1 … x_t) = softmax(H_t·W + b).

    With `direction="both"`, a second layer reads from the right, and H_t joins the two states. That second
    state has read x_{t+1}: the answer. With `"blank"` it is taken from step t + 2, so only x_{t+1} is hidden.
    """

    def __init__(self, cell: Cell, spec: LanguageSpec, vocabulary: Vocabulary) -> None:
        both = spec.direction != "forward"
        super().__init__(vocabulary, spec.embedding)
        self.cell, self.direction = cell, spec.direction
        self.layers = cell.layer()(
            spec.embedding or self.size,
            spec.hidden,
            spec.layers,
            batch_first=True,
            bidirectional=both,
            dropout=spec.dropout if spec.layers > 1 else 0,
        )
        self.add_head(spec, vocabulary, 2 * spec.hidden if both else spec.hidden)

    def initial_state(self, batch: int) -> Tensor | None:
        if self.layers.bidirectional:
            return None
        parts = 2 if self.cell.has_cell_state else 1
        return torch.zeros(parts, self.layers.num_layers, batch, self.layers.hidden_size)

    def forward(self, ids: Tensor, state: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """ids [batch, time] → the top layer's outputs [batch, time, hidden], and the state to go on from.

        The state is [part, layer, batch, hidden]. Its parts are H and, for an LSTM, C.
        """
        is_lstm = self.cell.has_cell_state
        outputs, after = self.layers(
            self.embed(ids), None if state is None else tuple(state) if is_lstm else state[0]
        )
        if self.direction == "blank":
            left, right = outputs.chunk(2, dim=-1)
            outputs = torch.cat([left, pad(right, (0, 0, 0, 2))[:, 2:]], dim=-1)
        return outputs, torch.stack(after) if is_lstm else after[None]
