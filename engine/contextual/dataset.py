"""A text, prepared for pretraining: sentences of ids, with whole documents held out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex
from numpy.typing import NDArray

from engine.data.loading import load_text
from engine.data.speeches import HELD_OUT, sentences, speeches
from engine.data.texts import TextReading
from engine.data.unsuitable import is_gentle
from engine.messages import InputError
from engine.runs.keeping import keep_prepared
from engine.runs.source import Source
from engine.text.corpus import encode_text, thinned
from engine.text.sentences import HAN_AND_KANA, for_reading
from engine.text.tokens import Tokenising, tokenise
from engine.text.vocabulary import UNKNOWN, Vocabulary, VocabularySize

RESERVED = [UNKNOWN, "<pad>", "<mask>", "<cls>", "<sep>"]
UNK, PAD, MASK, CLS, SEP = range(len(RESERVED))
FIRST_WORD = len(RESERVED)
MIN_SENTENCES = 60
MAX_CHARACTERS = 13_000_000
DOCUMENTS = 100  # the stretches that a text without documents is cut into
BREAK = "\ue000"  # a private-use character, which marks the ends of sentences while they are tokenised
WORDS = {by_script: Tokenising(cleaning="lower", by_script=by_script) for by_script in (True, False)}
SPAN = regex.compile(r"(?:\S++\s*+){1,12}")
CHARACTER = regex.compile(f"[{HAN_AND_KANA}]")

Ids = NDArray[np.int64]


class DataConfig(TextReading):
    vocabulary: VocabularySize = 3000


@dataclass(frozen=True, eq=False)
class Dataset:
    config: DataConfig
    vocabulary: Vocabulary  # counted on the training part
    ids: NDArray[np.int16]  # the whole text
    starts: Ids  # of each sentence, and then the end of the last
    documents: Ids  # each sentence's
    is_heldout: NDArray[np.bool]  # by sentence
    rare: Vocabulary  # every token of the text
    rare_ids: NDArray[np.int32]  # the text in those, for showing it as it was written
    share_used: float  # of the text; a long one is sampled
    from_catalogue: bool

    @cached_property
    def leading(self) -> dict[bool, Ids]:
        """The sentences that have a next one in their document: for training, and held out."""
        has_next = np.r_[self.documents[1:] == self.documents[:-1], False]
        return {part: np.flatnonzero(has_next & (self.is_heldout == part)) for part in (False, True)}

    @cached_property
    def document_ends(self) -> Ids:
        """For each sentence, the place after its document's last token."""
        return self.starts[np.searchsorted(self.documents, self.documents, "right")]

    def window(self, starts: Ids, ends: Ids, width: int) -> Ids:
        """[row, width]: the ids from each start to its end, cut or padded."""
        places = starts[:, None] + np.arange(width)
        return np.where(places < ends[:, None], self.ids.take(places, mode="clip"), PAD).astype(np.int64)

    def sentences(self, numbers: Ids, width: int) -> Ids:
        return self.window(self.starts[numbers], self.starts[numbers + 1], width)

    def written(self, sentence: int) -> list[str]:
        return self.rare.decode(self.rare_ids[self.starts[sentence] : self.starts[sentence + 1]])

    def may_show(self, tokens: list[str]) -> bool:
        return not self.from_catalogue or is_gentle(joined(tokens))

    @property
    def unknown_share(self) -> float:
        return self.vocabulary.unknown_share


def split(text: str, *, by_script: bool = True) -> list[str]:
    """Lower case, with punctuation apart. Chinese goes by character, as it does in BERT.

    >>> split("It's 学习 time.")
    ["it's", '学', '习', 'time', '.']
    """
    return tokenise(_spaced(text), WORDS[by_script])


def joined(tokens: list[str]) -> str:
    return regex.sub(r" (?=[;:!?])| (-) ", r"\1", for_reading(tokens, "words"))


@keep_prepared
def prepare(source: Source, config: DataConfig) -> Dataset:
    documents, heldout, share = _documents(source, config)
    text = "".join(
        f"{sentence.replace(BREAK, '')} {BREAK} " for document in documents for sentence in document
    )
    corpus = encode_text(_spaced(text), WORDS[config.by_script])
    is_break = corpus.ids == corpus.vocabulary.encode([BREAK])[0]
    ends = np.flatnonzero(is_break) - np.arange(np.count_nonzero(is_break))
    has_tokens = np.diff(ends, prepend=0) > 0
    starts, ids = np.r_[0, ends[has_tokens]], corpus.ids[~is_break]
    numbers = np.repeat(np.arange(len(documents)), list(map(len, documents)))[has_tokens]
    is_heldout = np.array(heldout)[numbers]

    training = ids[np.repeat(~is_heldout, np.diff(starts))]
    vocabulary, renumbered = corpus.vocabulary.narrowed(training, config.vocabulary, RESERVED)
    dataset = Dataset(
        config, vocabulary, renumbered.astype(np.int16)[ids], starts, numbers, is_heldout, corpus.vocabulary,
        ids, share, source.path is None,
    )  # fmt: skip
    if not all(np.any(dataset.sentences(part[:500], 4) >= FIRST_WORD) for part in dataset.leading.values()):
        raise InputError("Too few of this text's words occur twice. Use a longer text.")
    return dataset


def _documents(source: Source, config: DataConfig) -> tuple[list[list[str]], list[bool], float]:
    """Each document's sentences, whether it is held out, and the share of the text that they make."""
    if source.id == "state-of-the-union":
        every = speeches()
        return [sentences(speech.text) for speech in every], [speech.is_heldout for speech in every], 1.0
    text = load_text(source, config)
    most = MAX_CHARACTERS // (4 if CHARACTER.search(text[:2000]) else 1)  # a character is then a token
    text, share = thinned(text, most, "\n\n")
    found = sentences(text)
    if 8 * len(found) < text.count("\n"):  # a sentence on each line, and no full stops
        found = sentences(text.replace("\n", "\n\n"))
    if len(text) > 1000 * len(found):  # no marks at all: any span will do, as it does for Google's BERT
        found = SPAN.findall(_spaced(text))
    if len(found) < MIN_SENTENCES:
        raise InputError(
            "Pretraining needs at least {needed} sentences. This text has {count}. A sentence ends with a "
            "full stop, a question mark or an empty line.",
            needed=MIN_SENTENCES,
            count=len(found),
        )
    count = min(DOCUMENTS, max(2 * HELD_OUT, len(found) // 30))
    cuts = [len(found) * n // count for n in range(count + 1)]
    return (
        [found[cuts[n] : cuts[n + 1]] for n in range(count)],
        [n % HELD_OUT == HELD_OUT // 2 for n in range(count)],
        share,
    )


def _spaced(text: str) -> str:
    return CHARACTER.sub(r" \g<0> ", text)
