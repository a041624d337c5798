import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy, pad

from engine.runs.source import Source
from engine.runs.trainer import advance
from engine.text.search import Decoder, search
from engine.translation.dataset import BOS, EOS, PAD
from engine.translation.entries import MODELS
from engine.translation.spec import TranslationSpec
from engine.translation.task import batches, predictions

GRAMMAR = Source("grammar-fr")
SOURCE = torch.tensor(
    [[9, 8, 7, 6, 5, 4, EOS], [4, 11, EOS, PAD, PAD, PAD, PAD], [12, 5, 6, 9, EOS, PAD, PAD]]
)
TARGET = torch.tensor([[5, 6, 7, 8, EOS], [9, EOS, PAD, PAD, PAD], [7, 7, 12, EOS, PAD]])


@pytest.fixture(params=MODELS)
def spec(request):
    return TranslationSpec.resolve(
        GRAMMAR, {"model": request.param, "width": 9, "heads": 3, "layers": 2, "dropout": 0.5}
    )


@pytest.fixture
def model(spec):
    torch.manual_seed(0)
    return spec.entry.build(spec, spec.dataset(GRAMMAR)).eval()


def test_stepwise_equals_whole(model):
    whole, seen = model(SOURCE, TARGET)
    memory, _ = model.encode(SOURCE)
    for t, tokens in enumerate(pad(TARGET[:, :-1], (1, 0), value=BOS).split(1, dim=1)):
        output, memory, now = model.decode(tokens, memory)
        torch.testing.assert_close(model.logits(output[:, 0]), model.logits(whole[:, t]))
        for step, layer in zip(now.get("cross", []), seen.get("cross", []), strict=True):
            torch.testing.assert_close(step.weights[:, :, 0], layer.weights[:, :, t])


def test_padding_changes_nothing(model):
    together, _ = model(pad(SOURCE, (0, 2), value=PAD), TARGET)
    for row, (source, target) in enumerate(zip(SOURCE, TARGET, strict=True)):
        alone, _ = model(source[source != PAD][None], target[target != PAD][None])
        torch.testing.assert_close(alone[0], together[row, : alone.shape[1]])


def test_future_tokens_change_nothing(model):
    changed = TARGET.index_fill(1, torch.tensor([2, 3, 4]), 20)
    before, after = model(SOURCE, TARGET)[0], model(SOURCE, changed)[0]
    torch.testing.assert_close(before[:, :3], after[:, :3])
    assert not torch.allclose(before[:, 3], after[:, 3])


def test_every_weight_gets_a_gradient(model):
    outputs, answers = predictions(model.train(), SOURCE.numpy(), TARGET.numpy())
    cross_entropy(model.logits(outputs), answers).backward()
    assert [name for name, weight in model.named_parameters() if not weight.grad.any()] == []


def test_padding_is_left_out_of_the_loss(model):
    """The book's example: equal logits over 10 classes, and lengths of 4, 2 and 0 out of 4."""
    target = np.array([[5, 5, 5, 5], [5, 5, PAD, PAD], [PAD] * 4])
    _, answers = predictions(model, SOURCE.numpy(), target)
    losses = cross_entropy(torch.zeros(len(answers), 10), answers, reduction="none").split([4, 2, 0])
    assert [float(row.sum()) / 4 for row in losses] == pytest.approx([2.3026, 1.1513, 0], abs=1e-4)


def test_a_search_that_keeps_its_memory_scores_as_teacher_forcing_does(model):
    decoder = Decoder(list, len(model.bias), 5, EOS, prompt=(6, 7), next_tokens=model.next_tokens(SOURCE[:1]))
    for node in search(decoder, 4).nodes:
        target = torch.tensor([decoder.prompt + node.tokens])
        log_p = model.logits(model(SOURCE[:1], target)[0]).log_softmax(-1).gather(2, target[..., None])
        assert node.total == pytest.approx(log_p[0, 2:].sum().item(), abs=1e-4)


def test_batched_greedy_equals_a_beam_of_1(model):
    model.bias.data[EOS] += 0.5
    for source, written in zip(SOURCE, model.greedy(SOURCE, 6), strict=True):
        decoder = Decoder(list, len(model.bias), 6, EOS, next_tokens=model.next_tokens(source[None]))
        assert search(decoder, 1).best.tokens == tuple(written[written != PAD].tolist())


def test_any_slicing_gives_the_same_weights(spec):
    spec = spec.but(steps=2000, batch=8)
    whole = advance(spec, GRAMMAR, start := advance(spec, GRAMMAR, None, 0).head, 5).head
    sliced = advance(spec, GRAMMAR, advance(spec, GRAMMAR, start, 2).head, 3).head
    assert all(np.array_equal(whole.state[name], sliced.state[name]) for name in whole.state)


def test_an_epoch_has_each_pair_once(spec):
    dataset = spec.dataset(GRAMMAR)
    assert sorted(np.concatenate(batches(dataset, 100, 0, 3))) == list(range(dataset.pairs))


def test_the_controls_lose_what_they_leave_out():
    def outputs(without, source=SOURCE[:1], target=TARGET[:1]):
        spec = TranslationSpec.resolve(GRAMMAR, {"model": "transformer", "without": without})
        torch.manual_seed(0)
        return spec.entry.build(spec, spec.dataset(GRAMMAR))(source, target)

    torch.testing.assert_close(outputs("positions")[0], outputs("positions", SOURCE[:1].flip(1))[0])
    assert not torch.allclose(outputs("nothing")[0], outputs("nothing", SOURCE[:1].flip(1))[0], atol=1e-3)
    assert outputs("mask")[1]["decoder"][0].weights.triu(1).any()
    scaled, plain = (outputs(without)[1]["encoder"][0] for without in ("nothing", "scaling"))
    torch.testing.assert_close(plain.scores, scaled.scores * scaled.keys.shape[-1] ** 0.5)
