"""How a gradient fares on its way back through time (the book's 8.7)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy
from torch.nn.utils import parameters_to_vector

from engine.arrays import Reals
from engine.gradients.model import Recaller
from engine.gradients.spec import RecallSpec
from engine.gradients.task import BATCH, held_out
from engine.nn.checkpoints import model_at
from engine.nn.recurrent import memory, step, unroll, zero_memory
from engine.runs.keeping import keep_loaded
from engine.runs.store import Run


@dataclass(frozen=True, eq=False)
class TruncationErrors:
    """For each reach τ, how far a truncated gradient lies from the full one, as a share of its length."""

    reaches: NDArray[np.int64]
    regular_bias: Reals  # it has no variance
    random_bias: Reals
    random_deviation: Reals

    def at(self, reach: int) -> tuple[float, float]:
        """The regular bias and the random deviation at one reach."""
        row = reach - self.reaches[0]
        return float(self.regular_bias[row]), float(self.random_deviation[row])


class Backward:
    """One checkpoint's gradients on a held-out batch. In double precision, tiny ones do not round to 0."""

    def __init__(self, spec: RecallSpec, model: Recaller) -> None:
        self.model = model.double().requires_grad_(True)
        x, self.keys = held_out(spec.lag, BATCH)
        self.x, self.reach = x.double(), spec.reach

    @staticmethod
    @keep_loaded
    def of(run: Run, position: int) -> Backward:
        assert isinstance(run.spec, RecallSpec)
        return Backward(run.spec, model_at(run, position))

    @cached_property
    def norms(self) -> Reals:
        """‖∂L/∂s_{T−k}‖ ÷ ‖∂L/∂s_T‖ for k = 0 … lag, where the state s is H, or an LSTM's C."""
        steps = unroll(self.model.layers, self.x)
        states = [values.get("cell", values["hidden"]) for values in steps]
        loss = cross_entropy(self.model.head(steps[-1]["hidden"]), self.keys)
        norms = torch.stack(torch.autograd.grad(loss, states)).flatten(1).norm(dim=1).flip(0).numpy()
        return norms / max(norms[0], 1e-300)

    @cached_property
    def terms(self) -> Reals:
        """g_k as [k, weight]: the part of the recurrent layer's gradient from its use at step T − k."""
        layers = self.model.layers
        befores = [zero_memory(layers, self.x), *map(memory, unroll(layers, self.x))]
        last = befores.pop()["hidden"]
        upstream = {name: torch.zeros_like(h) for name, h in befores[0].items()}
        [upstream["hidden"]] = torch.autograd.grad(cross_entropy(self.model.head(last), self.keys), last)
        terms = []
        for x_t, carried in zip(self.x.unbind(1)[::-1], befores[::-1], strict=True):
            before = {name: h.detach().requires_grad_() for name, h in carried.items()}
            after = memory(step(layers, x_t, before))
            gradients = torch.autograd.grad(
                [*after.values()], [*before.values(), *layers.parameters()], [*upstream.values()]
            )
            upstream = dict(zip(before, gradients, strict=False))
            terms.append(parameters_to_vector(gradients[len(before) :]))
        return torch.stack(terms).numpy()

    @cached_property
    def truncation_errors(self) -> TruncationErrors:
        """Exact, since a truncated gradient depends only on how many terms K it keeps.

        regular  G = Σ_{k<τ} g_k
        random   G = Σ_{k<K} g_k/π^k, where P(K > k) = π^k and π = 1 − 1/τ
        """
        products, k = self.terms @ self.terms.T, np.arange(len(self.terms))
        full = max(np.sqrt(products.sum()), 1e-300)

        def distance(weights: Reals) -> Reals:
            """‖Σ w_k·g_k − Σ g_k‖ ÷ ‖Σ g_k‖, for each row of weights."""
            return np.sqrt(np.abs(((weights - 1) @ products * (weights - 1)).sum(axis=-1))) / full

        reaches, rows = np.arange(2, max(len(k), self.reach) + 1), []
        for tau in reaches:
            survival = (1 - 1 / tau) ** k
            chances, weights = survival - np.r_[survival[1:], 0], np.tri(len(k)) / survival
            rows.append(
                (
                    distance((k < tau).astype(float)),
                    distance(chances @ weights),
                    np.sqrt(chances @ distance(weights) ** 2),
                )
            )
        return TruncationErrors(reaches, *np.array(rows).T)

    def eigenvalues(self) -> NDArray[np.complex128]:
        """Of a plain RNN's W_hh. Going back a step multiplies the gradient by it, and by tanh′ ≤ 1."""
        return np.linalg.eigvals(self.model.layers.get_parameter("weight_hh_l0").detach().numpy()).astype(
            complex
        )


def gradient_norms(run: Run, position: int) -> tuple[Reals, Reals]:
    """‖g‖ at each step so far, before and after clipping."""
    checkpoint = run.checkpoint(position)
    before, after = checkpoint.state["norms"][: checkpoint.step].astype(float).T
    return before, after


def unit_circle() -> tuple[Reals, Reals]:
    angles = np.linspace(0, 2 * np.pi, 73)
    return np.cos(angles), np.sin(angles)


def recursion(b: Reals, c: Reals) -> Reals:
    """a_t = b_t + c_t·a_{t−1}, with a_0 = 0. Here a_t = dh_t/dw, b_t = ∂f/∂w and c_t = ∂f/∂h_{t−1}.

    >>> recursion(np.array([1, 2, 3, 4]), np.array([0, 0.5, 2, 3])).tolist()
    [1.0, 2.5, 8.0, 28.0]
    """
    a = [0.0]
    for b_t, c_t in zip(b, c, strict=True):
        a.append(b_t + c_t * a[-1])
    return np.array(a[1:])


def scalar_recursion(c: float, steps: int) -> tuple[Reals, Reals]:
    """With b = 1 and a constant c: each a_t, and the part of it that comes from the first step, c^(t−1)."""
    factors = np.full(steps, c)
    return recursion(np.ones(steps), factors), recursion(np.eye(steps)[0], factors)
