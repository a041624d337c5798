"""The default sine fit against the textbook's loop, turn about, and the forecasts' quality."""

from pathlib import Path
from statistics import mean, median
from time import perf_counter

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from benchmarks.timing import Rows, spread
from engine.api import read_series, train
from engine.forecasting.diagnostics import Forecasts, baseline_rmse

SEEDS = range(5)


def textbook(seed: int, epochs: int = 100) -> tuple[float, float]:
    """Seconds and held-out MSE of a 4-10-1 MLP: a DataLoader, batches of 16, a loss pass each epoch."""
    torch.manual_seed(seed)
    windows = torch.tensor(read_series("sine").values, dtype=torch.float32).unfold(0, 5, 1)
    inputs, targets = windows[:, :4], windows[:, 4:]
    loader = DataLoader(TensorDataset(inputs[:600], targets[:600]), batch_size=16, shuffle=True)
    model, loss = nn.Sequential(nn.Linear(4, 10), nn.ReLU(), nn.Linear(10, 1)), nn.MSELoss()
    optimiser = torch.optim.Adam(model.parameters(), 0.1)
    began = perf_counter()
    for _ in range(epochs):
        for x, y in loader:
            optimiser.zero_grad()
            loss(model(x), y).backward()
            optimiser.step()
        with torch.no_grad():
            mean(loss(model(x), y).item() for x, y in loader)
    return perf_counter() - began, loss(model(inputs[600:]), targets[600:]).item()


def measure(scratch: Path, text: Path) -> Rows:
    textbook(0, epochs=1)  # neither side pays for first use
    train("forecast", "sine", seed=99)
    theirs, ours = zip(
        *((textbook(seed), train("forecast", "sine", seed=seed, fresh=True).points[-1]) for seed in SEEDS),
        strict=True,
    )
    slow, fast = [seconds for seconds, _ in theirs], [point.seconds for point in ours]
    yield "Sine fit, textbook loop", f"{spread(slow)}; held-out MSE {mean(mse for _, mse in theirs):.3f}"
    yield (
        "Sine fit, SeqLab",
        f"{spread(fast)}; held-out MSE {mean(point.metrics['heldout_mse'] for point in ours):.3f}",
    )
    yield "Sine fit, ratio", f"{median(slow) / median(fast):.0f}×"

    co2 = read_series("co2")
    runs = [Forecasts.of(train("forecast", "co2", seed=seed), -1, co2) for seed in SEEDS]
    model = np.mean([run.errors.mse for run in runs], axis=0)
    last = baseline_rmse(runs[0].problem, 0)["last-value"] ** 2
    for k in (1, 12, 52):
        yield f"CO₂ held-out MSE at k = {k}", f"{model[k - 1]:.3f}; last value {last[k - 1]:.3f}"
