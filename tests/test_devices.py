"""SEQLAB_DEVICE. The tests on CUDA are skipped where there is none."""

import numpy as np
import pytest
import torch

import engine
from engine.attention.scoring import learn_to_match
from engine.nn.task import seeded
from engine.runs.store import Run
from engine.runs.trainer import advance

with_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
SMALL = {"preset": "quick", "steps": 30}
TUNED = {"text": "brackets", "examples": 64}
RUNS = [
    *(("forecast", {"model": model}) for model in ("mlp", "gru")),
    *(("language-model", {"model": model, "data": "brackets"}) for model in ("rnn", "lstm", "transformer")),
    ("recall", {}),
    ("kernel-regression", {}),
    *(("translation", {"model": model, "data": "dates"}) for model in ("seq2seq", "bahdanau", "transformer")),
    *(("pretrain", {"model": model, "data": "brackets"}) for model in ("bert", "gpt", "elmo")),
    *(("fine-tune", {"model": model, **TUNED}) for model in ("bert", "scratch", "elmo")),
]


def test_a_device_is_used_by_name(monkeypatch):
    plain = engine.train("translation", preset="quick", steps=3)
    monkeypatch.setenv("SEQLAB_DEVICE", "cpu:0")
    named = engine.train("translation", preset="quick", steps=3)
    assert named.folder != plain.folder
    np.testing.assert_equal(named.checkpoint().state, plain.checkpoint().state)


@pytest.mark.parametrize("device", ["cuda:99", "mps", "hpu", "graphics"])
def test_a_device_that_is_missing_or_has_no_float64_is_refused(device, monkeypatch):
    monkeypatch.setenv("SEQLAB_DEVICE", device)
    with pytest.raises(engine.InputError, match="cannot use on this computer"):
        engine.train("forecast")


def test_results_leave_the_device_before_numpy_reads_them(monkeypatch):
    """Without `force`, `numpy` fails on any device but the CPU."""
    forced, to_numpy = [], torch.Tensor.numpy
    monkeypatch.setattr(torch.Tensor, "numpy", lambda x, force=False: forced.append(force) or to_numpy(x))
    learn_to_match(additive=False)
    assert set(forced) == {True}


@with_cuda
def test_cudas_generator_is_given_back(monkeypatch):
    monkeypatch.setenv("SEQLAB_DEVICE", "cuda")
    before = torch.cuda.get_rng_state(), torch.get_rng_state()
    with seeded(5, lambda: torch.rand(3)) as drawn:
        assert drawn.is_cuda
    assert all(map(torch.equal, before, (torch.cuda.get_rng_state(), torch.get_rng_state()), strict=False))
    assert learn_to_match(additive=True).accuracy > 0.7


@with_cuda
@pytest.mark.parametrize(("task", "choices"), RUNS)
def test_every_torch_task_trains_on_cuda_and_in_slices(task, choices, monkeypatch):
    monkeypatch.setenv("SEQLAB_DEVICE", "cuda")
    run = engine.train(task, **SMALL | choices)
    assert (run.step, run.failure) == (30, None)
    half = advance(run.spec, run.source, None, 15).head
    _end, metrics = advance(run.spec, run.source, half, 15).evaluations[-1]
    assert metrics == pytest.approx(Run(run.spec, run.source).points[-1].metrics, rel=0.02, abs=0.02)
    assert engine.examine(run).name
