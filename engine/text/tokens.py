"""From text to tokens (the book's section 8.2), in any script."""

import unicodedata
from typing import Annotated

import regex

from engine.data.decoding import Decoding
from engine.messages import N_
from engine.settings import About

NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}]+|(?<![\p{L}\p{M}])\p{M}+")
COLOUR_CODE = regex.compile(r"\x1b\[[0-9;]*m")
# Soft hyphens and zero-width marks come along with text copied from a page, and would cut words in two.
INVISIBLE = regex.compile(r"[\u00ad\u200b\u2060\ufeff\x00]")
LETTER = r"[[\p{L}\p{M}\p{N}]--\p{Han}]"
WORD = regex.compile(rf"(\p{{Han}}+)|({LETTER}+(?:['’]{LETTER}+)*|(?=\S)\X)", regex.VERSION1)


Unit = Annotated[
    str,
    About(
        N_("Tokens"),
        N_("Chinese has no spaces, so a dictionary (jieba) finds its words."),
        choices={"words": N_("Words"), "characters": N_("Characters")},
        follows_data=True,
    ),
]


class Tokenising(Decoding):
    cleaning: Annotated[
        str,
        About(
            N_("Cleaning"),
            N_("The book keeps only letters, in lower case. The others keep digits and punctuation too."),
            choices={"letters": N_("Letters"), "lower": N_("Lower"), "none": N_("None")},
        ),
    ] = "letters"
    unit: Unit = "words"


def clean(text: str, cleaning: str) -> str:
    """Every cleaning starts with NFKC, which merges look-alikes such as `ﬁ` and `fi`.

    >>> clean("The Time-Machine, by H. G. Wells [1898]", "letters")
    'the time machine by h g wells'
    """
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFKC", INVISIBLE.sub("", COLOUR_CODE.sub("", text)))
    if cleaning == "none":
        return text
    text = text.lower()
    return text if cleaning == "lower" or text.isalpha() else " ".join(NOT_LETTERS.sub(" ", text).split())


def split(cleaned: str, unit: str) -> list[str]:
    """Characters, or words with each mark of punctuation as a token of its own.

    >>> split("it's 学习时间!", "words")
    ["it's", '学习', '时间', '!']
    """
    if unit == "characters":
        return list(cleaned)
    if cleaned.isascii() and cleaned.replace(" ", "").isalpha():
        return cleaned.split()
    tokens: list[str] = []
    for chinese, other in WORD.findall(cleaned):
        tokens += _chinese_words(chinese) if chinese else [other]
    return tokens


def tokenise(text: str, how: Tokenising) -> list[str]:
    return split(clean(text, how.cleaning), how.unit)


def _chinese_words(run: str) -> list[str]:
    import rjieba  # loads its dictionary, which other scripts do without

    return rjieba.cut(run)
