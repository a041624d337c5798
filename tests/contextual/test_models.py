import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

import engine
from engine import InputError
from engine.contextual import diagnostics, evaluation, uses
from engine.contextual.batches import LEFT, draw_pairs
from engine.contextual.dataset import CLS, FIRST_WORD, PAD, SEP
from engine.contextual.entries import MODELS
from engine.contextual.models import prediction_states
from engine.contextual.reader import Trained
from engine.contextual.spec import PretrainSpec
from engine.language.sampling import Sampling
from engine.runs.source import Source
from engine.runs.topics import open_task
from engine.runs.trainer import advance

SOURCE = Source("state-of-the-union")
SMALL = {"width": 12, "heads": 3, "batch": 5, "vocabulary": 300, "steps": 6}
IDS = torch.tensor([[CLS, 7, 8, 9, 10, 11, SEP]])


def task_of(model, **settings):
    spec = PretrainSpec.resolve(SOURCE, SMALL | {"model": model} | settings)
    with open_task(spec, SOURCE) as task:
        return task


def reader_of(model):
    task = task_of(model)
    return Trained(task.spec, task.dataset, task.model.eval())


def top(model, ids):
    return model(ids, torch.zeros_like(ids)).layers[-1]


@pytest.mark.parametrize("layers", [1, 3])
@pytest.mark.parametrize("model", MODELS)
def test_every_parameter_gets_a_gradient(model, layers):
    task = task_of(model, layers=layers)
    task.loss(0, np.random.default_rng(0)).backward()
    assert [name for name, p in task.model.named_parameters() if p.grad is None or not p.grad.any()] == []


@pytest.mark.parametrize(("model", "sees_future"), [("gpt", False), ("bert", True), ("elmo", True)])
def test_only_gpt_ignores_the_future(model, sees_future):
    network = task_of(model).model
    change = (top(network, IDS) - top(network, IDS.where(IDS != 10, 99)))[0, :4].abs().amax(-1)
    assert (change > 1e-6).all() if sees_future else (change == 0).all()


@pytest.mark.parametrize("model", ["gpt", "elmo"])
def test_a_language_model_never_sees_the_word_that_it_predicts(model):
    network = task_of(model).model
    one, other = (
        prediction_states(MODELS[model].sides, top(network, ids)) for ids in (IDS, IDS.where(IDS != 9, 99))
    )
    assert all(torch.equal(one[side][0, 3], other[side][0, 3]) for side in one)
    assert not torch.equal(one["left"][0, 4], other["left"][0, 4])


@pytest.mark.parametrize("model", MODELS)
def test_padding_changes_nothing(model):
    network = task_of(model).model
    padded = torch.nn.functional.pad(IDS, (0, 4), value=PAD)
    torch.testing.assert_close(top(network, padded)[:, :7], top(network, IDS))


def test_berts_loss_equals_a_plain_one_over_the_chosen_words_alone():
    task = task_of("bert", max_tokens=32)
    pairs = draw_pairs(task.dataset, 5, 32, np.random.default_rng(3), heldout=False)
    outputs = task.model(torch.tensor(pairs.ids), torch.tensor(pairs.segments)).layers[-1]
    targets = torch.tensor(np.where(pairs.mask_actions != LEFT, pairs.answers - FIRST_WORD, -100))
    plain = cross_entropy(task.model.logits(outputs).mT, targets)
    plain += cross_entropy(task.model.is_next(outputs[:, 0]), torch.tensor(pairs.is_next).long())
    assert (pairs.ids == PAD).any()
    torch.testing.assert_close(task.loss(0, np.random.default_rng(3)), plain)


@pytest.mark.parametrize("model", MODELS)
def test_a_model_that_knows_only_counts_scores_as_the_unigram_baseline(model):
    task = task_of(model)
    task.model.token.weight.detach().zero_()
    metrics, unigram = task.evaluate(), evaluation.baselines(task.dataset, MODELS[model], 14)["unigram"]
    assert {name: metrics[name] for name in unigram} == pytest.approx(unigram, rel=2e-3)


