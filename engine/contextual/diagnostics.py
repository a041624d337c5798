"""Questions to put to any reader. Each is answered by the model's real forward pass."""

from dataclasses import replace

import numpy as np
import regex
import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity, normalize

from engine.contextual.batches import LEFT, corrupt, draw_mask_actions
from engine.contextual.models import prediction_states
from engine.contextual.reader import Reader, tensors
from engine.contextual.records import (
    Continuation,
    Input,
    InputAttention,
    InputEmbeddings,
    MaskedInput,
    MaskPredictions,
    NextSentencePrediction,
    WordComparison,
)
from engine.embeddings.space import Ranking, Vectors
from engine.language.sampling import Sampling, draw
from engine.messages import InputError
from engine.nn.heads import split_heads
from engine.text.sentences import LETTER

BLANK = regex.compile(r"\s*(?:[_＿]+|\[mask\]|<mask>)", regex.IGNORECASE)
GUESSES = 6
LEGIBLE = 28  # tokens in a heatmap
CONTINUED = 12  # tokens


@torch.inference_mode()
def input_embeddings(reader: Reader, *texts: str) -> InputEmbeddings:
    found = _framed(reader, *texts)
    terms = reader.embeddings(*tensors(found)[:2])
    return InputEmbeddings(found, {name: term[0].numpy() for name, term in terms.items()})


@torch.inference_mode()
def mask_input(reader: Reader, number: int, *texts: str) -> MaskedInput:
    """Draw number `number` of the masking that pretraining uses, and the model's guesses."""
    found, rng = _framed(reader, *texts), np.random.default_rng(number)
    ids, segments, is_real = tensors(found)
    is_word = np.array([[piece.is_known and not piece.is_mark for piece in found.pieces]])
    mask_actions = draw_mask_actions(is_word, np.array([len(found.pieces)]), rng)
    read = corrupt(ids.numpy(), mask_actions, reader.blank.id, reader.words, rng)
    places = np.flatnonzero(mask_actions[0] != LEFT).tolist()
    log_p = reader.log_p(reader.forward(torch.from_numpy(read), segments, is_real).layers[-1][0, places])
    guesses = {
        place: (_likeliest(reader, row)[0][0], float(row[ids[0, place]].exp()))
        for place, row in zip(places, log_p, strict=True)
    }
    shown = [
        piece.text if id == piece.id else token
        for piece, id, token in zip(found.pieces, read[0], reader.spell(read[0].tolist()), strict=True)
    ]
    return MaskedInput(found, mask_actions[0].tolist(), shown, guesses)


@torch.inference_mode()
def fill_mask(reader: Reader, text: str) -> MaskPredictions:
    parts = BLANK.split(text)
    if len(parts) != 2:
        raise InputError("Mark exactly one blank, with an underscore: _")
    found = reader.frame_around(parts[0], [reader.blank], parts[1])
    if not found.focus.start:
        raise InputError("This model reads from the left, so put some words before the blank.")
    sides = prediction_states(reader.entry.sides, reader.read(found).layers[-1])
    return MaskPredictions(
        found, {side: _likeliest(reader, reader.log_p(h[0, found.focus.start])) for side, h in sides.items()}
    )


@torch.inference_mode()
def predict_next_sentence(reader: Reader, first: str, second: str) -> NextSentencePrediction:
    if not (reader.pieces(first) and reader.pieces(second)):
        raise InputError("Type two sentences.")
    found = reader.frame(first, second)
    return NextSentencePrediction(found, reader.is_next(reader.read(found).layers[-1]))


@torch.inference_mode()
def continue_text(reader: Reader, text: str, config: Sampling) -> Continuation:
    found, next_tokens = _framed(reader, text.rstrip(), at_end=True), reader.next_tokens()
    ids = [piece.id for piece in found.pieces[: found.focus.start]]
    for u in np.random.default_rng(config.draw).random(CONTINUED):
        ids.append(draw(np.exp(next_tokens([tuple(ids)])[0]), config, u))
    return Continuation(found, reader.join(ids[found.focus.start :]))


