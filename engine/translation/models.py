"""Four translators: plain seq2seq (9.7), Bahdanau's (10.4), Luong's, and the Transformer (10.7)."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from engine.nn.attention import Attention, additive_scores, dot_scores, masked_softmax
from engine.nn.transformer import KeysValues, KVCache, Stack, TransformerConfig
from engine.translation.dataset import PAD, Dataset
from engine.translation.translator import AttentionMaps, Translator

if TYPE_CHECKING:
    from engine.translation.spec import TranslationSpec

WORD_SHARE = 3


@dataclass(frozen=True)
class RecurrentState:
    s: Tensor  # the decoder's hidden state [batch, width]
    cell: Tensor
    source: KeysValues  # all that the decoder knows of the source

    def select(self, rows: Tensor) -> Self:
        return type(self)(self.s[rows], self.cell[rows], self.source.select(rows))


class Recurrent(Translator[RecurrentState]):
    """A bidirectional LSTM reads the source, and its last states start the decoder.

    The output is LayerNorm(W·[s_t; c_t]), from the decoder's state s_t and the context c_t.
    """

    def __init__(self, spec: TranslationSpec, dataset: Dataset) -> None:
        super().__init__(dataset, spec.width)
        self.width = d = spec.width
        self.encoder = nn.LSTM(d, (d + 1) // 2, spec.layers, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(spec.dropout)
        self.head = nn.Linear(2 * d, d)

    def read(self, source: Tensor) -> RecurrentState:
        """Unlike the book's encoder, this one stops at each sentence's end and does not read the padding.

        A value is h_j + 3·e_j. The state h_j knows its neighbours too, so with that alone, attention
        could look beside a word and still succeed. With the embedding e_j, it pays to look at the word.
        """
        e, mask = self.source_embedding(source), source != PAD
        if mask.all():  # as in most batches; packing is slower
            h, last = self.encoder(e)
        else:
            h, last = self.encoder(
                pack_padded_sequence(e, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False)
            )
            h, _ = pad_packed_sequence(h, batch_first=True, total_length=source.shape[1])
        s, cell = (torch.cat([part[-2], part[-1]], -1)[:, : self.width] for part in last)
        values = h[..., : self.width] + WORD_SHARE * e
        return RecurrentState(s, cell, KeysValues(values, values, mask[:, None]))

    def output(self, s: Tensor, c: Tensor) -> Tensor:
        return layer_norm(self.head(self.dropout(torch.cat([s, c], -1))), (self.width,))


class Seq2Seq(Recurrent):
    """s_t = LSTM([y_{t−1}; c], s_{t−1}), where c = h_T is all that the decoder learns of the source.

    The context stays the encoder's at every step. The book's becomes the decoder's own once it generates.
    """

    def __init__(self, spec: TranslationSpec, dataset: Dataset) -> None:
        super().__init__(spec, dataset)
        self.decoder = nn.LSTM(2 * spec.width, spec.width, batch_first=True)

    def encode(self, source: Tensor) -> tuple[RecurrentState, AttentionMaps]:
        state = self.read(source)
        return replace(state, source=KeysValues(state.s, state.s)), {}

    def decode(self, tokens: Tensor, state: RecurrentState) -> tuple[Tensor, RecurrentState, AttentionMaps]:
        c = state.source.v[:, None].expand(-1, tokens.shape[1], -1)
        s, state = _go_on(self.decoder, torch.cat([self.target_embedding(tokens), c], -1), state)
        return self.output(s, c), state, {}


class Bahdanau(Recurrent):
    """c_t = Σ_j α(s_{t−1}, h_j)·h_j with the additive score, then s_t = GRU([y_{t−1}; c_t], s_{t−1}).

    The query is the previous state, so the steps cannot be taken at once.
    """

    def __init__(self, spec: TranslationSpec, dataset: Dataset) -> None:
        super().__init__(spec, dataset)
        d, hidden = spec.width, 2 * spec.width // 3
        self.decoder = nn.GRUCell(2 * d, d)
        self.w_q, self.w_k = nn.Linear(d, hidden, bias=False), nn.Linear(d, hidden, bias=False)
        # tanh is bounded, so scores can lie far apart, and weights be sharp, only if w_v is large.
        self.w_v = nn.Parameter(3 * torch.randn(hidden) * hidden**-0.5)

    def encode(self, source: Tensor) -> tuple[RecurrentState, AttentionMaps]:
        state = self.read(source)
        return replace(state, source=state.source._replace(k=self.w_k(state.source.v))), {}

    def decode(self, tokens: Tensor, state: RecurrentState) -> tuple[Tensor, RecurrentState, AttentionMaps]:
        s, (k, v, mask), steps = state.s, state.source, []
        for y in self.target_embedding(tokens).unbind(1):
            q = self.w_q(s)[:, None]
            scores = additive_scores(q, k, self.w_v)
            weights = masked_softmax(scores, mask=mask)
            c = (weights.mT * v).sum(1)
            s = self.decoder(torch.cat([y, c], -1), s)
            steps.append((s[:, None], c[:, None], q, scores, weights))
        states, c, q, scores, weights = (torch.cat(parts, 1) for parts in zip(*steps, strict=True))
        return self.output(states, c), replace(state, s=s), _one_head(q, k, scores, weights)


class Luong(Recurrent):
    """s_t = LSTM(y_{t−1}, s_{t−1}), then c_t = Σ_j softmax_j(s_tᵀ·W·h_j)·h_j.

    The query is the present state, and c_t is not fed back, so all steps attend at once.
    """

    def __init__(self, spec: TranslationSpec, dataset: Dataset) -> None:
        super().__init__(spec, dataset)
        self.decoder = nn.LSTM(spec.width, spec.width, batch_first=True)
        self.w_k = nn.Linear(spec.width, spec.width, bias=False)

    def encode(self, source: Tensor) -> tuple[RecurrentState, AttentionMaps]:
        state = self.read(source)
        return replace(state, source=state.source._replace(k=self.w_k(state.source.v))), {}

    def decode(self, tokens: Tensor, state: RecurrentState) -> tuple[Tensor, RecurrentState, AttentionMaps]:
        s, state = _go_on(self.decoder, self.target_embedding(tokens), state)
        k, v, mask = state.source
        scores = dot_scores(s, k, scaled=False)
        weights = masked_softmax(scores, mask=mask)
        return self.output(s, weights @ v), state, _one_head(s, k, scores, weights)


class Transformer(Translator[KVCache]):
    def __init__(self, spec: TranslationSpec, dataset: Dataset) -> None:
        super().__init__(dataset, spec.width, init_scale=0.4)
        config = TransformerConfig(
            spec.width,
            spec.heads,
            spec.layers,
            spec.dropout,
            inner=2 if spec.preset == "book" else 1,
            positions=spec.without != "positions",
            scaled=spec.without != "scaling",
        )
        self.encoder = Stack(config)
        self.decoder = Stack(replace(config, cross=True, causal=spec.without != "mask"))

    def encode(self, source: Tensor) -> tuple[KVCache, AttentionMaps]:
        mask = (source != PAD)[:, None]
        output = self.encoder(self.encoder.add_positions(self.source_embedding(source)), mask=mask)
        return self.decoder.init_cache(output.hidden_states[-1], mask), {"encoder": output.self_attention}

    def decode(self, tokens: Tensor, state: KVCache) -> tuple[Tensor, KVCache, AttentionMaps]:
        output = self.decoder(self.decoder.add_positions(self.target_embedding(tokens), state.length), state)
        attention = {"decoder": output.self_attention, "cross": output.cross_attention}
        return output.hidden_states[-1], output.cache, attention

    def ablate_head(self, kind: str, layer: int, head: int) -> None:
        block = list(self.encoder if kind == "encoder" else self.decoder)[layer]
        (block.cross_attention if kind == "cross" else block.self_attention).ablate_head(head)


def _go_on(lstm: nn.LSTM, x: Tensor, state: RecurrentState) -> tuple[Tensor, RecurrentState]:
    states, (s, cell) = lstm(x, (state.s[None], state.cell[None]))
    return states, replace(state, s=s[0], cell=cell[0])


def _one_head(*parts: Tensor) -> AttentionMaps:
    return {"cross": [Attention(*(part[:, None] for part in parts))]}
