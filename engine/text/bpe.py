"""Byte pair encoding (the book's 14.6.2), over characters. The space after a word is the book's `_`."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

import pyarrow as pa
import pyarrow.compute as pc
import regex

# A merge never crosses these pieces: a run of letters and digits, or any other character, with its space.
PIECE = regex.compile(r"(?:(?:(?=[\p{L}\p{N}])\X){1,48}|\X) ?")
PLAIN_PIECE = re.compile(r"(?:[A-Za-z0-9]{1,48}|.) ?")  # the same for ASCII, and faster
CHARACTER = regex.compile(r"\X")
RIVALS = 5

Pair = tuple[str, str]


@dataclass(frozen=True)
class Merge:
    pair: Pair
    count: int
    rivals: list[tuple[Pair, int]]  # the next commonest pairs at that moment


@dataclass(frozen=True)
class Built:
    """A character, or else a token with the two that it was joined from and the number of that merge."""

    text: str
    parts: tuple[Built, Built] | None = None
    merge: int = 0

    @property
    def length(self) -> int:
        return sum(part.length for part in self.parts) if self.parts else 1

    @property
    def depth(self) -> int:
        return 1 + max(part.depth for part in self.parts) if self.parts else 0


@dataclass(frozen=True, eq=False)
class Tokeniser:
    alphabet: frozenset[str]
    merges: list[Merge]

    @cached_property
    def ranks(self) -> dict[Pair, int]:
        return {merge.pair: rank for rank, merge in reversed(list(enumerate(self.merges)))}

    def encode(self, text: str, merges: int) -> list[str]:
        """With the first `merges` merges. Nothing is lost: a character that is unknown stays a token."""
        return [token for piece in PIECE.findall(text + " ") for token in self.replay(piece, merges)[0]]

    def build(self, text: str, merges: int, *, most: int) -> list[Built]:
        """The tokens of the first words, each with its history. They have up to `most` characters."""
        built = list[Built]()
        for piece in PIECE.findall(text + " "):
            tokens = [Built(character) for character in characters(piece)]
            if (most := most - len(tokens)) < 0 and built:
                break
            for rank in self.replay(piece, merges)[1]:
                at = [*pairwise(token.text for token in tokens)].index(pair := self.merges[rank].pair)
                tokens[at : at + 2] = [Built("".join(pair), (tokens[at], tokens[at + 1]), rank + 1)]
            built += tokens
        return built

    def unknown(self, tokens: list[str]) -> set[str]:
        return {token for token in tokens if len(characters(token)) == 1 and token not in self.alphabet}

    def replay(self, piece: str, merges: int) -> tuple[list[str], list[int]]:
        """A piece's tokens, and the rank of each join on the way. The book takes longest matches instead."""
        symbols, joins = characters(piece), list[int]()
        while (
            len(symbols) > 1
            and (rank := min(self.ranks.get(pair, merges) for pair in pairwise(symbols))) < merges
        ):
            merged = merge(symbols, *self.merges[rank].pair)
            symbols, joins = merged, joins + [rank] * (len(symbols) - len(merged))
        return symbols, joins


def decode(tokens: list[str]) -> str:
    return "".join(tokens)[:-1]


def characters(piece: str) -> list[str]:
    """As a reader sees them: an emoji or an accented letter is one, however many code points it has."""
    return list(piece) if piece.isascii() else CHARACTER.findall(piece)


def count_pieces(text: str) -> Counter[str]:
    """In order of first appearance. Any white space counts as one space."""
    counted = pc.utf8_split_whitespace(pa.array([text], pa.large_string())).flatten().value_counts()
    pieces = Counter[str]()
    for word, count in zip(counted.field(0).to_pylist(), counted.field(1).to_pylist(), strict=True):
        for piece in (PLAIN_PIECE if word.isascii() else PIECE).findall(word and word + " "):
            pieces[piece] += count
    return pieces


def merge(symbols: list[str], left: str, right: str) -> list[str]:
    """Whole symbols only. The book replaces in a string, which can cut into one.

    >>> merge(["ta", "l", "a", "l"], "a", "l")
    ['ta', 'l', 'al']
    """
    merged: list[str] = []
    for symbol in symbols:
        if symbol == right and merged and merged[-1] == left:
            merged[-1] = left + right
        else:
            merged.append(symbol)
    return merged


def learn(pieces: Mapping[str, int], most: int) -> Tokeniser:
    """Merge the commonest pair, `most` times or until none is left. A tie goes to the pair that is met first.

    Only the pairs beside a join are counted again. The heap's entries may be stale, since a pair only
    gets rarer or later, and are put right when they reach the top.
    """
    words, weights = [characters(piece) for piece in pieces], list(pieces.values())
    counts, holders = defaultdict[Pair, int](int), defaultdict[Pair, list[int]](list)
    for n, word in enumerate(words):
        for pair in pairwise(word):
            counts[pair] += weights[n]
            holders[pair].append(n)
    alphabet, merges = frozenset(symbol for word in words for symbol in word), list[Merge]()
    new, heap = set[Pair](), [(-count, 0, 0, pair) for pair, count in counts.items()]
    heapq.heapify(heap)

    def first_place(pair: Pair) -> tuple[int, int]:
        for n in holders[pair]:
            for at, found in enumerate(pairwise(words[n])):
                if found == pair:
                    return n, len("".join(words[n][:at]))
        raise AssertionError

    def replace(old: Pair, pair: Pair, n: int, weight: int) -> None:
        counts[old] -= weight
        counts[pair] += weight
        holders[pair].append(n)
        new.add(pair)

    def commonest() -> Iterator[tuple[int, int, int, Pair]]:
        while heap:
            entry = heapq.heappop(heap)
            if count := counts[pair := entry[3]]:
                if count != -entry[0]:
                    heapq.heappush(heap, (-count, 0, 0, pair))
                elif (fresh := (-count, *first_place(pair), pair)) != entry:
                    heapq.heappush(heap, fresh)
                else:
                    yield entry

    while len(merges) < most and (top := list(islice(commonest(), 1 + RIVALS))):
        (count, _, _, (left, right)), *rivals = top
        merges.append(Merge((left, right), -count, [(entry[3], -entry[0]) for entry in rivals]))
        joined = left + right
        for n in holders.pop((left, right)):
            word, weight, at = words[n], weights[n], 0
            while left in word[at:-1]:
                at = word.index(left, at) + 1
                if word[at] == right:
                    word[at - 1 : at + 1] = [joined]
                    if at > 1:
                        replace((word[at - 2], left), (word[at - 2], joined), n, weight)
                    if at < len(word):
                        replace((right, word[at]), (joined, word[at]), n, weight)
        counts[left, right] = 0
        for entry in [*rivals, *((-counts[pair], 0, 0, pair) for pair in new if counts[pair])]:
            heapq.heappush(heap, entry)
        new.clear()
    return Tokeniser(alphabet, merges)