def attention_maps(reader: Reader, *texts: str) -> InputAttention:
    found = _framed(reader, *texts, most=LEGIBLE)
    layers = split_heads(reader.read(found).attention, found.tokens, found.tokens)
    return InputAttention(found, {"decoder" if reader.entry.is_causal else "encoder": layers})


@torch.inference_mode()
def compare_word(reader: Reader, word: str, first: str, second: str) -> WordComparison:
    """cos(x, y) of the word's two vectors in each layer. A word of several tokens is their mean."""
    a, b = inputs = _around(reader, *locate(word, first)), _around(reader, *locate(word, second))
    layers = torch.stack(reader.read(a, b).layers)  # [layer, sentence, time, width]
    tokens = reader.embeddings(*tensors(a, b)[:2])["token"]

    def cosine(x: Tensor) -> Tensor:
        return cosine_similarity(x[..., 0, a.focus, :].mean(-2), x[..., 1, b.focus, :].mean(-2), dim=-1)

    unit = normalize(layers, dim=-1)
    every = unit[:, 0, : len(a.pieces)] @ unit[:, 1, : len(b.pieces)].mT
    differ = torch.tensor(
        [[not (p.is_mark or q.is_mark or p.id == q.id) for q in b.pieces] for p in a.pieces]
    )
    return WordComparison(
        inputs, float(cosine(tokens)), cosine(layers).tolist(), every[:, differ].mean(1).tolist()
    )


def use_vectors(reader: Reader, sentences: tuple[tuple[str, str, str], ...]) -> Vectors:
    """[layer, use, width]: a word's vector in each of these sentences."""
    inputs = [_around(reader, *sentence) for sentence in sentences]
    layers = torch.stack(reader.read(*inputs).layers)
    return torch.stack([layers[:, n, one.focus].mean(1) for n, one in enumerate(inputs)], 1).numpy()


def text_vectors(reader: Reader, examples: tuple[tuple[str, ...], ...]) -> Vectors:
    """[example, width]: the top layer's mean over the tokens of a text or a pair."""
    inputs = [reader.frame(*texts) for texts in examples]
    inputs = [one if one.pieces else replace(one, pieces=[reader.blank], segments=[0]) for one in inputs]
    top = reader.read(*inputs).layers[-1]
    return torch.stack([top[n, : len(one.pieces)].mean(0) for n, one in enumerate(inputs)]).numpy()


def locate(word: str, sentence: str) -> tuple[str, str, str]:
    """The sentence, cut at the word's first use. The space before a word belongs to it, as in GPT-2.

    >>> locate("bank", "Banks bank on it")
    ('Banks', ' bank', ' on it')
    """
    if not (word := word.strip()):
        raise InputError("Type a word.")
    if not sentence.strip():
        raise InputError("Type a sentence.")
    edge = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
    found = regex.search(rf" ?{edge}{regex.escape(word)}{edge}", sentence, regex.IGNORECASE | regex.VERSION1)
    if not found:
        raise InputError("{word} does not occur in {sentence}.", word=word, sentence=sentence[:80])
    return sentence[: found.start()], found[0], sentence[found.end() :]


def _around(reader: Reader, before: str, word: str, after: str) -> Input:
    if not (pieces := reader.pieces(word)):
        raise InputError("Type a word.")
    return reader.frame_around(before, pieces, after)


def _framed(reader: Reader, *texts: str, at_end: bool = False, most: int = 0) -> Input:
    texts = tuple(text for text in texts if reader.pieces(text))
    if not texts:
        raise InputError("Type a sentence.")
    return reader.frame_around(texts[0], [], "") if at_end else reader.frame(*texts, most=most)


def _likeliest(reader: Reader, log_p: Tensor) -> Ranking:
    values, ids = log_p.topk(min(GUESSES, len(reader.words)))
    return list(zip(reader.spell(ids.tolist()), values.exp().tolist(), strict=True))
