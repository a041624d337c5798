"""One interface to a model that reads sentences, whether it was trained here or published."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from engine.contextual.dataset import CLS, FIRST_WORD, MASK, PAD, RESERVED, SEP, Dataset, Ids, joined, split
from engine.contextual.entries import PretrainEntry
from engine.contextual.models import Bert, Model, ModelOutput, Transformer
from engine.contextual.records import Input, Piece
from engine.contextual.spec import PretrainSpec
from engine.nn.checkpoints import model_at
from engine.runs.keeping import keep_loaded
from engine.runs.store import Run
from engine.text.search import NextTokens, Tokens


class Reader(ABC):
    entry: PretrainEntry  # its own, or that of its family
    longest: int  # the most tokens that it reads at once, besides its marks
    opening: list[Piece]  # before the first text
    closing: list[Piece]  # after each
    blank: Piece  # what stands for a hidden word
    words: Ids  # the ids that it may guess

    @abstractmethod
    def pieces(self, text: str) -> list[Piece]: ...

    @abstractmethod
    def spell(self, ids: Sequence[int]) -> list[str]: ...

    @abstractmethod
    def join(self, ids: Sequence[int]) -> str: ...

    @abstractmethod
    def forward(self, ids: Tensor, segments: Tensor, is_real: Tensor) -> ModelOutput: ...

    @abstractmethod
    def log_p(self, outputs: Tensor) -> Tensor:
        """[…, width] → ln P […, id]."""

    @abstractmethod
    def is_next(self, top: Tensor) -> float | None:
        """From the top layer [1, time, width]. None if the model never learned this."""

    @abstractmethod
    def embeddings(self, ids: Tensor, segments: Tensor) -> dict[str, Tensor]:
        """The terms of the input, each [batch, time, width]. There is always a `token`."""

    def next_tokens(self) -> NextTokens:
        def next_tokens(prefixes: list[Tokens]) -> np.ndarray:
            ids = torch.tensor(prefixes)[:, -self.longest :]
            top = self.forward(ids, torch.zeros_like(ids), torch.ones_like(ids, dtype=torch.bool)).layers[-1]
            from_left = top[:, -1].chunk(len(self.entry.sides), -1)[0]
            return self.log_p(from_left).double().numpy()

        return next_tokens

    def frame(self, *texts: str, most: int = 0) -> Input:
        """One text or a pair. As in BERT, the longer of a pair is cut first."""
        parts, longest = [self.pieces(text) for text in texts], min(most or self.longest, self.longest)
        pieces, segments, room = list(self.opening), [0] * len(self.opening), longest
        for segment, part in enumerate(parts):
            rest = sum(map(len, parts[segment + 1 :]))
            kept = part[: max(room - rest, room // 2) if rest else room]
            pieces += kept + self.closing
            segments += [segment] * (len(kept) + len(self.closing))
            room -= len(kept)
        return Input(pieces, segments, sum(map(len, parts)) > longest)

    def frame_around(self, before: str, word: list[Piece], after: str) -> Input:
        """A long text is cut so that the word stays in it, with some context on both sides."""
        left, word, right = self.pieces(before), word[: self.longest], self.pieces(after)
        room, total = self.longest - len(word), len(left) + len(right)
        right = right[: max(room - len(left), room // 2)]
        left = left[max(0, len(left) + len(right) - room) :]
        pieces, start = [*self.opening, *left, *word, *right, *self.closing], len(self.opening) + len(left)
        return Input(pieces, [0] * len(pieces), total > room, range(start, start + len(word)))

    @torch.inference_mode()
    def read(self, *inputs: Input) -> ModelOutput:
        return self.forward(*tensors(*inputs))


def tensors(*inputs: Input) -> tuple[Tensor, Tensor, Tensor]:
    """Ids, segment ids, and which of them are not padding: each [batch, time]."""
    rows = [
        torch.tensor([(p.id, s, 1) for p, s in zip(one.pieces, one.segments, strict=True)]) for one in inputs
    ]
    ids, segments, is_real = pad_sequence(rows, batch_first=True).unbind(-1)
    return ids, segments, is_real.bool()


class Trained(Reader):
    """A checkpoint of a run."""

    def __init__(self, spec: PretrainSpec, dataset: Dataset, model: Model) -> None:
        self.entry, self.longest, self.model = spec.entry, 2 * spec.max_tokens, model
        self.vocabulary, self.by_script = dataset.vocabulary, spec.by_script
        opening, closing, self.blank = (Piece(id, RESERVED[id], is_mark=True) for id in (CLS, SEP, MASK))
        self.opening, self.closing = [opening], [] if spec.entry.is_causal else [closing]
        self.words = np.arange(FIRST_WORD, len(self.vocabulary))

    @staticmethod
    @keep_loaded
    def of(run: Run, position: int, dataset: Dataset) -> Trained:
        assert isinstance(run.spec, PretrainSpec)
        return Trained(run.spec, dataset, model_at(run, position, dataset))

    def pieces(self, text: str) -> list[Piece]:
        tokens = split(text, by_script=self.by_script)
        return [
            Piece(id, token, id > 0) for id, token in zip(self.vocabulary.encode(tokens), tokens, strict=True)
        ]

    def spell(self, ids: Sequence[int]) -> list[str]:
        return self.vocabulary.decode(ids)

    def join(self, ids: Sequence[int]) -> str:
        return joined(self.spell(ids))

    def forward(self, ids: Tensor, segments: Tensor, is_real: Tensor) -> ModelOutput:
        return self.model(ids.where(is_real, PAD), segments)

    def log_p(self, outputs: Tensor) -> Tensor:
        return torch.nn.functional.pad(
            self.model.logits(outputs).log_softmax(-1), (FIRST_WORD, 0), value=-np.inf
        )

    def is_next(self, top: Tensor) -> float | None:
        return float(self.model.is_next(top[0, 0]).softmax(-1)[1]) if isinstance(self.model, Bert) else None

    def embeddings(self, ids: Tensor, segments: Tensor) -> dict[str, Tensor]:
        if isinstance(self.model, Transformer):
            return self.model.embeddings(ids, segments)
        return {"token": self.model.token(ids)}
