import gzip

import numpy as np
import pytest

from engine import InputError, read_vectors
from engine.data import vectors_reader
from engine.data.archives import bundle

WORDS = ["the", ",", "2020", "null", '"', "#", "été"]
VECTORS = np.arange(21).reshape(7, 3) / 8 - 1


def lines(separator=" ", words=WORDS):
    return "".join(
        separator.join([*[word] * bool(word), *map(str, row)]) + "\n"
        for word, row in zip(words, VECTORS.tolist(), strict=True)
    )


NUMBERS, LABELS = lines("\t", [""] * 7), "\n".join(WORDS)


@pytest.mark.parametrize(
    "content",
    [
        lines(),
        "7 3\n" + lines().replace("\n", " \n"),
        "\ufeff7 3\r\n" + lines().replace("\n", "\r\n\r\n"),
        lines().encode("utf-16"),
        gzip.compress(lines().encode()),
        bundle([lines().encode()]),
        lines("\t"),
        lines().replace(" ", "   ") + " " * 50_000,
        *(
            "".join(line.replace(" ", "\t", 1).replace(" ", mark) for line in lines().splitlines(True))
            for mark in " ,"
        ),
        "id\tword\t1\t2\t3\n" + lines("\t", [f"{n}\t{word}" for n, word in enumerate(WORDS)]),
        lines(" ", ['"{}"'.format(word.replace('"', '""')) for word in WORDS]),
        bundle([NUMBERS.encode(), "".join(f"{n}\t{word}\n" for n, word in enumerate(WORDS)).encode()]),
        lines("\t").replace("\t", " \t ").replace("-", "−"),
        "# my vectors\nword\td1\td2\td3\n" + lines("\t").replace(".", ","),
        ",0,1,2\n" + lines(",", ["the", '","', "2020", "null", '""""', "#", "été"]),
        bundle([NUMBERS.encode(), LABELS.encode()]),
        bundle([("count\tWord\n" + "".join(f"1\t{word}\n" for word in WORDS)).encode(), NUMBERS.encode()]),
    ],
    ids=range(18),
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved, content):
    found = read_vectors(saved(content))
    assert (found.words, found.vectors.tolist(), found.total) == (WORDS, VECTORS.tolist(), 7)


def test_the_projectors_labels_are_found_beside_the_vectors_or_by_name(saved):
    path = saved(NUMBERS, "vecs.tsv")
    with pytest.raises(InputError, match="no words"):
        read_vectors(path)
    assert read_vectors(path, metadata=str(saved(LABELS, "names.txt"))).words == WORDS
    saved(LABELS, "meta.tsv")
    assert read_vectors(path).words == WORDS


def test_a_word_may_hold_spaces_and_a_repeat_is_dropped(saved):
    words = ["a", ". . .", "new york", "route 66", "a", "b", "c"]
    assert read_vectors(saved(lines() + "  0.5 0.5 0.5\n")).words == WORDS
    found = read_vectors(saved(lines(words=words)))
    assert found.words == [*words[:4], "b", "c"]
    assert found.vectors.tolist() == VECTORS[[0, 1, 2, 3, 5, 6]].tolist()


def test_a_long_file_keeps_its_first_words_and_says_so(saved, monkeypatch):
    monkeypatch.setattr(vectors_reader, "MAX_WORDS", 5)
    summary = read_vectors(saved(lines())).summary()
    assert (summary["words"], summary["kept"], summary["dimensions"]) == (7, 5, 3)
    assert "the first 5 are kept" in summary["notes"][1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lines().replace("-0.5 ", ""), "Word 2, “,”, does not have 3"),
        (lines().replace("-0.5 ", "nan "), "Word 2, “,”, does not have 3"),
        (lines().replace("-0.5 ", "0.1 0.2 "), "Word 2, “,”, does not have 3"),
        (lines().replace("-1.0", "n/a"), "Word 1, “the”, does not have 3"),
        (lines()[:-12], "Word 7, “été”, does not have 3"),
        ("9 3\n" + lines(), "promises 9 words"),
        (b"7 3\nthe " + VECTORS.astype("f4").tobytes(), "binary"),
        (bundle([NUMBERS.encode(), b"a\nb"]), "7 vectors but 2 labels"),
        (bundle([b"a", b"b", b"c"]), "3 files do not belong together"),
        (bundle([NUMBERS.encode(), f"{LABELS}\nmore".encode()]), "7 vectors but 8 labels"),
        (bundle([lines().encode()] * 2), "that one file alone"),
        (",0,1,2\n", "at least 4 words"),
        ("1" * 50_000 + "x", "A line of vectors"),
        ("Just some prose.\n", "A line of vectors"),
        ("a 1 2\n", "at least 4 words"),
    ],
    ids=range(15),
)
def test_refusals_name_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_vectors(saved(content))
