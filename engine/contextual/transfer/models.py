"""Two ways to use a pretrained model: train all of it, or freeze it under a small model for the task."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
from torch import Tensor, nn

from engine.contextual.batches import pack
from engine.contextual.dataset import PAD, Ids
from engine.contextual.models import Bert, Transformer

WIDTH = 32  # of the task model's own embedding
PACE = 5  # the mix moves this much faster than other weights, or a short run would leave it even

Features = Callable[[Tensor], Tensor]  # ids [batch, time] → [layer, batch, time, width], with no gradient


class Classifier(nn.Module, ABC):
    @abstractmethod
    def forward(self, texts: list[Ids]) -> Tensor:
        """One or two texts, each [batch, time] → logits [batch, label]."""


class FineTuned(Classifier):
    """A linear layer on one token's vector: BERT's `<cls>`, or GPT's last. Every weight is trained.

    A pair is read as one input. Words that pretraining never met get new embeddings.
    """

    def __init__(self, body: Transformer, words: int, labels: int) -> None:
        super().__init__()
        old = body.token.weight.detach()
        new = old.std() * torch.randn(words - len(old), body.width) * 0.3 + old[0]  # near <unk>, as they were
        body.token = nn.Embedding.from_pretrained(torch.cat([old, new]), freeze=False)
        del body.bias  # pretraining's own outputs have no more use
        if isinstance(body, Bert):
            del body.is_next
        self.body, self.output = body.requires_grad_().train(), nn.Linear(body.width, labels)

    def forward(self, texts: list[Ids]) -> Tensor:
        ids, segments = map(torch.as_tensor, pack(*texts))
        return self.output(self.body(ids, segments, only=self.body.summary_place(ids)).layers[-1][:, 0])


class TaskModel(Classifier):
    """A token is [e_t; γ·Σ_j softmax(s)_j·h_tj]: its own embedding, and a learned mix of frozen layers.

    A text is the mean and the maximum of ReLU(W·token). A pair (u, v) is [u; v; u ⊙ v; |u − v|].
    """

    def __init__(
        self, features: Features | None, words: int, labels: int, texts: int, dropout: float
    ) -> None:
        super().__init__()
        self.features, self.embedding = features, nn.Embedding(words, WIDTH)
        nn.init.normal_(self.embedding.weight, std=0.1)
        layers, _, _, width = features(torch.zeros(1, 1, dtype=torch.long)).shape if features else (0,) * 4
        self.s = nn.Parameter(torch.zeros(layers)) if layers > 1 else None
        self.gamma = nn.Parameter(torch.tensor([0.5])) if features else None
        self.token = nn.Sequential(nn.Dropout(dropout), nn.Linear(WIDTH + width, 2 * WIDTH), nn.ReLU())
        self.output = nn.Linear(4 * WIDTH * texts**2, labels)

    @property
    def mix(self) -> Tensor:
        return torch.ones(1) if self.s is None else (PACE * self.s).softmax(0)

    def forward(self, texts: list[Ids]) -> Tensor:
        u, *other = (self._pooled(torch.as_tensor(ids[:, : (ids != PAD).sum(1).max()])) for ids in texts)
        return self.output(torch.cat([u, *(part for v in other for part in (v, u * v, (u - v).abs()))], -1))

    def _pooled(self, ids: Tensor) -> Tensor:
        x, real = self.embedding(ids), (ids != PAD)[..., None]
        if self.features and self.gamma is not None:
            x = torch.cat([x, self.gamma * torch.tensordot(self.mix, self.features(ids), 1)], -1)
        y = self.token(x) * real
        return torch.cat([y.sum(1) / real.sum(1), y.amax(1)], -1)
