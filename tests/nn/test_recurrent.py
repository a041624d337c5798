import pytest
import torch

from engine.nn.cells import CELLS
from engine.nn.recurrent import trace, unroll

NAMES = {
    "rnn": ["hidden"],
    "gru": ["reset", "update", "candidate", "hidden"],
    "lstm": ["input", "forget", "output", "candidate", "cell", "hidden"],
}


@pytest.mark.parametrize("depth", [1, 3])
@pytest.mark.parametrize("kind", CELLS)
def test_stepwise_cells_equal_torchs_fused_layers(kind, depth):
    torch.manual_seed(0)
    layers, x = CELLS[kind].layer()(3, 5, depth, batch_first=True), torch.randn(2, 7, 3)
    outputs, state = layers(x)
    traces = trace(layers, x)
    assert list(traces[0]) == NAMES[kind]
    torch.testing.assert_close(traces[-1]["hidden"], outputs)
    for name, last in zip(("hidden", "cell"), state if kind == "lstm" else [state], strict=False):
        torch.testing.assert_close(torch.stack([layer[name][:, -1] for layer in traces]), last)


@pytest.mark.parametrize("kind", CELLS)
def test_truncation_changes_gradients_and_no_value(kind):
    layers, x = CELLS[kind].layer()(3, 5, batch_first=True), torch.randn(2, 6, 3, requires_grad=True)
    last = unroll(layers, x, xi=[1, 1, 1, 0, 2.5, 1])[-1]["hidden"]
    torch.testing.assert_close(last, layers(x)[0][:, -1])
    [gradient] = torch.autograd.grad(last.sum(), x)
    assert (gradient.abs().sum((0, 2)) > 0).tolist() == [False] * 3 + [True] * 3
