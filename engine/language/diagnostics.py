"""Inside a trained language model: what it writes, what surprises it, and what its gates do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from engine.arrays import Reals
from engine.language.dataset import Dataset
from engine.language.features import measure
from engine.language.model import LanguageModel, RecurrentModel
from engine.language.sampling import Sample, Sampling, generate
from engine.language.spec import LanguageSpec
from engine.language.transformer import TransformerModel
from engine.messages import InputError
from engine.nn.checkpoints import model_at
from engine.nn.heads import Grid, Layers, split_heads
from engine.nn.recurrent import memory, step, trace, zero_memory
from engine.runs.keeping import keep_loaded, keep_result
from engine.runs.store import Run
from engine.text.search import Decoder, Tokens

MAX_TOKENS = 300
MAX_PROMPT = 32
GUESSES = 5
SEARCH_SHAPE = (16, 150)  # stretches of held-out text, and tokens in each


@dataclass(frozen=True, eq=False)
class Trace:
    """One pass over a typed text. The first token has no prediction."""

    tokens: list[str]
    bits: Reals  # −log₂ P(token | those before), from the second token on
    guesses: list[list[tuple[str, float]]]  # the likeliest tokens in each of those places
    layers: list[dict[str, Grid]]  # each [time, hidden]; a Transformer has none

    @property
    def perplexity(self) -> float:
        return float(2 ** self.bits.mean())

    @property
    def worst(self) -> int:
        """The place of the most surprising token."""
        return 1 + int(self.bits.argmax())

    def cell(self, layer: int, time: int, unit: int) -> dict[str, float]:
        """One unit's values at one step, with its memory from the step before."""
        grids = self.layers[layer]
        before = {
            f"{name} before": float(grids[name][time - 1, unit]) if time else 0.0 for name in memory(grids)
        }
        return {name: float(grid[time, unit]) for name, grid in grids.items()} | before

    def liveliest(self, layer: int, name: str) -> int:
        return int(self.layers[layer][name].std(axis=0).argmax())


@dataclass(frozen=True, eq=False)
class Tracker:
    """The unit that best follows a feature. It is chosen on one half of the text and scored on the other."""

    layer: int
    name: str
    unit: int
    correlation: float
    typical: float  # the median |correlation| of all units
    tokens: list[str]
    values: Grid


