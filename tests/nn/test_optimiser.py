import copy

import pytest
import torch
from torch.nn.utils import parameters_to_vector

from engine.nn.optimiser import BETAS, Optimiser, clip, schedule

REFERENCES = {
    "adam": lambda weights: torch.optim.AdamW(weights, 0.05, BETAS, weight_decay=0.1),
    "momentum": lambda weights: torch.optim.SGD(weights, 0.05, momentum=0.9, weight_decay=0.1),
    "sgd": lambda weights: torch.optim.SGD(weights, 0.05, weight_decay=0.1),
}


@pytest.mark.parametrize("kind", REFERENCES)
def test_updates_and_clipping_equal_torchs(kind):
    torch.manual_seed(0)
    ours, x = torch.nn.GRU(3, 5), torch.randn(7, 3)
    theirs = copy.deepcopy(ours)
    optimiser, reference = Optimiser(kind, ours, weight_decay=0.1), REFERENCES[kind](theirs.parameters())
    for index in range(6):
        g = parameters_to_vector(torch.autograd.grad(ours(x)[0].square().sum(), list(ours.parameters())))
        optimiser.update(clip(g, 2.0), rate=0.05, index=index)
        reference.zero_grad()
        theirs(x)[0].square().sum().backward()
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 2.0)
        reference.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=1e-4, rtol=1e-4)


def test_the_rate_rises_holds_and_falls():
    assert [schedule(index, 100) for index in (0, 2, 30, 65, 99)] == pytest.approx([1 / 3, 1, 1, 0.5, 1 / 70])
