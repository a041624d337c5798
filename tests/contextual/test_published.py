import codecs
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers

from engine import InputError
from engine.contextual import diagnostics
from engine.contextual.published import jobs, reader
from engine.contextual.published.shelf import KINDS, LISTED, Published, shelf
from engine.text.search import Searching
from tests.hub import save_model

A, B = "The president sent it.", "Our children need the time."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    for family in KINDS:
        save_model(root / family, family)
    return root


@pytest.fixture(params=[*KINDS, "real distilbert", "real distilgpt2", "real tiny-bert"])
def model(request, folder):
    """The real ones take part if they are on this computer. Tests never fetch them."""
    if request.param in KINDS:
        return Published(request.param, KINDS[request.param], str(folder / request.param))
    model = LISTED[request.param.split()[1]]
    if not model.folder(weights=True):
        pytest.skip(f"{model.title} has not been downloaded")
    return model


def directly(model, family=transformers.AutoModelForPreTraining):
    folder = model.folder(weights=True)
    network = family.from_pretrained(folder, attn_implementation="eager").requires_grad_(False)
    return transformers.AutoTokenizer.from_pretrained(folder), network


def test_attention_equals_the_librarys_own(model):
    tokeniser, network = directly(model)
    texts = [A, B][: 1 + (model.kind == "bert")]
    inputs = tokeniser(*texts, return_tensors="pt")
    found = jobs.ask(model, diagnostics.attention_maps, *texts)
    (layers,) = found.attention.values()
    assert [piece.id for piece in found.input.pieces] == inputs["input_ids"][0].tolist()
    expected = torch.cat(network(**inputs, output_attentions=True).attentions)
    np.testing.assert_allclose([[head.weights for head in layer] for layer in layers], expected, atol=1e-5)
    head = layers[-1][-1]
    assert head.arithmetic(3, 2)[2].sum() / head.queries.shape[1] ** 0.5 == pytest.approx(
        head.scores[3, 2], abs=1e-3
    )


def test_top_guesses_equal_the_librarys_own(model):
    is_bert = model.kind == "bert"
    tokeniser, network = directly(
        model, transformers.AutoModelForMaskedLM if is_bert else transformers.AutoModelForCausalLM
    )
    inputs = tokeniser("The united" + " [MASK] sent it." * is_bert, return_tensors="pt")
    p, ids = network(**inputs).logits[0, 3 if is_bert else -1].softmax(-1).topk(diagnostics.GUESSES)
    (guesses,) = jobs.ask(model, diagnostics.fill_mask, "The united _ sent it.").guesses.values()
    assert [token for token, _ in guesses] == [tokeniser.decode(id).replace("\ufffd", "…") for id in ids]
    assert [share for _, share in guesses] == pytest.approx(p.tolist(), abs=1e-4)


def test_no_word_is_kept_out_of_the_guesses(folder, monkeypatch):
    model, slur = Published("bert", "bert", str(folder / "bert")), codecs.decode("pbbyvr", "rot13")
    words = ["colored", slur, "sexual", "hitler", "her", "a"]
    monkeypatch.setattr(reader.PublishedReader, "spell", lambda self, ids: words[: len(ids)])
    (guesses,) = jobs.ask(model, diagnostics.fill_mask, "The united _ sent it.").guesses.values()
    assert [token for token, _ in guesses] == words


def test_the_verdict_on_a_pair_equals_the_librarys_own(model):
    tokeniser, network = directly(model)
    logits = getattr(network(**tokeniser(A, B, return_tensors="pt")), "seq_relationship_logits", None)
    expected = None if logits is None else pytest.approx(float(logits.softmax(-1)[0, 0]), abs=1e-5)
    assert jobs.ask(model, diagnostics.predict_next_sentence, A, B).is_next == expected


def test_padding_changes_nothing_and_only_gpt_ignores_what_follows(model):
    found = jobs.ask(
        model, diagnostics.compare_word, "right", "The right time.", "The right to vote is now ours."
    )
    assert (found.cosines[-1] == pytest.approx(1, abs=1e-5)) == (model.kind == "gpt")
    alone, padded = (jobs.ask(model, diagnostics.text_vectors, texts)[0] for texts in ([[A]], [[A], [A + B]]))
    np.testing.assert_allclose(alone, padded, atol=1e-4)