class Inspector:
    """One checkpoint, ready to be looked into."""

    def __init__(self, spec: LanguageSpec, dataset: Dataset, model: LanguageModel) -> None:
        self.spec, self.dataset, self.model = spec, dataset, model

    @staticmethod
    @keep_loaded
    def of(run: Run, position: int, dataset: Dataset) -> Inspector:
        assert isinstance(run.spec, LanguageSpec)
        return Inspector(run.spec, dataset, model_at(run, position, dataset))

    @property
    def weights(self) -> int:
        return sum(parameter.numel() for parameter in self.model.parameters())

    @keep_result
    @torch.inference_mode()
    def generate(self, prefix: str, config: Sampling) -> Sample:
        """Continue `prefix`, or else the commonest token."""
        model, ids = self.model, self.dataset.encode(prefix)[-MAX_TOKENS:] or [1]
        if not isinstance(model, RecurrentModel) or self.spec.direction != "forward":
            # With no state to carry on, each token is drawn from a new reading of the last ones.
            return generate(
                self.dataset, lambda ids: np.exp(self._next([ids[-self.spec.span :]])[0]), ids, config
            )
        states, read = [zero_memory(model.layers, torch.zeros(1)) for _ in range(self.spec.layers)], 0

        def next_token(ids: list[int]) -> Reals:
            nonlocal read
            for x in model.embed(torch.tensor(ids[read:])).split(1):
                for layer, before in enumerate(states):
                    states[layer] = step(model.layers, x, before, layer=layer)
                    x = states[layer]["hidden"]
            read = len(ids)
            return model.logits(x[0]).double().softmax(0).numpy()

        return generate(self.dataset, next_token, ids, config)

    def decoder(self, prefix: str, steps: int) -> Decoder:
        """For a search. A full stop ends a sequence, where the vocabulary has one."""
        dataset = self.dataset

        def next_tokens(prefixes: list[Tokens]) -> Reals:
            log_p = self._next(prefixes)
            log_p[:, 0] = -np.inf  # <unk>
            return log_p

        end = next(filter(None, dataset.vocabulary.encode(".。")), None)
        prompt = tuple(dataset.encode(prefix)[-MAX_PROMPT:] or [1])
        return Decoder(
            dataset.vocabulary.decode, len(dataset.vocabulary), steps, end, prompt, next_tokens=next_tokens
        )

    @torch.inference_mode()
    def _next(self, prefixes: Sequence[Sequence[int]]) -> Reals:
        outputs, _ = self.model(torch.tensor(prefixes))
        return self.model.logits(outputs[:, -1]).double().log_softmax(-1).numpy()

    @property
    def window(self) -> int:
        return min(self.spec.span, MAX_PROMPT)

    @keep_result
    @torch.inference_mode()
    def attention(self, text: str) -> Layers:
        """A Transformer's heads, on as much of the text's start as its window holds."""
        assert isinstance(self.model, TransformerModel)
        ids = self._ids(text)[: self.window]
        return split_heads(self.model.attend(torch.tensor([ids]))[1], *[self.dataset.spell(ids)] * 2)

    @keep_result
    @torch.inference_mode()
    def trace(self, text: str) -> Trace:
        model, ids = self.model, self._ids(text)
        batch = torch.tensor([ids])
        layers = trace(model.layers, model.embed(batch)) if isinstance(model, RecurrentModel) else []
        outputs = layers[-1]["hidden"] if layers else model(batch)[0]
        log_p = model.logits(outputs[0, :-1]).log_softmax(-1)
        bits = -log_p[range(len(ids) - 1), ids[1:]].double().numpy() / np.log(2)
        grids = [{name: values[0].numpy() for name, values in layer.items()} for layer in layers]
        return Trace(self.dataset.spell(ids), bits, [self._guesses(row) for row in log_p], grids)

    @torch.inference_mode()
    def fill(self, text: str) -> list[tuple[str, float]]:
        """The likeliest tokens for the `_` in `text`."""
        left, blank, right = text.partition("_")
        before = self.dataset.encode(left)[-MAX_TOKENS:]
        if not blank or not before:
            raise InputError("Mark one blank with an underscore, after at least one token.")
        after = self.dataset.encode(right, continues=True)[:MAX_TOKENS]
        outputs, _ = self.model(torch.tensor([[*before, 0, *after]]))
        return self._guesses(self.model.logits(outputs[0, len(before) - 1]).log_softmax(-1))

    @keep_result
    @torch.inference_mode()
    def find_unit(self, feature: str) -> Tracker:
        """Search every layer's hidden and cell states, by correlation with `feature` on held-out text."""
        assert isinstance(self.model, RecurrentModel)
        rows, length = SEARCH_SHAPE
        heldout = self.dataset.ids[self.dataset.split :][: rows * length]
        if len(heldout) < length:
            raise InputError(
                "This text is too short to search: its held-out part needs {needed} tokens.", needed=length
            )
        length = min(length, len(heldout) // 2)
        ids = heldout[: len(heldout) // (2 * length) * 2 * length].reshape(-1, length)
        tokens = self.dataset.spell(ids.ravel())
        target = measure(feature, tokens).reshape(ids.shape)
        # A stretch may start inside a quote, which the model cannot know until it has read a little.
        settled = slice(length // 4, None)
        choose, check = (target[half::2, settled].ravel() for half in (0, 1))
        if not (np.ptp(choose) and np.ptp(check)):
            raise InputError(
                "This feature does not vary in the held-out text. Quotes and brackets need a cleaning that "
                "keeps them, or the generated text {name}.",
                name="brackets",
            )
        layers = trace(self.model.layers, self.model.embed(torch.from_numpy(ids).long()))
        grids = {
            (layer, name): x.numpy()
            for layer, values in enumerate(layers)
            for name, x in memory(values).items()
        }
        scores = {key: np.abs(_correlations(x[0::2, settled], choose)) for key, x in grids.items()}
        best = max(scores, key=lambda key: scores[key].max())
        unit = int(scores[best].argmax())
        checked = _correlations(grids[best][1::2, settled], check)
        shown = next((row for row in range(1, len(ids), 2) if self.dataset.may_show(ids[row])), 1)
        return Tracker(
            *best,
            unit,
            float(checked[unit]),
            float(np.median(np.abs(checked))),
            self.dataset.spell(ids[shown]),
            grids[best][shown, :, unit],
        )

    def _ids(self, text: str) -> list[int]:
        if len(ids := self.dataset.encode(text)[:MAX_TOKENS]) < 2:
            raise InputError("Type at least two tokens.")
        return ids

    def _guesses(self, log_p: torch.Tensor) -> list[tuple[str, float]]:
        top = log_p.topk(min(GUESSES, len(log_p)))
        return list(zip(self.dataset.spell(top.indices.tolist()), top.values.exp().tolist(), strict=True))


def _correlations(states: Grid, target: Reals) -> Reals:
    """Pearson's r between each unit of states […, hidden] and the target."""
    x, y = states.reshape(len(target), -1), (target - target.mean()) / target.std()
    return y.astype(np.float32) @ x / len(y) / (x.std(axis=0) + 1e-6)
