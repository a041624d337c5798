import csv
import io
import os
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, read_labelled

ROWS = [
    ("good", "I loved it, and so did she."),
    ("bad", 'The "hero" was dull; we left.'),
    ("good", "Café scenes were 很好 too!"),
    ("bad", "Never again"),
    ("bad", "It broke after 2 days."),
    ("good", "Works well for me."),
]


def written(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def plain(found):
    return [(row.label, *row.texts) for row in found.rows]


TABBED = "".join(f"{text}\t{label}\n" for label, text in ROWS)
FILES = {
    "tabs": TABBED,
    "csv": written(ROWS),
    "quoted, with a header": written([("label", "text"), *ROWS], quoting=csv.QUOTE_ALL),
    "semicolons, with a strange header": written([("Urteil", "Satz"), *ROWS], delimiter=";"),
    "a title, ids and a footer": "Our survey\n\n"
    + written(
        [("id", "Review", "Sentiment"), *((n, b, a) for n, (a, b) in enumerate(ROWS)), ("Total", 6, "")]
    ),
    "pandas": written(
        [("", "sentence", "label", "split"), *((n, b, a, "ab"[n % 2]) for n, (a, b) in enumerate(ROWS))]
    ),
    "fastText": "".join(f"__label__{label} {text}\n" for label, text in ROWS),
    "UTF-16": TABBED.replace("\n", "\r\n").encode("utf-16"),
    "mixed case, gaps and a repeated header": "text\tlabel\n"
    + TABBED.replace("\tbad", "\tBad ", 1)
    + "text\tlabel\nNo label here.\tNA\n\tgood\n",
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved, name):
    assert plain(read_labelled(saved(FILES[name]))) == ROWS


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("文本", "标签"), *((text, float(label == "good")) for label, text in ROWS)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_labelled(tmp_path / "a.xlsx").summary()["labels"] == {"0": 3, "1": 3}


def test_two_columns_of_sentences_are_a_pair_unless_told_otherwise(saved):
    rows = [(label, text, f"Another sentence of this kind, {n}.") for n, (label, text) in enumerate(ROWS)]
    assert plain(read_labelled(saved(written(rows)))) == rows
    assert plain(read_labelled(saved(written(rows)), text_column="2", second_column="-")) == ROWS


@given(
    st.lists(
        st.text('ab ,;"\u0085学.', min_size=1).map(lambda text: f"It was {text} then."),
        min_size=4,
        max_size=9,
    ),
    st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_writes_comes_back(saved, texts, separator):
    rows = [(str(n % 2), text) for n, text in enumerate(texts)]
    assert plain(read_labelled(saved(written([("label", "text"), *rows], delimiter=separator)))) == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Just a text.\nWith two lines.\n", "a text and a label"),
        ("1\t2\n0\t3\n1\t4\n", "a text and a label"),
        (written([(a, "xy"[n // 3], b) for n, (a, b) in enumerate(ROWS)]), "could hold the labels"),
        ("".join(f"This is sentence {n}.\tl{7 * n % 50}\n" for n in range(50)), "50 different labels"),
        ("label,text\n1,Good.\n0,Bad, really.\n1,Fine.\n", "Row 3 has more cells"),
        ("1,Good, really.\n0,Bad, truly.\n1,Fine.\n0,No, no.\n0,Awful.\n", "Row 1 has more cells"),
        (
            written([("text", "true_label", "my_label"), *((b, a, n // 3) for n, (a, b) in enumerate(ROWS))]),
            "could hold the labels",
        ),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_labelled(saved(content))


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        *((f"{site}_labelled.txt", {"0": 500, "1": 500}) for site in ("imdb", "yelp", "amazon_cells")),
        ("snli_dev.tsv.gz", {"contradiction": 3278, "entailment": 3329, "neutral": 3235}),
    ],
)
def test_public_samples_have_their_published_counts(need, name, labels):
    path = Path(os.environ.get("SEQLAB_SAMPLES_DIR", ""), name)
    need(path.is_file(), f"{name} is not in SEQLAB_SAMPLES_DIR")
    found = read_labelled(path).summary()
    assert (found["rows"], found["labels"], len(found["first"])) == (
        sum(labels.values()),
        labels,
        1 + ("snli" in name),
    )


@pytest.mark.parametrize(
    ("header", "row", "columns"),
    [
        (
            "gold_label|sentence1_parse|sentence1|sentence2",
            "{l}|( ( A ) ( long ) ( tree {n} ) )|One {n}.|Two {n}.",
            ("gold_label", "sentence1", "sentence2"),
        ),
        ("text|label|date", "Nice one {n}|{l}|Mon Apr 0{n} 22:19:45 PDT 2009", ("label", "text")),
        ("product_name|review|label", "The Big Red Kettle Mark {n}|Fine {n}.|{l}", ("label", "review")),
        ("text|selected_text|sentiment", "I like it {n} so much.|like it {n} so|{l}", ("sentiment", "text")),
        (
            "Timestamp|What did you think?|Did you like it?",
            "2020-01-0{n}|It was so so {n}.|{l}",
            ("Did you like it?", "What did you think?"),
        ),
        ("utterance|intention", "go {n}|{l}", ("intention", "utterance")),
        ("sentiment_gold|sentiment|text", "|{l}|It was {n}.", ("sentiment", "text")),
        ("text|predicted_label|label", "It was {n}.|p{n}|{l}", ("label", "text")),
        ("text|sentiment_score|sentiment", "It was {n}.|0.{n}|{l}", ("sentiment", "text")),
        ("Class|Title|Description", "{l}|News {n}|A longer story, number {n}.", ("Class", "Description")),
        (
            "Quality|#1 ID|#1 String|#2 String",
            "{l}|{n}|One {n}.|Two {n}.",
            ("Quality", "#1 String", "#2 String"),
        ),
    ],
)
def test_columns_are_chosen_by_their_names(saved, header, row, columns):
    rows = [row.format(n=n, l=["EU", "NA"][n % 2]) for n in range(8)]
    found = read_labelled(saved("\n".join([header, *rows]).replace("|", "\t")))
    assert (tuple(found.summary()["columns"]), found.summary()["labels"]) == (columns, {"EU": 4, "NA": 4})


def test_look_alike_labels_are_one_and_a_hashtag_is_a_text(saved):
    found = read_labelled(
        saved("Good one.\tcafé\n# so good\tcafe\u0301\nBad one.\tno\nWorse.\tｎｏ\nMeh.\tno.\n")
    )
    assert found.summary()["labels"] == {"café": 2, "no": 3}


def test_unquoted_commas_in_most_rows_are_refused_too(saved):
    with pytest.raises(InputError, match="Row 2 has more cells"):
        read_labelled(saved("label,text\n1,Good, really.\n0,Bad, really.\n1,Fine.\n0,No, no.\n"))


def test_a_surveys_question_over_ratings_is_a_name(saved):
    rows = [(text, rating) for (_label, text), rating in zip(ROWS, "154554", strict=True)]
    found = read_labelled(saved(written([("What did you think?", "Rating"), *rows])))
    assert found.summary()["labels"] == {"1": 1, "4": 2, "5": 3}


def test_no_row_is_left_out_without_a_word(saved):
    signs = read_labelled(
        saved("Good one.,+\n# so bad,-\n# added later, by hand\nSo so.,+/-\nFine.,+\nNo.,-\n")
    )
    assert signs.summary()["labels"] == {"+": 2, "-": 2, "+/-": 1}
    regions = read_labelled(saved("".join(f"Sale {n}.\t{['NA', 'EU', 'APAC'][n % 3]}\n" for n in range(9))))
    assert str(regions.preview.notes[-1]) == "Read as no label: “NA”."