def test_512_tokens_are_cut_and_typed_marks_stay_text(model):
    found = jobs.ask(model, diagnostics.attention_maps, "[SEP] <|endoftext|>" + " the" * 512).input
    assert found.was_cut
    assert sum(not piece.is_mark for piece in found.pieces) == diagnostics.LEGIBLE
    marks = set(jobs.opened(model).tokeniser.all_special_ids)
    assert all(piece.is_mark or not piece.is_known or piece.id not in marks for piece in found.pieces)


def test_any_character_is_shown_as_typed(model):
    shown = "".join(piece.text for piece in jobs.tokenised(model, "学习🙂")[0])
    assert list(dict.fromkeys(shown)) == list("学习🙂")


def test_beam_search_scores_equal_a_whole_pass(model):
    if model.kind != "gpt":
        pytest.skip("only GPT writes")
    tokeniser, network = directly(model)
    prompt = tokeniser(A)["input_ids"]
    for node in jobs.searched(model, A, 4, Searching()).found.ranking:
        ids = torch.tensor([prompt + list(node.tokens)])
        log_p = network(ids).logits[0, :-1].log_softmax(-1).gather(1, ids[0, 1:, None])
        assert node.total == pytest.approx(float(log_p[len(prompt) - 1 :].sum()), abs=1e-3)


def test_a_search_spells_whole_characters(model):
    if model.kind != "gpt":
        pytest.skip("only GPT writes")
    found = jobs.searched(model, "我们今天", 6, Searching())
    written = (
        "".join(found.problem.spell(found.found.best.tokens)).replace(jobs.PART, "").removesuffix("<eos>")
    )
    assert written == directly(model)[0].decode(found.found.best.tokens, skip_special_tokens=True).replace(
        "\ufffd", ""
    )


def test_the_word_table_holds_the_models_own_rows(folder):
    model = Published("bert", "bert", str(folder / "bert"))
    (tokeniser, network), space = directly(model), jobs.word_table(model)[0]
    assert [word for word in space.words if not word.isalpha()] == []
    assert np.array_equal(
        space.vectors,
        network.get_input_embeddings().weight[tokeniser.convert_tokens_to_ids(space.words.tokens)],
    )


def test_models_make_room_for_each_other_and_are_loaded_once(folder, monkeypatch):
    monkeypatch.setenv("SEQLAB_MODELS_DIR", str(folder))
    bert, distilled, gpt = (shelf()[f"folder/{family}"] for family in KINDS)
    monkeypatch.setattr(jobs, "_open", type(jobs._open)())
    monkeypatch.setattr(jobs, "MOST_BYTES", sum(map(reader.weight_bytes, (bert, distilled, gpt))) - 1)
    first = jobs.opened(bert)
    assert [jobs.opened(model) is first for model in (distilled, bert, gpt)] == [False, True, False]
    assert (list(jobs._open), gpt.kind) == ([bert, gpt], "gpt")


def configure(folder, **changes):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda f: (f / "model.safetensors").rename(f / "pytorch_model.bin"), "No other format"),
        (lambda f: (f / "model.safetensors").write_bytes(b"cut short"), "Cannot open"),
        (lambda f: (f / "config.json").write_text("{"), "Cannot open"),
        (lambda f: configure(f, num_hidden_layers=3), "do not fit"),
        (lambda f: configure(f, model_type="own", auto_map={"AutoModel": "own.Model"}), "SeqLab reads"),
        (lambda f: [(f / name).unlink() for name in ("vocab.txt", "tokenizer.json")], "no tokeniser"),
        (lambda f: transformers.AutoModel.from_pretrained(f).save_pretrained(f), "without its layer"),
    ],
)
def test_a_spoilt_folder_is_refused_in_words(folder, tmp_path, spoil, cause):
    spoil(own := shutil.copytree(folder / "bert", tmp_path / "own"))
    with pytest.raises(InputError, match=cause):
        jobs.ask(Published("own", "bert", str(own)), diagnostics.fill_mask, "the _")


def test_the_lab_does_not_import_transformers_until_a_model_is_asked():
    code = "import sys, seqlab.labs.parts.context.pretraining, seqlab.labs.parts.context.transfer\n"
    code += "assert 'transformers' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
