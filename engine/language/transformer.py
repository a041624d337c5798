"""A causal Transformer as a language model. It has no state, only a window of the last tokens."""

from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from engine.language.model import LanguageModel
from engine.nn.attention import Attention
from engine.nn.transformer import Stack, TransformerConfig
from engine.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from engine.language.spec import LanguageSpec


class TransformerModel(LanguageModel):
    def __init__(self, spec: LanguageSpec, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary, spec.hidden)
        self.add_head(spec, vocabulary, spec.hidden)
        assert self.embedding
        nn.init.normal_(self.embedding.weight, std=spec.hidden**-0.5)
        self.span = spec.span
        self.stack = Stack(
            TransformerConfig(spec.hidden, spec.heads, spec.layers, spec.dropout, inner=2, causal=True)
        )

    def forward(self, ids: Tensor, state: Tensor | None = None) -> tuple[Tensor, None]:
        """A text longer than the window is read in windows that overlap by half.

        Each after the first reports its second half, so every token has at least half a window before it.
        """
        (batch, time), hop = ids.shape, self.span // 2
        if time <= self.span:
            return self.attend(ids)[0], None
        windows = pad(ids, (0, -(time - self.span) % hop)).unfold(1, self.span, hop)
        outputs = self.attend(windows.flatten(0, 1))[0].unflatten(0, (batch, -1))
        return torch.cat([outputs[:, 0], outputs[:, 1:, -hop:].flatten(1, 2)], 1)[:, :time], None

    def attend(self, ids: Tensor) -> tuple[Tensor, list[Attention]]:
        output = self.stack(self.stack.add_positions(self.embed(ids)))
        return output.hidden_states[-1], output.self_attention
