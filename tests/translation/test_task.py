import numpy as np
import pytest
import sacrebleu

import engine
from engine.data.loading import load_pairs
from engine.data.pairs import PairReading
from engine.messages import InputError
from engine.runs.source import Source
from engine.text.search import Searching, search
from engine.text.sentences import for_reading, split_sentence
from engine.translation.baselines import dictionary, nearest
from engine.translation.dataset import EOS, PAD, UNK, DataConfig, Example, gist, prepare
from engine.translation.diagnostics import Inspector
from engine.translation.scores import Scorer, alignment, length_groups, length_metric
from engine.translation.spec import TranslationSpec
from engine.translation.widths import find_disagreement


def inspect(run, position=-1):
    return Inspector.of(run, position, run.spec.dataset(run.source))


def own_pairs(saved, rows):
    return Source.from_file(saved("\n".join(f"{one}\t{other}" for one, other in rows), "pairs.tsv"))


@pytest.mark.parametrize("model", ["bahdanau", "luong", "transformer"])
def test_attention_learns_the_grammar_and_its_alignment(model):
    run = engine.train("translation", model=model)
    metrics, baselines = run.points[-1].metrics, run.spec.baselines(run.source)
    assert metrics["heldout_bleu"] > 90 > 2 * baselines["word-by-word"]["heldout_bleu"]
    assert min(metrics["heldout_alignment"], metrics["reordered_alignment"]) > 0.9
    assert baselines["diagonal"]["reordered_alignment"] < 0.5

    found = inspect(run).translate("The girl does not want the red car.")
    assert inspect(run).dataset.text(found.words) == "la fille ne veut pas la voiture rouge."
    early = inspect(run, 4).forcing
    assert early.forced[0] == early.free[0]
    assert early.has_gap


def test_without_attention_long_inputs_suffer():
    plain, attending = (
        engine.train("translation", "reverse", model=model, steps=300).points[-1].metrics
        for model in ("seq2seq", "luong")
    )
    shortest, *_, longest = (
        length_metric(*group)
        for group in length_groups(prepare(Source("reverse"), DataConfig(unit="characters")))
    )
    assert plain[longest] + 30 < min(plain[shortest], attending[longest])


def test_views_of_a_transformer_with_dropout():
    run = engine.train("translation", model="transformer", dropout=0.5, preset="quick", width=16)
    once, again = (
        Inspector.of(run.handle.open(), -1, inspect(run).dataset).translate("the cat saw the dog")
        for _ in range(2)
    )
    head = once.attention["encoder"][0][1]
    assert (once.target, once.unknown) == (again.target, ["saw"])
    assert np.array_equal(head.weights, again.attention["encoder"][0][1].weights)
    assert head.rows == head.columns == ["the", "cat", "saw", "the", "dog", "<eos>"]
    assert head.arithmetic(1, 4)[2].sum() / 2 == pytest.approx(head.scores[1, 4], abs=1e-5)
    assert np.exp(head.scores[1, 4]) / np.exp(head.scores[1]).sum() == pytest.approx(head.weights[1, 4])

    whole = inspect(run)
    deaf = whole.without_heads(frozenset(("cross", 0, head) for head in range(4)))
    assert deaf.translate("i sing .").target == deaf.translate("they will not open the door .").target
    assert whole.translate("the cat saw the dog").p == once.p
    assert whole.translate("cat " * 99).was_cut

    text = find_disagreement(run.handle, -1, Searching(width=4), "")
    assert search(whole.decoder(text), 4).best.score > search(whole.decoder(text), 1).best.score
    with pytest.raises(InputError, match="cannot write “zebra”"):
        whole.decoder(text, "le zebra")


def test_preparation_follows_the_book(saved):
    rows = [(f"Go\u202fto {n}, now!", "Va, va\u00a0!") for n in range(100)] + [
        ("go " * 9, "va") for _ in range(2)
    ]
    dataset = prepare(own_pairs(saved, rows), DataConfig(max_tokens=8))
    assert dataset.source.vocabulary.tokens[:6] == ["<unk>", "<pad>", "<bos>", "<eos>", "go", "to"]
    assert dataset.prepared("Go to Oz!", dataset.source) == (
        ["go", "to", "oz", "!"],
        [4, 5, UNK, 8, EOS, PAD, PAD, PAD],
    )
    assert (dataset.source.cut, dataset.source.ids[-1].tolist(), dataset.source.lengths[0]) == (2, [4] * 8, 7)


