"""Every format, however it is saved, reads like a clean CSV. Any other is refused by its name."""

import bz2
import gzip
import io
import json
import pickle
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font

import engine
from engine import InputError, read_pairs, read_series, read_text
from engine.data.archives import bundle
from engine.data.decoding import decode

TEXTS = [f'Il a dit "oui, {n}" à l’été.' for n in range(24)]
TABLES = {
    "series": pd.DataFrame({"date": pd.date_range("1958-01-01", periods=24), "x": np.arange(24) ** 2 / 8}),
    "pairs": pd.DataFrame({"id": range(24), "en": [f"He said yes, {n}." for n in range(24)], "fr": TEXTS}),
    "labelled": pd.DataFrame({"text": TEXTS, "label": [0, 1] * 12}),
}
TABLES["series"].loc[5, "x"] = np.nan


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def lines(table, **options):
    return table.to_json(**{"orient": "records", "lines": True, "date_format": "iso"} | options)


def excel(table):
    table.to_excel(content := io.BytesIO(), index=False)
    return content.getvalue()


def csv(table):
    return table.to_csv(index=False)


WAYS = {
    "JSON Lines": lines,
    "JSON Lines from Notepad": lambda t: (
        lines(t, force_ascii=False).replace("\n", "\r\n\r\n").encode("utf-8-sig")
    ),
    "JSON Lines from PowerShell": lambda t: lines(t, force_ascii=False).encode("utf-16"),
    "JSON Lines, gzipped": lambda t: gzip.compress(lines(t).encode()),
    "JSON Lines, nested": lambda t: "\n".join(f'{{"row": {line}}}' for line in lines(t).splitlines()),
    "JSON Lines, pasted": lambda t: f"```json\n// from the export\n{lines(t)}```\n",
    "a list of records": lambda t: lines(t, lines=False, indent=2),
    "Parquet": lambda t: t.to_parquet(),
    "Parquet with an index": lambda t: t.set_index(t.columns[0]).to_parquet(compression="zstd"),
    "Parquet of a sample": lambda t: t.set_axis(np.arange(24) ** 2).to_parquet(row_group_size=5),
    "Parquet of categories": lambda t: t.astype({t.columns[-1]: "category"}).to_parquet(),
    "zip": lambda t: zipped({"data.csv": csv(t)}),
    "zip from a Mac": lambda t: zipped(
        {"d/": "", "d/a.csv": csv(t), "__MACOSX/d/._a.csv": "x", "d/.DS_Store": "x"}
    ),
    "zip with its paperwork": lambda t: zipped(
        {"README.md": "Read me", "a.parquet": t.to_parquet(), "LICENSE": "MIT"}
    ),
    "zip of a workbook": lambda t: zipped({"a.xlsx": excel(t)}),
}


def content_of(kind, path, **reading):
    found = getattr(engine, f"read_{kind}")(path, **reading)
    return [str(found.values.tolist()), found.times.tolist()] if kind == "series" else found.rows


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", TABLES)
def test_a_table_reads_like_its_csv(saved, kind, way):
    clean = content_of(kind, saved(csv(TABLES[kind])))
    assert content_of(kind, saved(WAYS[way](TABLES[kind]), "other")) == clean


@pytest.mark.parametrize("wrapped", ["{}", '{{"translation": {}}}'])
def test_a_first_record_that_lacks_its_source_swaps_nothing(saved, wrapped):
    records = ['{"de": "Eins."}', '{"en": "Two.", "de": "Zwei."}', '{"en": "Six.", "de": "Sechs."}']
    assert read_pairs(saved("\n".join(map(wrapped.format, records)))).rows[0] == ("Two.", "Zwei.")


