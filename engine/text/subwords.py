"""fastText's pieces of a word (the book's 14.6.1)."""

from collections.abc import Sequence


def character_ngrams(word: str, shortest: int = 3, longest: int = 6) -> list[str]:
    """Those of `<word>`. The word itself has a vector of its own besides.

    >>> character_ngrams("where", 3, 3)
    ['<wh', 'whe', 'her', 'ere', 're>']
    """
    marked = f"<{word}>"
    return [marked[at : at + n] for n in range(shortest, longest + 1) for at in range(len(marked) - n + 1)]


def fnv1a(utf8: Sequence[int]) -> int:
    """The 32-bit hash that picks an n-gram's row. As in fastText, a byte above 127 counts as negative.

    >>> fnv1a(b"whe"), fnv1a("été".encode())
    (888420941, 200187927)
    """
    h = 2166136261
    for byte in utf8:
        h = ((h ^ ((byte ^ 128) - 128)) * 16777619) & 0xFFFFFFFF
    return h
