"""Sentences to tokens for translation (the book's 9.5), and back."""

from collections.abc import Iterable

import regex

from engine.text.tokens import JOINERS, KANA, SPACED_LETTER, UNSPACED, clean, shortened

HAN_AND_KANA = rf"\p{{Han}}{KANA}"
LETTER = SPACED_LETTER
ELISION = r"(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)'"
CLITIC = rf"(?:n't|'(?:[smd]|ll|re|ve))(?!{LETTER})"


def _token(letter: str, inside: str) -> regex.Pattern[str]:
    """A clitic, an elision, a word that may have some marks `inside` it, or any other character."""
    word = rf"(?:(?<={letter})-)?{letter}(?:(?!{CLITIC})[{inside}]?{letter})*"
    return regex.compile(rf"(?<={letter}){CLITIC}|{ELISION}(?={letter})|{word}|(?=\S)\X", regex.VERSION1)


TOKEN = _token(rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{HAN_AND_KANA}]]", "'")
TOKEN_BY_SCRIPT = _token(LETTER, f"'{JOINERS}")
SEAM = regex.compile(rf"(?<=(?:^| ){ELISION}) | (?={CLITIC}|-{LETTER})", regex.VERSION1)
NUMBER_SEAM = regex.compile(r"(?<=\b\d{1,3}) ([.,:]) (?=\d)")  # not after a year, as in "2019, 25"
UNSPACED_SEAM = regex.compile(rf"(?<=[{UNSPACED}ー。、]) | (?=[{UNSPACED}ー。、])")
CHINESE_MARKS = regex.compile(rf"(?<=[{HAN_AND_KANA}]) ?[,!?:;]")
NOT_WORD = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
CHINESE_CHARACTER = regex.compile(rf"([{HAN_AND_KANA}。、])")


def split_sentence(text: str, unit: str, *, by_script: bool = True) -> list[str]:
    """Lower case, with punctuation apart. Scripts that have no spaces go by character.

    The book leaves `l'eau` and `don't` whole. Cutting them makes fewer words rare.

    >>> split_sentence("Qu’est-ce que c'est\\u202f? I don't know, 汤姆.", "words")
    ["qu'", 'est', '-ce', 'que', "c'", 'est', '?', 'i', 'do', "n't", 'know', ',', '汤', '姆', '.']
    """
    cleaned = " ".join(clean(text, "lower").replace("’", "'").split())
    if unit == "characters":
        return list(cleaned)
    return [shortened(token) for token in (TOKEN_BY_SCRIPT if by_script else TOKEN).findall(cleaned)]


def gist(tokens: Iterable[str]) -> str:
    """Two sentences that differ only in punctuation or spacing count as one."""
    return NOT_WORD.sub("", "".join(tokens))


def for_reading(tokens: list[str], unit: str) -> str:
    """
    >>> for_reading(["j'", "ai", "perdu", "."], "words"), for_reading(["你", "好", "吗", "?"], "words")
    ("j'ai perdu.", '你好吗？')
    >>> for_reading(split_sentence("It rose by 3.5 percent.", "words"), "words")
    'it rose by 3.5 percent.'
    """
    if unit == "characters":
        return "".join(tokens)
    text = UNSPACED_SEAM.sub("", NUMBER_SEAM.sub(r"\1", SEAM.sub("", " ".join(tokens))))
    text = CHINESE_MARKS.sub(lambda mark: chr(ord(mark[0][-1]) + 0xFEE0), text)  # NFKC narrowed them
    return regex.sub(r" (?=[.,])", "", text)