def test_times_in_milliseconds_as_pandas_writes_them(saved):
    records = [{"date": time.value // 10**6, "x": n % 7} for n, time in enumerate(TABLES["series"]["date"])]
    assert read_series(saved("\n".join(map(json.dumps, records)))).start == "1958-01-01"


@pytest.mark.parametrize("way", ["JSON Lines", "Parquet", "a list of records"])
def test_a_text_in_records_is_their_longest_field(saved, way):
    assert read_text(saved(WAYS[way](TABLES["labelled"]))) == "\n".join(TEXTS)


@pytest.mark.parametrize(
    "save",
    [
        lambda side: "\n".join(side),
        lambda side: ("\r\n".join(side) + "\r\n\r\n").encode("utf-16"),
        lambda side: "\n\n".join(side) if side is TEXTS else "\n".join(side),
        lambda side: gzip.compress("\n".join(side).replace(" ", "\r ", 1).encode()),
        lambda side: zipped({"a.txt": "\r".join(side)}),
    ],
)
def test_two_parallel_files(saved, save):
    sides = TABLES["pairs"]["en"].tolist(), TEXTS
    source, target = (saved(save(side), f"side-{n}") for n, side in enumerate(sides))
    assert read_pairs(source, target_file=target).rows == list(zip(*sides, strict=True))


def test_a_blank_line_on_each_side_shifts_nothing(saved):
    path = saved(bundle([b"One.\n\nThree.\nFour.\n", b"Eins.\nZwei.\nDrei.\n\n"]))
    assert read_pairs(path).rows == [("One.", "Eins."), ("Three.", "Drei.")]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(TEXTS),
        json.dumps(TEXTS, indent=1),
        "\n".join(json.dumps({"words": text, "ids": list(range(99))}) for text in TEXTS),
        json.dumps([{"paragraphs": text.split()} for text in TEXTS]),
    ],
    ids=range(4),
)
def test_only_strings_are_a_text(saved, content):
    assert read_text(saved(content)) == "\n".join(TEXTS)


def test_a_workbook_of_one_column_keeps_its_gaps(saved):
    series = read_series(saved(excel(TABLES["series"][["x"]])))
    assert (len(series.values), series.missing) == (24, 1)


def test_parallel_files_in_a_zip_have_names_and_keep_in_step_past_a_blank_line(saved):
    path = saved(zipped({"c/a.de": "Eins.\n\nDrei.\n", "c/a.en": "One.\nTwo.\nThree.\n"}))
    assert read_pairs(path, source_column="a.en").rows == [("One.", "Eins."), ("Three.", "Drei.")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bundle([b"One.\nTwo.\n", b"Eins.\n"]), "2 lines and the other 1"),
        (zipped({"train.csv": "a,b", "test.csv": "c,d"}), "2 data files: “train.csv, test.csv”"),
        (TABLES["pairs"].to_parquet()[:-30], "Parquet file is damaged"),
        (TABLES["pairs"].to_json(), "not one whole record"),
        (zipped({"word/document.xml": ""}), "“Word”"),
        (pickle.dumps(TABLES["pairs"]), "“pickle”"),
        (bz2.compress(b"a,b"), "“bzip2”"),
        (b"ARROW1\0\0", "“Feather”"),
        (b"SQLite format 3\0", "“SQLite”"),
        (TABLES["pairs"].to_html(), "“HTML”"),
        ('<?xml version="1.0"?><tmx/>', "“XML”"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_what_cannot_be_read_is_named(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_pairs(saved(content))


def test_a_small_parquet_file_that_holds_too_much_is_refused(saved, monkeypatch):
    monkeypatch.setenv("SEQLAB_MEGABYTES", "1")
    with pytest.raises(InputError, match="more than 1 MB"):
        read_pairs(saved(pd.DataFrame({"en": ["x" * 1000] * 9000, "fr": "y"}).to_parquet()))


SENTENCES = {
    "cp1250": "Příliš žluťoučký kůň úpěl ďábelské ódy, když přišel domů.",
    "iso8859_2": "Dziś rano padał deszcz, więc czytałem książkę w domu.",
    "koi8_r": "Сегодня утром шёл дождь, и я читал книгу дома.",
    "cp1253": "Σήμερα έβρεχε και διάβαζα ένα βιβλίο στο σπίτι.",
    "cp1254": "Bugün yağmur yağdı. Öğleden sonra güneş açtı ve kedi bahçeye çıktı.",
    "cp1255": "היום ירד גשם וקראתי ספר בבית.",
    "big5": "今天早上下雨，所以我在家裡看書。",
    "euc_jp": "今日は雨がふっているので、家で本を読みます。",
    "cp949": "오늘 아침에 비가 와서 집에서 책을 읽었다.",
}


@pytest.mark.parametrize("encoding", SENTENCES)
def test_a_text_in_its_countrys_encoding(saved, encoding):
    text = f"{SENTENCES[encoding]}\n" * 4
    assert read_text(saved(text.encode(encoding))) == text


def test_an_encoding_that_is_not_detected_can_be_chosen(saved):
    assert read_text(saved("วันนี้ฝนตก".encode("cp874")), encoding="cp874") == "วันนี้ฝนตก"


@pytest.mark.parametrize("control", ["\x1a", "\0", "\x02"])
def test_one_control_byte_spoils_no_table(saved, control):
    assert read_series(saved(csv(TABLES["series"]) + control)).rows == 24


def test_a_refusal_mentions_an_uncertain_encoding(saved):
    path = saved("".join(f"2021-01-{n:02},£{100 + n * n}\n" for n in range(1, 29)).encode("cp1252"))
    with pytest.raises(InputError, match="encoding is uncertain"):
        read_series(path)
    assert read_series(path, encoding="cp1252").rows == 28


def test_an_uncertain_encoding_quotes_a_word():
    _text, note = decode("Datum;Umsätze\n1;2\n".encode("cp1252"), "auto")
    assert "uncertain" in str(note)
    assert "“Umsätze”" in str(note)


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK DER MÜLLER ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK X ***",
        ),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK X***",
            "End of Project Gutenberg's X\n\n*** END OF THIS PROJECT",
        ),
        ("*** START OF THE PROJECT GUTENBERG EBOOK A LONG\nTITLE ***", "*** END OF THE PROJECT GUTENBERG"),
        ("*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*", "End of the Project Gutenberg Etext of X"),
    ],
)
def test_project_gutenbergs_licence_is_left_out_of_each_book(saved, start, end):
    book = f"The header.\n\n{start}\n\nEs war einmal.\n\n{end}\n\nThe licence.\n"
    assert read_text(path := saved(book * 2)) == "Es war einmal.\n\nEs war einmal."
    assert read_text(path, whole_file=True) == book * 2


