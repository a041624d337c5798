import csv
import gzip
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, read_pairs

PAIRS = [
    ("Yes, please.", "Oui, s'il vous plaît."),
    ('"Stop," she said.', "« Arrête », dit-elle."),
    ('It is 5" long; no more.', "Cinq pouces ; pas plus."),
    ("NA", "null"),
    ("#1 is here.", "Le n° 1 est là."),
]


def written(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def tabbed(rows):
    return "\n".join("\t".join(map(str, row)) for row in rows)


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("name", ["pairs-with-header.csv", "pairs-three-columns.txt"])
def test_the_sample_files(inputs, name):
    expected = json.loads((inputs / "expected.json").read_bytes())[name]
    found = read_pairs(inputs / name).summary()
    assert (found["pairs"], list(found["first"])) == (expected["pairs"], expected["first"])


@pytest.mark.parametrize(
    "content",
    [
        tabbed(PAIRS),
        tabbed(PAIRS).replace("\n", "\r\n\r\n").encode("utf-16"),
        gzip.compress(tabbed(PAIRS).encode()),
        tabbed([["#separator:tab"], ["My sentences"], *PAIRS, ["Five in all"]]),
        tabbed([["# made, by hand", "in May"], *PAIRS]),
        tabbed([n, one, n + 70, other] for n, (one, other) in enumerate(PAIRS)),
        tabbed(
            [["id", "lang", "src_text", "tgt_text"], *([n, "eng", *pair] for n, pair in enumerate(PAIRS))]
        ),
        tabbed([*pair, "CC-BY 2.0, tatoeba.org"] for pair in PAIRS),
        tabbed(PAIRS).replace("\t", " \t "),
        tabbed(PAIRS).replace("\t", " ||| "),
        written(PAIRS),
        written(PAIRS, "\t"),
        written(PAIRS, "|"),
        written(PAIRS, quoting=csv.QUOTE_ALL),
        written([["Englisch", "Französisch"], *PAIRS], ";").encode("cp1252"),
        "sep=;\r\n" + written([["en", "fr"], *PAIRS], ";"),
        written([["", "English", "French"], *([n, *pair] for n, pair in enumerate(PAIRS))]),
        written([["Unit 3", "", ""], ["", "", ""], ["英语", "法语", ""], *([*pair, ""] for pair in PAIRS)]),
        written([[one.replace(", p", ",\np"), other] for one, other in PAIRS]),
        written(
            [
                ["My sentences, week 3"],
                ["No.", "English", "French"],
                *([f"{n}.", *pair] for n, pair in enumerate(PAIRS)),
                ["Total", 5],
            ]
        ).replace('"My sentences, week 3"', "My sentences, week 3"),
        written(PAIRS) + "Source: a notebook, 2024",
        written(
            [
                ["date", "topic", "target", "source"],
                *(
                    [f"2024-01-0{n}", f"topic {'abcde'[n]}", other, one]
                    for n, (one, other) in enumerate(PAIRS)
                ),
            ]
        ),
        tabbed([f"s00{n}", "00:01 --> 00:02", *pair] for n, pair in enumerate(PAIRS)),
        tabbed([one, *[""] * (n % 3), other] for n, (one, other) in enumerate(PAIRS)),
        "| en | fr |\n|---|---|\n" + "".join(f"| {one} | {other} |\n" for one, other in PAIRS),
        written([["", 0, 1], *([n, *pair] for n, pair in enumerate(PAIRS))]),
        tabbed(
            [
                ["English words/sentences", "French words/sentences"],
                *([n, *pair] for n, pair in enumerate(PAIRS)),
            ]
        ),
        workbook([["Unit 3"], [], [None, "Source", "Target"], *([None, *pair] for pair in PAIRS)]),
        written([["English", "French", *PAIRS[0]], ["French", "English", *PAIRS[1][::-1]]])
        + written(["English", "French", *pair] for pair in PAIRS[2:]),
        written([["key", "en_US", "fr-FR"], *([f"app.{'abcde'[n]}", *pair] for n, pair in enumerate(PAIRS))]),
        written([["单词", "音标", "释义"], *([one, f"/{one}/", other] for one, other in PAIRS)]),
        "#separator:tab\n#html:true\n#guid column:1\n"
        + tabbed(
            [f"k{'abcde'[n]}!", f"{a}&nbsp;", f"<div>{b}</div>[sound:a.mp3]"]
            for n, (a, b) in enumerate(PAIRS)
        ),
    ],
    ids=range(32),
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved, content):
    assert read_pairs(saved(content)).rows == PAIRS


@given(
    st.lists(
        st.tuples(*[st.text('ab ,;"', max_size=6).map(lambda text: f"It {text}.")] * 2),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(",;\t"),
)
def test_whatever_a_csv_writer_writes_comes_back(saved, rows, separator):
    assert read_pairs(saved(written([["en", "fr"], *rows], separator))).rows == rows


@pytest.mark.parametrize("separator", ",\t")
def test_a_tab_inside_quotes_stays_in_its_sentence(saved, separator):
    rows = [("Go\tnow.", "Va."), *PAIRS]
    assert read_pairs(saved(written(rows, separator, quoting=csv.QUOTE_ALL))).rows == rows


def test_a_word_list_keeps_its_first_row_and_decisions_can_be_overruled(saved):
    path = saved("cat,chat,Katze\nno,non,nein\ntea,,Tee\n")
    assert read_pairs(path).rows == [("cat", "chat"), ("no", "non")]
    assert "want of a sentence: 1" in read_pairs(path).summary()["notes"][-1]
    assert read_pairs(path, header="names", source_column="Katze").rows == [("nein", "no"), ("Tee", "tea")]
    assert read_pairs(path, source_column="2").rows[0] == ("chat", "cat")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("One sentence.\nAnother one.\n", "do not hold two sentences"),
        ("Yes, I do.\nOui, bien sûr.\nNo, not I.\n", "do not hold two sentences"),
        ("Go.,Va !\nYes, please.,Oui.\nNo.,Non.\n", "Row 2 has more cells"),
        ('"Go, now.",Va !\n"Yes,Oui.\nNo.,Non.\n', "quote is not closed"),
        ('{"en": "Go.", "fr": "Va !"}\n{"en": "No.\n', "Line 2 of this JSON"),
        ("English\tFrench\n", "no rows of data"),
        ("a\tb\n" * 1_000_001, "more than 1,000,000 lines"),
    ],
    ids=range(7),
)
def test_refusals_name_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_pairs(saved(content))