@pytest.mark.parametrize("model", MODELS)
def test_any_slicing_gives_the_same_weights(model):
    spec = task_of(model, dropout=0.2).spec
    whole = advance(spec, SOURCE, None, 6)
    halves = advance(spec, SOURCE, advance(spec, SOURCE, None, 2).head, 4)
    assert all(np.array_equal(array, halves.head.state[name]) for name, array in whole.head.state.items())


def test_bert_learns_both_tasks_where_they_have_a_rule(saved):
    rng = np.random.default_rng(0)
    text = " ".join(
        f"t{n // 20 % 2} t{n // 20 % 2} a{k} b{k}." for n, k in enumerate(rng.integers(5, size=4000))
    )
    run = engine.train(
        "pretrain", saved(text), width=32, max_tokens=5, steps=450, preset="quick", learning_rate=0.005
    )
    metrics = run.points[-1].metrics
    assert metrics["masked_accuracy"] > 0.9 > 3 * run.spec.baselines(run.source)["unigram"]["masked_accuracy"]
    assert metrics["next_sentence_accuracy"] > 0.65  # a random sentence has the same topic half of the time


@pytest.mark.parametrize("model", MODELS)
def test_with_equal_left_context_only_gpt_gives_one_vector(model):
    found = diagnostics.compare_word(
        reader_of(model), "people", "The people are free.", "The people of a state"
    )
    assert found.has_same_left
    assert [found.static, found.cosines[0]] == pytest.approx([1, 1], abs=1e-6)
    assert (found.cosines[-1] == pytest.approx(1, abs=1e-6)) == (model == "gpt")


def test_berts_input_is_the_sum_that_is_shown():
    reader = reader_of("bert")
    found = diagnostics.input_embeddings(reader, "The people.", "A zyzzyva")
    assert found.input.tokens == ["<cls>", "the", "people", ".", "<sep>", "a", "zyzzyva", "<sep>"]
    assert (found.input.segments, found.input.unknown) == ([0] * 5 + [1] * 3, ["zyzzyva"])
    np.testing.assert_allclose(
        sum(found.terms.values()) * 12**0.5, reader.read(found.input).layers[0][0], atol=1e-5
    )


@pytest.mark.parametrize("model", MODELS)
def test_a_long_text_is_cut_around_what_matters(model):
    reader, many = reader_of(model), "the " * 512
    blank = diagnostics.fill_mask(reader, f"{many}_ {many}").input
    assert (blank.was_cut, blank.tokens[blank.focus.start]) == (True, "<mask>")
    word = diagnostics.compare_word(reader, "law", many + "law", "law " + many).inputs
    assert [one.tokens[one.focus.start] for one in word] == ["law", "law"]
    assert diagnostics.continue_text(reader, many, Sampling()).input.was_cut
    assert reader.frame(many, "a law").tokens.count("the") == 26


@pytest.mark.parametrize(
    ("question", "texts", "cause"),
    [
        (diagnostics.fill_mask, ["no blank"], "exactly one blank"),
        (diagnostics.attention_maps, ["", " "], "Type a sentence"),
        (diagnostics.predict_next_sentence, ["One.", ""], "two sentences"),
        (diagnostics.compare_word, ["law", "the law", "the laws"], "does not occur"),
        (diagnostics.compare_word, ["", "a", "b"], "Type a word"),
    ],
)
def test_what_cannot_be_asked_is_refused(question, texts, cause):
    with pytest.raises(InputError, match=cause):
        question(reader_of("bert"), *texts)


def test_the_examples_hold_no_unknown_word_and_the_uses_are_the_texts_own():
    dataset = PretrainSpec().dataset(SOURCE)
    reader = Trained(PretrainSpec(), dataset, None)
    texts = [text for example in uses.meanings(dataset) + uses.pairs(dataset)[:2] for text in example]
    assert len(uses.meanings(dataset)) == len(uses.MEANINGS)
    assert all(piece.is_known for text in texts for piece in reader.pieces(text))
    found = uses.uses(dataset, "Panama Canal", 50)
    assert found.count == " ".join(engine.read_text("state-of-the-union").lower().split()).count(
        "panama canal"
    )
    assert {word.strip() for _, word, _ in found.sentences} == {"panama canal"}
