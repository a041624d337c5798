"""What the worker that holds the published models is asked to do. The server imports this, but no model."""

import gc
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

import numpy as np
import regex

from engine.contextual.published.shelf import MOST_BYTES, Published
from engine.contextual.records import Input, Piece
from engine.embeddings.scores import Evaluator
from engine.embeddings.space import Space, Words
from engine.messages import InputError
from engine.runs.task import Metrics
from engine.text.search import Decoder, Problem, Search, Searching, Tokens, search
lazy from engine.contextual.published.reader import PublishedReader, cut, open_tokeniser, weight_bytes

PART = "⋯"  # a token that is only some of a character's bytes
MOST_WORDS = 30_000
WHOLE_WORD = regex.compile(r"\p{L}{2,}|\p{Han}")

_open: OrderedDict[Published, tuple[PublishedReader, int]] = OrderedDict()


def opened(model: Published) -> PublishedReader:
    """It stays in memory for every visitor, until others that were used later need its room."""
    if model not in _open:
        size = weight_bytes(model)
        while size + sum(held for _, held in _open.values()) > MOST_BYTES:
            _open.popitem(last=False)
            gc.collect()
        _open[model] = PublishedReader(model), size
    _open.move_to_end(model)
    return _open[model][0]


def ask[T](model: Published, question: Callable[..., T], *arguments: Hashable) -> T:
    return question(opened(model), *arguments)


def tokenised(model: Published, text: str) -> tuple[list[Piece], int]:
    """A text's pieces, and the size of the vocabulary. The weights are not needed."""
    tokeniser = open_tokeniser(model)
    return cut(tokeniser, text), len(tokeniser)


@dataclass(frozen=True)
class Searched:
    input: Input
    found: Search
    greedy: Search  # not timed: it reuses what the other has worked out
    spellings: dict[Tokens, str]  # of each node's last token: the characters that it completes
    size: int
    steps: int
    end: int

    @property
    def problem(self) -> Problem:
        def spell(ids: Tokens) -> list[str]:
            return [self.spellings[ids[:end]] for end in range(1, len(ids) + 1)]

        return Problem(spell, self.size, self.steps, self.end)


def searched(model: Published, prefix: str, steps: int, config: Searching) -> Searched:
    reader = opened(model)
    typed = reader.frame_around(prefix.rstrip(), [], "")
    if not typed.pieces:
        raise InputError("Type a sentence.")
    ask_model, known = reader.next_tokens(), dict[Tokens, np.ndarray]()

    def next_tokens(prefixes: list[Tokens]) -> np.ndarray:
        if not known.keys() >= {*prefixes}:
            known.update(zip(prefixes, ask_model(prefixes), strict=True))
        return np.stack([known[prefix] for prefix in prefixes])

    prompt, size, end = tuple(piece.id for piece in typed.pieces), len(reader.tokeniser), reader.blank.id
    decoder = Decoder(reader.spell, size, steps, end, prompt, next_tokens=next_tokens)
    found, greedy = (search(decoder, width, config.alpha) for width in (config.width, 1))
    spellings = {}
    for node in found.nodes + greedy.nodes:
        text = reader.join(node.tokens).removeprefix(reader.join(node.tokens[:-1]))
        spellings[node.tokens] = "<eos>" if node.tokens[-1] == end else text or PART
    return Searched(typed, found, replace(greedy, seconds=np.nan), spellings, size, steps, end)


def word_table(model: Published) -> tuple[Space, Metrics, Metrics]:
    """The token embeddings that are whole words, with their scores and the coverage of those."""
    reader, rows = opened(model), dict[str, int]()
    for id, token in zip(reader.words.tolist(), reader.spell(reader.words.tolist()), strict=True):
        starts_word = token.startswith(" ") or model.entry.is_masked
        if starts_word and WHOLE_WORD.fullmatch(token.strip()):
            rows[token.strip()] = id
    words = [word for word in rows if len(word) > 1][:MOST_WORDS] + [word for word in rows if len(word) == 1]
    if len(words) < 8:
        raise InputError("The vocabulary of {model} has too few whole words.", model=model.title)
    vectors = reader.body.get_input_embeddings().weight.numpy()[[rows[word] for word in words]]
    space = Space(Words(words), vectors)
    exam = Evaluator(space.words)
    return space, exam(vectors), exam.coverage