def test_no_held_out_source_occurs_in_training_in_any_spelling(saved):
    rows = [
        (f"{stem} {n}{mark}", f"{n} {mark}")
        for n in range(90)
        for stem, mark in [("Say", "."), ("say,", "!")]
    ]
    dataset = prepare(own_pairs(saved, rows), DataConfig(min_count=1))
    trained = {gist(tokens) for tokens in dataset.source.spell(dataset.source.ids)}
    assert (len(dataset.heldout), dataset.pairs) == (9, 162)
    assert not trained & {gist(example.source) for example in dataset.heldout}


def test_long_sentences_get_a_batch_that_fits_in_memory(saved):
    source = own_pairs(saved, [(f"{n} " + "a " * 70, "b " * 70) for n in range(2500)])
    choices = {"model": "bahdanau", "width": 192, "max_tokens": 64}
    assert TranslationSpec.resolve(source, choices).batch < 32
    with pytest.raises(InputError, match="a batch of 256 needs too much memory"):
        TranslationSpec.resolve(source, choices | {"batch": 256})


def test_too_few_pairs_or_words_are_explained(saved):
    with pytest.raises(InputError, match="at least 20 different source sentences"):
        prepare(own_pairs(saved, [("a b", "c")] * 50), DataConfig())
    with pytest.raises(InputError, match="Lower the minimum count to 1"):
        prepare(own_pairs(saved, [(f"a{n}", f"b{n}") for n in range(50)]), DataConfig())


def test_tatoeba_is_the_short_pairs_and_its_tokens_join_up_as_written(downloaded):
    source = Source(downloaded("tatoeba-fr"))
    dataset, rows = prepare(source, DataConfig()), load_pairs(source, PairReading()).rows
    assert (len(rows), len(dataset.heldout), rows[0]) == (31_500, 1000, ("Go.", "Va !"))
    cut = sacrebleu.BLEU().tokenizer
    written = [cut(target.lower()) for _, target in rows]
    ours = [cut(for_reading(split_sentence(target, "words"), "words")) for _, target in rows]
    assert np.mean(np.array(written) == np.array(ours)) > 0.98


def test_a_translators_bleu_keeps_numbers_whole(saved):
    rows = [(f"line {n}", f"The price rose by {n}.5 percent last year.") for n in range(60)]
    dataset = prepare(own_pairs(saved, rows), DataConfig())
    written = [["this" if token == "last" else token for token in one.target] for one in dataset.heldout]
    references = [rows[int(one.source[1])][1] for one in dataset.heldout]
    expected = sacrebleu.corpus_bleu([r.replace("last", "this") for r in references], [references])
    assert Scorer(dataset)(written)["heldout_bleu"] == pytest.approx(expected.score)


def test_a_search_reports_the_probability_that_it_leaves_to_the_unknown_token(saved):
    rows = [(f"name n{n} .", f"nom m{n} .") for n in range(200)]
    run = engine.train("translation", own_pairs(saved, rows).path, steps=60)
    inspector = Inspector.of(run, -1, run.spec.dataset(run.source))
    found = search(inspector.decoder("name n999 ."), 1)
    assert found.barred[()] < 0.1 < 0.9 < found.barred[found.best.tokens[:1]]


def test_scores_equal_sacrebleus_on_the_whole_set():
    dataset = prepare(Source("grammar-zh"), DataConfig())
    written = [example.target[n % 3 :] for n, example in enumerate(dataset.heldout)]
    texts, references = (
        [dataset.text(tokens) for tokens in side] for side in (written, [e.target for e in dataset.heldout])
    )
    scores = Scorer(dataset)(written)
    assert scores["heldout_bleu"] == pytest.approx(
        sacrebleu.corpus_bleu(texts, [references], tokenize="zh").score
    )
    assert scores["heldout_chrf"] == pytest.approx(sacrebleu.corpus_chrf(texts, [references]).score)
    assert dataset.split("我们喜欢猫", dataset.target) == ["我们", "喜欢", "猫"]


def test_alignment_counts_content_words_and_the_reordered_among_them():
    example = Example(
        ["the", "red", "cat", "eats"],
        ["le", "chat", "rouge", "mange"],
        ((0, 0), (1, 2), (2, 1), (3, 3)),
        (1, 2, 3),
    )
    assert alignment([example], np.array([[3, 2, 2, 3]])) == {
        "heldout_alignment": 2 / 3,
        "reordered_alignment": 1 / 2,
    }


def test_the_baselines_find_a_dictionary_and_a_known_sentence():
    dataset = prepare(Source("grammar-fr"), DataConfig())
    words = dictionary(dataset)[dataset.source.vocabulary.encode(["cat", "horses", "yesterday"])]
    assert dataset.target.vocabulary.decode(words) == ["chat", "chevaux", "hier"]
    known = dataset.source.ids[:20]
    assert [set(row) for row in dataset.source.ids[nearest(dataset, known)]] == [set(row) for row in known]
