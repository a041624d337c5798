"""Four translators: plain seq2seq (9.7), Bahdanau's (10.4), Luong's, and the Transformer (10.7)."""

from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from engine.nn.attention import Attention, additive_scores, dot_scores, masked_softmax
from engine.nn.transformer import Memory, Shape, Stack
from engine.translation.dataset import PAD, Dataset
from engine.translation.spec import TranslationSpec
from engine.translation.translator import Seen, Translator

WORD_SHARE = 3


class Recurrent(Translator):
    """A bidirectional LSTM reads the source, and its last states start the decoder.

    The output is LayerNorm(W·[s_t; c_t]), from the decoder's state s_t and the context c_t.
    """

    def __init__(self, spec: TranslationSpec, dataset: Dataset) -> None:
        super().__init__(dataset, spec.width)
        self.width = d = spec.width
        self.encoder = nn.LSTM(d, (d + 1) // 2, spec.layers, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(spec.dropout)
        self.head = nn.Linear(2 * d, d)

    def read(self, source: Tensor) -> Memory:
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
        s, cell = (torch.cat([state[-2], state[-1]], -1)[:, : self.width] for state in last)
        return {"s": s, "cell": cell, "values": h[..., : self.width] + WORD_SHARE * e, "mask": mask[:, None]}

    def output(self, s: Tensor, c: Tensor) -> Tensor:
        return layer_norm(self.head(self.dropout(torch.cat([s, c], -1))), (self.width,))


class Seq2Seq(Recurrent):
    """s_t = LSTM([y_{t−1}; c], s_{t−1}), where c = h_T is all that the decoder learns of the source.

    The context stays the encoder's at every step. The book's becomes the decoder's own once it generates.
    """

    def __init__(self, spec: TranslationSpec, dataset: Dataset) -> None:
        super().__init__(spec, dataset)
        self.decoder = nn.LSTM(2 * spec.width, spec.width, batch_first=True)

    def encode(self, source: Tensor) -> tuple[Memory, Seen]:
        memory = self.read(source)
        return {"s": memory["s"], "cell": memory["cell"], "c": memory["s"]}, {}

    def decode(self, tokens: Tensor, memory: Memory) -> tuple[Tensor, Memory, Seen]:
        c = memory["c"][:, None].expand(-1, tokens.shape[1], -1)
        s, memory = _go_on(self.decoder, torch.cat([self.target_embedding(tokens), c], -1), memory)
        return self.output(s, c), memory, {}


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

    def encode(self, source: Tensor) -> tuple[Memory, Seen]:
        memory = self.read(source)
        return memory | {"keys": self.w_k(memory["values"])}, {}

    def decode(self, tokens: Tensor, memory: Memory) -> tuple[Tensor, Memory, Seen]:
        s, k, steps = memory["s"], memory["keys"], []
        for y in self.target_embedding(tokens).unbind(1):
            q = self.w_q(s)[:, None]
            scores = additive_scores(q, k, self.w_v)
            weights = masked_softmax(scores, mask=memory["mask"])
            c = (weights.mT * memory["values"]).sum(1)
            s = self.decoder(torch.cat([y, c], -1), s)
            steps.append((s[:, None], c[:, None], q, scores, weights))
        states, c, q, scores, weights = (torch.cat(parts, 1) for parts in zip(*steps, strict=True))
        return self.output(states, c), memory | {"s": s}, _one_head(q, k, scores, weights)


class Luong(Recurrent):
    """s_t = LSTM(y_{t−1}, s_{t−1}), then c_t = Σ_j softmax_j(s_tᵀ·W·h_j)·h_j.

    The query is the present state, and c_t is not fed back, so all steps attend at once.
    """

    def __init__(self, spec: TranslationSpec, dataset: Dataset) -> None:
        super().__init__(spec, dataset)
        self.decoder = nn.LSTM(spec.width, spec.width, batch_first=True)
        self.w_k = nn.Linear(spec.width, spec.width, bias=False)

    def encode(self, source: Tensor) -> tuple[Memory, Seen]:
        memory = self.read(source)
        return memory | {"keys": self.w_k(memory["values"])}, {}

    def decode(self, tokens: Tensor, memory: Memory) -> tuple[Tensor, Memory, Seen]:
        s, memory = _go_on(self.decoder, self.target_embedding(tokens), memory)
        scores = dot_scores(s, memory["keys"], scaled=False)
        weights = masked_softmax(scores, mask=memory["mask"])
        return (
            self.output(s, weights @ memory["values"]),
            memory,
            _one_head(s, memory["keys"], scores, weights),
        )


class Transformer(Translator):
    def __init__(self, spec: TranslationSpec, dataset: Dataset) -> None:
        super().__init__(dataset, spec.width, spread=0.4)
        shape = Shape(
            spec.width,
            spec.heads,
            spec.layers,
            spec.dropout,
            inner=2 if spec.preset == "book" else 1,
            positions=spec.without != "positions",
            scaled=spec.without != "scaling",
        )
        self.encoder = Stack(shape)
        self.decoder = Stack(replace(shape, cross=True, causal=spec.without != "mask"))

    def encode(self, source: Tensor) -> tuple[Memory, Seen]:
        mask = (source != PAD)[:, None]
        encoded, _, seen = self.encoder(self.source_embedding(source), {}, mask=mask)
        return self.decoder.remember(encoded, mask), {"encoder": seen["own"]}

    def decode(self, tokens: Tensor, memory: Memory) -> tuple[Tensor, Memory, Seen]:
        outputs, memory, seen = self.decoder(self.target_embedding(tokens), memory)
        return outputs, memory, {"decoder": seen["own"], "cross": seen["cross"]}

    def silence(self, kind: str, layer: int, head: int) -> None:
        block = list(self.encoder if kind == "encoder" else self.decoder)[layer]
        (block.cross if kind == "cross" and block.cross else block.own).silence(head)


def build(spec: TranslationSpec, dataset: Dataset) -> Translator:
    models: dict[str, Callable[[TranslationSpec, Dataset], Translator]]
    models = {"seq2seq": Seq2Seq, "bahdanau": Bahdanau, "luong": Luong, "transformer": Transformer}
    return models[spec.model](spec, dataset)


def _go_on(lstm: nn.LSTM, x: Tensor, memory: Memory) -> tuple[Tensor, Memory]:
    states, (s, cell) = lstm(x, (memory["s"][None], memory["cell"][None]))
    return states, memory | {"s": s[0], "cell": cell[0]}


def _one_head(*parts: Tensor) -> Seen:
    return {"cross": [Attention(*(part[:, None] for part in parts))]}
