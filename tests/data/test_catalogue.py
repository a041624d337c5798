import gzip

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine import InputError, read_series, read_text
from engine.data.generated import PROCESSES
from engine.data.limits import TEXT_MEGABYTES


@pytest.mark.parametrize(
    ("name", "steps", "gaps", "unit", "start"),
    [
        ("co2", 2284, 59, "week", "1958-03-29"),
        ("sunspots", 309, 0, "year", "1700-01-01"),
        ("el-nino", 732, 0, "month", "1950-01-01"),
    ],
)
def test_the_tables_match_their_sources_descriptions(name, steps, gaps, unit, start):
    series = read_series(name)
    assert (len(series.values), series.missing, series.unit, series.start) == (steps, gaps, unit, start)


@pytest.mark.parametrize("name", ["time-machine", "shakespeare", "tang-poems", "wikitext-2"])
def test_downloadable_texts_load(name, downloaded):
    text = read_text(downloaded(name))
    assert len(text) > 15_000
    assert "<unk>" not in text
    assert "paragraphs" not in text[:500]


def test_no_poem_comes_twice(downloaded):
    lines = [line for line in read_text(downloaded("tang-poems")).splitlines() if len(line) > 7]
    assert len(set(lines)) > 0.995 * len(lines)


@pytest.mark.parametrize("name", PROCESSES)
def test_the_best_forecast_leaves_only_the_noise(name):
    process, series = PROCESSES[name], read_series(name)
    origins = np.arange(1, process.length - 1)
    errors = series.oracle(series.values, origins, 1)[:, 0] - series.values[origins + 1]
    assert errors.std() == pytest.approx(process.sigma, rel=0.06)


def test_the_best_forecasts_equal_their_closed_forms():
    origins = np.array([5, 300])
    sine, walk = read_series("sine"), read_series("random-walk")
    np.testing.assert_allclose(
        sine.oracle(sine.values, origins, 7), np.sin(0.01 * (origins[:, None] + np.arange(2, 9)))
    )
    np.testing.assert_allclose(walk.oracle(walk.values, origins, 7), np.tile(walk.values[origins, None], 7))


@given(st.text(st.characters(categories=["L", "So"]), min_size=1, max_size=30), st.integers(0, 40))
@example("较扳厄梁" * 20, 30)
@example("👩‍🎨", 1)
def test_utf_8_is_never_taken_for_another_encoding(saved, odd, lines):
    text = f"a {odd} z\n" + "Plain words, as most of the file has them.\n" * lines
    assert read_text(saved(text)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_reads_the_same_however_it_is_saved(encoding, saved):
    text = "“It’s a naïve café,” she said.\nWe left – at once.\n" * 30
    content = text.replace("\n", "\r\n").encode(encoding)
    assert read_text(saved(content)) == read_text(saved(gzip.compress(content))) == text


def test_a_text_past_the_limit_is_refused_packed_or_not(saved):
    content = b"a " * (TEXT_MEGABYTES * 500_000 + 1)
    for file in (content, gzip.compress(content, 1)):
        with pytest.raises(InputError, match=f"{TEXT_MEGABYTES} MB"):
            read_text(saved(file))


def test_a_document_is_not_taken_for_text(saved):
    with pytest.raises(InputError, match="format is “PDF”"):
        read_text(saved(b"%PDF-1.7\n1 0 obj"))
