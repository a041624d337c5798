"""Sentences to tokens for translation (the book's 9.5), and back."""

from collections.abc import Iterable

import regex

from engine.text.tokens import clean

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
ELISION = r"(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)'"
CLITIC = rf"(?:n't|'(?:[smd]|ll|re|ve))(?!{LETTER})"
TOKEN = regex.compile(
    rf"(?<={LETTER}){CLITIC}|{ELISION}(?={LETTER})|(?:(?<={LETTER})-)?{LETTER}(?:(?!{CLITIC})'?{LETTER})*|(?=\S)\X",
    regex.VERSION1,
)
SEAM = regex.compile(rf"(?<=(?:^| ){ELISION}) | (?={CLITIC}|-{LETTER})", regex.VERSION1)
CHINESE_SEAM = regex.compile(rf"(?<=[{UNSPACED}。、]) | (?=[{UNSPACED}。、])")
CHINESE_MARKS = regex.compile(rf"(?<=[{UNSPACED}]) ?[,!?:;]")
NOT_WORD = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
CHINESE_CHARACTER = regex.compile(rf"([{UNSPACED}。、])")


def split_sentence(text: str, unit: str) -> list[str]:
    """Lower case, with punctuation apart. Chinese and Japanese go by character.

    The book leaves `l'eau` and `don't` whole. Cutting them makes fewer words rare.

    >>> split_sentence("Qu’est-ce que c'est\\u202f? I don't know, 汤姆.", "words")
    ["qu'", 'est', '-ce', 'que', "c'", 'est', '?', 'i', 'do', "n't", 'know', ',', '汤', '姆', '.']
    """
    cleaned = " ".join(clean(text, "lower").replace("’", "'").split())
    return list(cleaned) if unit == "characters" else TOKEN.findall(cleaned)


def gist(tokens: Iterable[str]) -> str:
    """Two sentences that differ only in punctuation or spacing count as one."""
    return NOT_WORD.sub("", "".join(tokens))


def for_scoring(tokens: list[str], unit: str) -> str:
    """The book's words with spaces between, so that cutting finer earns no BLEU. Chinese is by character.

    >>> for_scoring(["c'", "est", "-ce", "?", "你好"], "words")
    "c'est-ce ? 你 好"
    """
    if unit == "characters":
        return " ".join(tokens).replace("   ", " ␣ ")
    return " ".join(CHINESE_CHARACTER.sub(r" \1 ", SEAM.sub("", " ".join(tokens))).split())


def scored_tokens(text: str) -> list[str]:
    return for_scoring(split_sentence(text, "words"), "words").split()


def for_reading(tokens: list[str], unit: str) -> str:
    """
    >>> for_reading(["j'", "ai", "perdu", "."], "words"), for_reading(["你", "好", "吗", "?"], "words")
    ("j'ai perdu.", '你好吗？')
    """
    if unit == "characters":
        return "".join(tokens)
    text = CHINESE_SEAM.sub("", SEAM.sub("", " ".join(tokens)))
    text = CHINESE_MARKS.sub(lambda mark: chr(ord(mark[0][-1]) + 0xFEE0), text)  # NFKC narrowed them
    return regex.sub(r" (?=[.,])", "", text)