@pytest.mark.parametrize("stray", ["A1048576", "Z1048576", "XFD1048576"])
def test_a_stray_cell_far_from_the_table_costs_little(saved, stray):
    book = openpyxl.load_workbook(io.BytesIO(excel(TABLES["series"])))
    book.active[stray] = 5
    book.save(content := io.BytesIO())
    clean = content_of("series", saved(csv(TABLES["series"])))
    tracemalloc.start()
    series = read_series(path := saved(content.getvalue(), "a.xlsx"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert content_of("series", path) == clean
    assert "Row 1,048,576 lies far from the table" in str(series.preview.notes)
    assert peak < 50_000_000


def test_formatting_does_not_count_toward_a_classrooms_limit(saved, monkeypatch):
    monkeypatch.setenv("SEQLAB_MEGABYTES", "1")
    book, bold = openpyxl.load_workbook(io.BytesIO(excel(TABLES["series"]))), Font(bold=True)
    for row in range(30, 40_000):
        book.active.cell(row, 2).font = bold
    book.save(content := io.BytesIO())
    assert sum(entry.file_size for entry in zipfile.ZipFile(content).infolist()) > 1_500_000
    assert read_series(saved(content.getvalue())).rows == 24


def test_vectors_with_too_many_dimensions_are_refused_for_that(saved):
    def vectors(size):
        return saved("".join(f"w{n}{' 0.25' * size}\n" for n in range(5)))

    assert engine.read_vectors(vectors(2048)).vectors.shape == (5, 2048)
    with pytest.raises(InputError, match="2,049 dimensions, and the limit is 2,048"):
        engine.read_vectors(vectors(2049))


def test_plain_ascii_is_called_utf_8():
    assert str(decode(b"date,sales\n2024-01-01,100\n", "auto")[1]) == "Encoding: UTF-8."
