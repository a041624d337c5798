"""From text to tokens (the book's section 8.2), in any script."""

import unicodedata
from typing import Annotated

import regex
lazy import rjieba  # loads its dictionary, which other scripts do without

from engine.data.texts import TextReading
from engine.messages import C_, N_
from engine.settings import About

KANA = r"\p{Hiragana}\p{Katakana}"
SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = rf"\p{{Han}}{KANA}{SOUTHEAST_ASIAN}"  # scripts with no spaces between their words
JOINERS = r"\u200c\u200d"  # Persian's half-space, and its opposite in Indian scripts
MAX_WORD = 200  # characters; a longer run is no word, and would flood a page

NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}]+|(?<![\p{L}\p{M}])\p{M}+")
NOT_IN_WORDS = regex.compile(
    rf"(?<=[\p{{L}}\p{{M}}])[{JOINERS}]+\p{{M}}*(?=\p{{L}})(*SKIP)(*FAIL)|{NOT_LETTERS.pattern}"
)
COLOUR_CODE = regex.compile(r"\x1b\[[0-9;]*m")
# Soft hyphens and zero-width marks come along with text copied from a page, and would cut words in two.
INVISIBLE = regex.compile(r"[\u00ad\u200b\u2060\ufeff\x00]")
LETTER = r"[[\p{L}\p{M}\p{N}]--\p{Han}]"
SPACED_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}ー]]"
WORD = regex.compile(rf"(\p{{Han}}+)|({LETTER}+(?:['’]{LETTER}+)*|(?=\S)\X)", regex.VERSION1)
WORD_BY_SCRIPT = regex.compile(
    rf"(\p{{Han}}+)|({SPACED_LETTER}+(?:(?:['’]|[{JOINERS}]+){SPACED_LETTER}+)*|(?=\S)\X)", regex.VERSION1
)
JAPANESE = regex.compile(f"[{KANA}]")


Unit = Annotated[
    str,
    About(
        N_("Tokens"),
        N_("Chinese has no spaces, so a dictionary (jieba) finds its words."),
        choices={"words": N_("Words"), "characters": N_("Characters")},
        follows_data=True,
    ),
]


class Tokenising(TextReading):
    cleaning: Annotated[
        str,
        About(
            N_("Cleaning"),
            N_("The book keeps only letters, in lower case. The others keep digits and punctuation too."),
            choices={
                "letters": C_("cleaning", "Letters"),
                "lower": C_("cleaning", "Lower"),
                "none": C_("cleaning", "None"),
            },
        ),
    ] = "letters"
    unit: Unit = "words"


def clean(text: str, cleaning: str, *, by_script: bool = True) -> str:
    """Every cleaning starts with NFKC, which merges look-alikes such as `ﬁ` and `fi`.

    >>> clean("The Time-Machine, by H. G. Wells [1898]", "letters")
    'the time machine by h g wells'
    """
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFKC", INVISIBLE.sub("", COLOUR_CODE.sub("", text)))
    if cleaning == "none":
        return text
    text = text.lower()
    if cleaning == "lower" or text.isalpha():
        return text
    return " ".join((NOT_IN_WORDS if by_script else NOT_LETTERS).sub(" ", text).split())


def split(cleaned: str, unit: str, *, by_script: bool = True) -> list[str]:
    """Characters, or words with each mark of punctuation as a token of its own.

    A dictionary finds Chinese words. Thai and Japanese have none here, so they go by character.

    >>> split("it's 学习时间!", "words"), split("時間です", "words")
    (["it's", '学习', '时间', '!'], ['時', '間', 'で', 'す'])
    """
    if unit == "characters":
        return list(cleaned)
    tokens: list[str] = []
    is_japanese = by_script and not cleaned.isascii() and JAPANESE.search(cleaned)
    for piece in cleaned.split():
        if piece.isascii() and piece.isalpha():
            tokens.append(piece)
            continue
        for han, other in (WORD_BY_SCRIPT if by_script else WORD).findall(piece):
            tokens += [other] if other else list(han) if is_japanese else _chinese_words(han)
    return [shortened(token) for token in tokens]


def tokenise(text: str, config: Tokenising) -> list[str]:
    """Kana anywhere between two spaces mark the Chinese characters there as Japanese."""
    pieces = [text] if config.unit == "characters" or text.isascii() else regex.split(r"[ \t-\r]+", text)
    cleaned = (clean(piece, config.cleaning, by_script=config.by_script) for piece in pieces)
    return [token for piece in cleaned for token in split(piece, config.unit, by_script=config.by_script)]


def shortened(token: str) -> str:
    return token if len(token) <= MAX_WORD else f"{token[:MAX_WORD]}…"


def _chinese_words(run: str) -> list[str]:
    return rjieba.cut(run)
