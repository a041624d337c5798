"""One way to load a data set of the catalogue, or a user's file."""

import json
import re
import zipfile
from dataclasses import replace
from itertools import islice
from typing import Any

from engine.data.catalogue import CATALOGUE, TABLES, suited_settings
from engine.data.generated import PROCESSES, bracket_text
from engine.data.generated_pairs import generate
from engine.data.labelled import Labelled, LabelReading
from engine.data.pairs import PairReading, Pairs
from engine.data.series import Reading, Series
from engine.data.speeches import labelled_speeches, speeches
from engine.data.texts import TextReading, read_text
from engine.messages import Message
from engine.runs.keeping import keep_prepared
from engine.runs.source import Source
lazy from engine.data.labelled_reader import read_labelled
lazy from engine.data.pairs_reader import read_pairs
lazy from engine.data.series_reader import read_series  # brings in pandas, which generated series do without

SHORT_PAIRS = 31_500


@keep_prepared
def load_series(source: Source, reading: Reading) -> Series:
    if source.id in PROCESSES:
        return PROCESSES[source.id].series()
    if source.path:
        return read_series(source.path, reading)
    return replace(read_series(TABLES / f"{source.id}.csv", reading), column=source.id)


def load_text(source: Source, reading: TextReading) -> str:
    return read_text(source.path, reading).content if source.path else _catalogue_text(source)


def text_notes(source: Source, reading: TextReading) -> tuple[Message, ...]:
    """What was decided about a user's text."""
    return read_text(source.path, reading).notes if source.path else ()


def _catalogue_text(source: Source) -> str:
    if download := CATALOGUE[source.id].download:
        text = download.fetch().read_text("utf-8")
        if source.id == "tang-poems":
            text = _distinct_poems(json.loads(text))
        # WikiText-2 marks its own rare words and splits numbers; neither mark is a word of the text.
        for mark, plain in {" <unk>": "", " @-@ ": "-", " @,@ ": ",", " @.@ ": "."}.items():
            text = text.replace(mark, plain)
        return text
    if source.id == "brackets":
        return bracket_text()
    return "\n\n".join(speech.text for speech in speeches())


def load_pairs(source: Source, reading: PairReading) -> Pairs:
    if source.path:
        return read_pairs(source.path, reading)
    download = CATALOGUE[source.id].download
    if not download:
        joint = "" if suited_settings(source).get("unit") == "characters" else " "
        sides = [[joint.join(word.text for word in side) for side in pair] for pair in generate(source.id)]
        return Pairs([(one, other) for one, other in sides])
    if source.id == "tatoeba-zh":
        return Pairs(read_pairs(download.fetch(), PairReading(encoding="utf_8")).rows)
    lines = zipfile.Path(download.fetch(), "fra-eng/fra.txt").read_text("utf-8").splitlines()
    rows = (line.partition("\t")[::2] for line in lines)
    short = (row for row in rows if _book_length(row[0]) <= 8 and _book_length(row[1]) <= 9)
    return Pairs(list(islice(short, SHORT_PAIRS)))


def load_labelled(source: Source, reading: LabelReading) -> Labelled:
    return read_labelled(source.path, reading) if source.path else labelled_speeches(source.id)


def _book_length(sentence: str) -> int:
    return len(re.sub("([,.!?])", r" \1", sentence).split())


def _distinct_poems(poems: list[dict[str, Any]]) -> str:
    """The file holds some poems twice, with variant readings. A copy would leak into the held-out part."""
    kept, seen = [], set[str]()
    for poem in poems:
        text = "\n".join(poem["paragraphs"])
        verses = set(re.findall(r"\w{5,}", text))
        if len(verses & seen) < max(1, len(verses) / 4):
            kept.append(text)
        seen |= verses
    return "\n\n".join(kept)
