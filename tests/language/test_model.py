import numpy as np
import pytest
import torch

from engine import InputError, read_text, train
from engine.doctor.criteria import overfitted_since
from engine.language.diagnostics import Inspector
from engine.language.sampling import Sampling
from engine.language.spec import LanguageSpec
from engine.runs.source import Source
from engine.runs.trainer import advance
from engine.text.search import search
from tests.seeds import SEEDS

BRACKETS = Source("brackets")


def inspected(run):
    return Inspector.of(run, -1, run.spec.dataset(run.source))


def heldout(run):
    return run.points[-1].metrics["heldout_perplexity"]


def test_any_slicing_gives_the_same_weights_with_dropout_and_a_carried_state():
    spec = LanguageSpec.resolve(
        BRACKETS, {"hidden": 8, "layers": 2, "dropout": 0.3, "steps": 12, "preset": "quick"}
    )
    head = None
    for steps in (1, 0, 4, 7):
        head = advance(spec, BRACKETS, head, steps).head
    np.testing.assert_equal(head.state, advance(spec, BRACKETS, None, 12).head.state)


@pytest.mark.parametrize("model", ["rnn", "gru", "lstm"])
def test_stepwise_reading_and_writing_equal_the_whole_pass(model):
    inspector = inspected(
        train("language-model", "brackets", model=model, layers=2, hidden=16, steps=10, dropout=0.5)
    )
    network, dataset = inspector.model, inspector.dataset
    text = "the cat" + "".join(inspector.generate("the cat", Sampling(temperature=0)).tokens[:30])
    ids = torch.tensor([dataset.encode(text)])
    log_p = network.logits(network(ids)[0])[0, :-1].log_softmax(-1)
    assert (1 + log_p[6:, 1:].argmax(-1)).tolist() == ids[0, 7:].tolist()
    np.testing.assert_allclose(
        inspector.trace(text).bits, -log_p.gather(1, ids.T[1:])[:, 0] / np.log(2), atol=1e-4
    )


def test_perplexity_equals_one_pass_over_the_heldout_part(saved):
    run = train("language-model", saved(read_text("brackets")[:2000]), hidden=16, steps=40)
    inspector = inspected(run)
    ids, split = torch.from_numpy(inspector.dataset.ids).long(), inspector.dataset.split
    logits = inspector.model.logits(inspector.model(ids[None, :-1])[0])[0]
    assert heldout(run) == pytest.approx(
        torch.nn.functional.cross_entropy(logits[split - 1 :], ids[split:]).exp().item(), rel=2e-3
    )


@pytest.mark.parametrize(("direction", "sees"), [("forward", [0, 0]), ("both", [1, 1]), ("blank", [0, 1])])
def test_which_later_tokens_a_prediction_can_see(direction, sees):
    spec = LanguageSpec.resolve(BRACKETS, {"direction": direction, "hidden": 8})
    model, ids = spec.entry.build(spec, spec.dataset(BRACKETS)), torch.ones(1, 6, dtype=torch.long)
    changed = [ids.index_fill(1, torch.tensor(place), 2) for place in (3, 4)]
    assert [int(not torch.equal(model(ids)[0][0, 2], model(other)[0][0, 2])) for other in changed] == sees


@pytest.mark.parametrize("seed", SEEDS)
def test_the_bidirectional_trap(seed):
    source = Source("state-of-the-union")
    spec = LanguageSpec.resolve(source, {"seed": seed})
    dataset = spec.dataset(source)
    cheat, filler = (
        train("language-model", source.id, **spec.two_way(dataset, source, way).model_dump(exclude={"data"}))
        for way in ("both", "blank")
    )
    assert heldout(cheat) < 1.1
    written = "".join(inspected(cheat).generate(dataset.opening(), Sampling(temperature=0)).tokens)
    assert len({written[at : at + 4] for at in range(len(written) - 3)}) < 40
    assert 1.5 < heldout(filler) < spec.baselines(source)["kneser-ney"]["heldout_perplexity"]
    assert inspected(filler).fill("the united st_tes of america")[0][0] == "a"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_unit_learns_to_track_quotes_and_brackets(seed):
    run = train("language-model", "brackets", seed=seed)
    for feature in ("quotes", "brackets"):
        found = inspected(run).find_unit(feature)
        untrained = Inspector.of(run, 0, run.spec.dataset(BRACKETS)).find_unit(feature)
        assert abs(found.correlation) > 0.75 > 0.5 > abs(untrained.correlation)
    with pytest.raises(InputError, match="does not vary"):
        inspected(run).find_unit("line")


def test_a_short_text_trains_briefly_and_overfitting_is_noticed(saved):
    path = saved(read_text("state-of-the-union")[:20_000])
    assert train("language-model", path).spec.steps < 400
    assert overfitted_since(
        "language-model", train("language-model", path, preset="quick", first_tokens=2000, steps=200).points
    )
    assert not overfitted_since(
        "language-model", train("language-model", path, preset="quick", steps=40).points
    )


def test_the_book_preset_is_the_books_network(downloaded):
    source = Source(downloaded("time-machine"))
    spec = LanguageSpec.resolve(source, {"preset": "book", "model": "gru"})
    dataset = spec.dataset(source)
    assert (len(dataset.train), len(dataset.vocabulary), spec.steps) == (10_000, 28, 4000)
    assert sum(weight.numel() for weight in spec.entry.build(spec, dataset).layers.parameters()) == 219_648


def test_chinese_words_get_a_tied_output(downloaded):
    run = train("language-model", downloaded("tang-poems"), unit="words", steps=10)
    assert run.spec.tied
    assert len(inspected(run).generate("明月", Sampling()).tokens) == 60


def test_the_transformer_never_sees_the_future_and_always_half_a_window_of_the_past():
    spec = LanguageSpec.resolve(BRACKETS, {"model": "transformer", "span": 7, "hidden": 12})
    model, ids = spec.entry.build(spec, spec.dataset(BRACKETS)).eval(), torch.randint(1, 20, (2, 23))
    outputs, _ = model(ids)
    for t in range(23):
        changed, _ = model(ids.index_fill(1, torch.tensor(t), 0))
        moved = (changed - outputs).abs().amax((0, 2)) > 1e-6
        assert not moved[:t].any()
        assert moved[t : t + 4].all()


@pytest.mark.parametrize("model", ["gru", "transformer"])
def test_a_search_and_a_reading_agree_on_a_models_probabilities(model):
    run = train("language-model", "brackets", model=model, preset="quick", steps=100)
    inspector = Inspector.of(run, -1, run.spec.dataset(run.source))
    assert run.points[-1].metrics["heldout_perplexity"] < 0.8 * run.points[0].metrics["heldout_perplexity"]
    decoder = inspector.decoder("the c", 4)
    best = search(decoder, 3).best
    bits = inspector.trace("the c" + "".join(decoder.spell(best.tokens))).bits[-len(best.tokens) :]
    assert best.total == pytest.approx(-bits.sum() * np.log(2), abs=1e-4)
