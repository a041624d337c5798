"""Sentences to try: a word's uses in the text, and examples whose words a small model knows."""

from itertools import islice

import numpy as np

from engine.contextual.dataset import FIRST_WORD, Dataset, joined, split
from engine.contextual.records import Uses
from engine.messages import InputError
from engine.runs.keeping import keep_result
from engine.text.stop_words import STOP_WORDS

LEAST_USES = 6
CONTEXT = 9  # tokens on each side
# A word and two sentences. In most, the words before it are the same.
MEANINGS = (
    ("right", "The right to vote is ours.", "The right time to act is now."),
    ("bank", "The bank of the river was low.", "The bank notes were paid in gold."),
    ("fall", "The fall of prices was great.", "The fall elections are near."),
    ("general", "The general was in command of the army.", "The general welfare is our object."),
    ("will", "The will of the people is the law.", "The Congress will pass the law."),
)
CHINESE_MEANINGS = (
    ("花", "他花了很多钱。", "他把花送给了妈妈。"),
    ("长", "孩子长大了。", "孩子长长的头发很好看。"),
)
BLANKS = ("The President of the United _ sent a message.", "We must _ the budget this year.")
CHINESE_BLANKS = ("我们明天去学_上课。",)
PAIRS = (
    ("Our children need good schools.", "They also need good teachers."),
    ("Our children need good schools.", "The treaty with Spain was ratified by the Senate."),
)
CHINESE_PAIRS = (("今天下雨了。", "所以我带了雨伞。"), ("今天下雨了。", "这本书的作者是一位老师。"))

Meaning = tuple[str, str, str]


@keep_result
def uses(dataset: Dataset, word: str, most: int) -> Uses:
    wanted = dataset.rare.encode(split(word, by_script=dataset.config.by_script))
    places = np.flatnonzero(dataset.rare_ids[: len(dataset.rare_ids) - len(wanted) + 1] == [*wanted, 0][0])
    for offset, id in enumerate(wanted[1:], 1):
        places = places[dataset.rare_ids[places + offset] == id]
    found, labels = [], []
    for place in places[np.linspace(0, len(places) - 1, min(len(places), most)).astype(int)]:
        sentence = int(np.searchsorted(dataset.starts, place, "right")) - 1
        tokens, at = dataset.written(sentence), place - dataset.starts[sentence]
        left, own = tokens[max(0, at - CONTEXT) : at], tokens[at : at + len(wanted)]
        right = tokens[at + len(wanted) :][:CONTEXT]
        if dataset.may_show(left + own + right):
            ends = len(joined(left)), len(joined(left + own))
            text = joined(left + own + right)
            found.append((text[: ends[0]], text[ends[0] : ends[1]], text[ends[1] :]))
            labels.append(joined(left[-1:] + own + right[:1]))
    if len(found) < LEAST_USES:
        raise InputError(
            "A map needs {least} uses of {word}, and the text has {count} to show. Type a word that it has, "
            "or choose another text.",
            least=LEAST_USES,
            word=word,
            count=len(found),
        )
    return Uses(len(places), tuple(found), labels)


@keep_result
def meanings(dataset: Dataset) -> list[Meaning]:
    """The written examples whose words it knows, or else common words in two held-out sentences."""
    written = [one for one in (*MEANINGS, *CHINESE_MEANINGS) if _knows(dataset, *one)]
    found: dict[str, dict[str, None]] = {}
    for tokens in plain_sentences(dataset).values():
        for token in tokens[1:-1]:
            if token.isalpha() and token not in STOP_WORDS and token in dataset.vocabulary:
                found.setdefault(token, {})[joined(tokens)] = None
    common = sorted((word for word in found if len(found[word]) > 1), key=lambda word: -len(found[word]))
    own = [(word, *islice(found[word], 2)) for word in common[:5]]
    word = dataset.vocabulary.tokens[FIRST_WORD]
    fallback = [(word, f"{word} {word}", f"{word} {dataset.vocabulary.tokens[-1]}")]
    return written if len(written) > 1 else [(a, b, c) for a, b, c in own] or fallback


@keep_result
def blanks(dataset: Dataset) -> list[str]:
    written = [text for text in (*BLANKS, *CHINESE_BLANKS) if _knows(dataset, text.replace("_", ""))]
    own = [
        joined([*tokens[: len(tokens) // 2], "_", *tokens[len(tokens) // 2 + 1 :]])
        for tokens in islice(plain_sentences(dataset).values(), 12)
        if "_" not in tokens
    ]
    return written + own or ["_"]


@keep_result
def pairs(dataset: Dataset) -> list[tuple[str, ...]]:
    """True pairs and random ones, by turns."""
    plain = plain_sentences(dataset)
    true = [(joined(plain[n]), joined(plain[n + 1])) for n in plain if n + 1 in plain][:6]
    true = true or [(joined(tokens), "") for tokens in islice(plain.values(), 1)]
    own = [pair for n, (a, b) in enumerate(true) for pair in ((a, b), (a, true[n - 3 if n > 2 else -1][1]))]
    return list(dict.fromkeys([pair for pair in PAIRS if _knows(dataset, *pair)] + own)) or [("", "")]


@keep_result
def plain_sentences(dataset: Dataset) -> dict[int, list[str]]:
    """Short held-out sentences that may be shown, by number. Those with only known words come first."""
    numbers = np.flatnonzero(dataset.is_heldout)[::-1][:3000]
    lengths = np.diff(dataset.starts)[numbers]
    unknown = (dataset.sentences(numbers, 14) == 0).sum(1)
    best = numbers[np.lexsort((unknown, (lengths < 6) | (lengths > 14)))][:400].tolist()
    return {n: tokens[:14] for n in best if dataset.may_show(tokens := dataset.written(n))}


def _knows(dataset: Dataset, *texts: str) -> bool:
    return all(token in dataset.vocabulary for text in texts for token in split(text))
