"""Whatever is allowed works, and whatever is not is refused in words, before much is allocated."""

import gzip
import io
import json
import math
import os
import re
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine import InputError
from engine.data.catalogue import find
from engine.data.labelled import LabelReading
from engine.data.pairs import PairReading
from engine.data.series import Reading
from engine.runs.imports import ONE_THREAD
from engine.runs.topics import TASKS, find_topic
from engine.runs.trainer import advance
from seqlab.ui.sharing import links

ROOT = Path(engine.__file__).parents[1]
READERS = ["series", "text", "pairs", "labelled", "vectors"]
SMALL = {
    "language-model": "brackets",
    "word-vectors": "brackets",
    "pretrain": "brackets",
    "translation": "dates",
}
ABOUT_FILES = {*Reading.model_fields, *PairReading.model_fields, *LabelReading.model_fields}
LIMITS = "too (large|long|short|few|much)|limit is|cannot|needs|works with|reads forward|No (token|word)"
CELLS = st.sampled_from(
    [
        "",
        "1",
        "-2.5",
        "1,5",
        "1e999",
        "nan",
        "2020-01-31",
        "31/01/2020",
        "cat",
        "A short sentence.",
        '"',
        '"a,b"',
        "学习",
        "\0",
        "#",
        " ",
    ]
)
ROWS = {
    "series": "{n},{n}.5\n",
    "text": "word{n} and more words.\n",
    "pairs": "This is sentence {n}.\tVoici la phrase {n}.\n",
    "labelled": "This is sentence {n}.\t{odd}\n",
    "vectors": "w{n} 0.1 0.2 0.{n} 0.4\n",
}


def values(spec, name):
    about, kind = spec.about(name), spec.model_fields[name].annotation
    if about.choices or kind is bool:
        return st.sampled_from(list(about.choices) or [False, True])
    if not about.bounds:
        return st.sampled_from(["", "2", "nothing"])
    low, high = map(kind, about.bounds)
    return st.sampled_from([low, high]) | (st.integers if kind is int else st.floats)(low, high)


def small_source(task):
    source = find(SMALL.get(task, find_topic(task).data), find_topic(task).kind)
    return source.on(find("brackets", "text")) if task == "fine-tune" else source


def takes_a_step(task, source, choices):
    piece = advance(find_topic(task).spec.resolve(source, choices), source, None, 1)
    assert piece.diverged_at or piece.head.step == 1
    assert all(math.isfinite(value) for _, metrics in piece.evaluations for value in metrics.values())


@pytest.mark.extra
@pytest.mark.parametrize("task", TASKS)
def test_any_spec_trains_or_is_refused_for_a_stated_limit(task):
    spec, trained = find_topic(task).spec, []
    fields = {name: values(spec, name) for name in spec.model_fields.keys() - {"data", "text", *ABOUT_FILES}}

    @settings(max_examples=30)
    @given(st.fixed_dictionaries({}, optional=dict(sorted(fields.items()))))
    def check(choices):
        if task == "fine-tune":  # a few steps of the same pretraining will do
            choices |= {"preset": "quick", "model": choices.get("model", "bert").replace("cove", "plain")}
        try:
            takes_a_step(task, small_source(task), choices)
        except InputError as error:
            assert re.search(LIMITS, str(error)), str(error)
        else:
            trained.append(choices)

    check()
    assert len(trained) >= 8


@pytest.mark.parametrize("task", ["forecast", "language-model", "word-vectors", "translation", "pretrain"])
@pytest.mark.parametrize("preset", ["quick", "default", "long"])
def test_the_least_data_that_is_allowed_trains_with_the_defaults(saved, task, preset):
    rows = {"forecast": 20, "language-model": 6, "word-vectors": 200, "translation": 22, "pretrain": 60}[task]
    line = (
        "Some more of the usual words, {odd}. "
        if find_topic(task).kind == "text"
        else ROWS[find_topic(task).kind]
    )
    for count in (rows, rows + 3):
        path = saved(
            "".join(
                line.format(n=n, odd=n % 2).replace("Some", f"{'abcdefghijkl'[n % 12]}x")
                for n in range(count)
            )
        )
        takes_a_step(task, find(path, find_topic(task).kind), {"preset": preset})


@pytest.mark.parametrize("kind", READERS)
@settings(max_examples=150)
@given(
    content=st.binary(max_size=200)
    | st.builds(
        lambda rows, separator, encoding: "\n".join(map(separator.join, rows)).encode(encoding),
        st.lists(st.lists(CELLS, max_size=4), max_size=30),
        st.sampled_from(",;\t |"),
        st.sampled_from(["utf-8", "utf-16", "gb18030"]),
    )
)
def test_any_file_is_read_or_refused_in_one_sentence(saved, kind, content):
    try:
        found = getattr(engine, f"read_{kind}")(saved(content))
    except InputError as error:
        assert re.fullmatch(r".{10,}[.?]", str(error))
    else:
        assert found.strip() if kind == "text" else json.dumps(found.summary(), allow_nan=False)


@pytest.mark.parametrize("kind", READERS)
@given(
    st.integers(8, 60),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_sound_file_is_read_whole(saved, kind, count, encoding, line_end):
    text = "".join(ROWS[kind].format(n=n, odd=n % 2) for n in range(count))
    found = getattr(engine, f"read_{kind}")(saved(text.replace("\n", line_end).encode(encoding)))
    size = {"series": "rows", "pairs": "pairs", "labelled": "rows", "vectors": "words"}
    assert found == text if kind == "text" else found.summary()[size[kind]] == count


@given(st.text(max_size=5), st.text())
def test_any_link_is_refused_that_is_no_view(version, packed):
    with pytest.raises(InputError):
        links.read(version, packed)


def capped(megabytes, *arguments):
    """The exit status and the standard error of a command that may allocate only so much."""
    code = (
        "import resource, sys; from seqlab.cli import main\n"
        f"resource.setrlimit(resource.RLIMIT_DATA, ({megabytes} * 10**6,) * 2)\n"
        "sys.exit(main(sys.argv[1:]))"
    )
    environment = os.environ | ONE_THREAD
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        cwd=ROOT,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    return done.returncode, done.stderr


@pytest.fixture(scope="module")
def bombs(tmp_path_factory):
    folder, block = tmp_path_factory.mktemp("bombs"), b"1 1\n" * 2_500_000
    (folder / "a.gz").write_bytes(gzip.compress(block) * 300)
    with (
        zipfile.ZipFile(folder / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/workbook.xml", "w") as member,
    ):
        for _ in range(25):
            member.write(block)
    return folder


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("name", ["a.gz", "a.xlsx"])
def test_a_file_past_the_limit_is_refused_under_a_memory_cap(bombs, kind, name):
    status, said = capped(900, "read", kind, str(bombs / name))
    assert (status, said.count("\n")) == (2, 1), said
    assert re.search(r"more than \d+ MB|format is “Excel”", said)


@pytest.mark.parametrize(
    "arguments",
    [
        "language-model hidden=512 layers=3 span=128 batch=128 unit=words vocabulary=10000 embedding=0",
        "word-vectors model=fasttext buckets=2000000",
        "word-vectors steps=1 epochs=30",
        "pretrain model=elmo width=128 layers=3 batch=128 max_tokens=32 vocabulary=10000",
        "forecast steps=1000000000",
    ],
)
def test_a_model_past_the_limit_is_refused_under_a_memory_cap(arguments):
    status, said = capped(1500, "train", *arguments.split())
    assert (status, said.count("\n")) == (2, 1), said
    assert re.search(LIMITS + "|must be a whole number", said)


@pytest.mark.parametrize("task", [name for name in TASKS if name != "fine-tune"])
def test_every_recipe_suits_every_model(task):
    spec, source = find_topic(task).spec, find(find_topic(task).data, find_topic(task).kind)
    models = (
        [{"model": name} for name in spec.about("model").choices] if "model" in spec.model_fields else [{}]
    )
    for preset in spec.about("preset").choices:
        assert {spec.resolve(source, {"preset": preset} | model).preset for model in models} == {preset}


def test_a_classroom_lowers_every_readers_limit(saved, monkeypatch):
    monkeypatch.setenv("SEQLAB_MEGABYTES", "1")
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * 20_000_000)
    for kind in READERS:
        for bomb in [
            gzip.compress(b"1 1\n" * 300_000),
            *[content.getvalue()] * (kind not in ("text", "vectors")),
        ]:
            with pytest.raises(InputError, match=r"more than \d MB"):
                getattr(engine, f"read_{kind}")(saved(bomb))
    with zipfile.ZipFile(content, "a") as archive:
        archive.writestr("run.json", "{}")
    with pytest.raises(InputError, match="more than 1 MB"):
        engine.open_run(saved(content.getvalue()))


@pytest.mark.parametrize("kind", READERS)
def test_ten_times_the_rows_take_at_most_ten_times_the_memory(saved, kind):
    def peak(rows):
        path = saved("".join(ROWS[kind].format(n=n, odd=n % 2) for n in range(rows)))
        tracemalloc.start()
        getattr(engine, f"read_{kind}")(path)
        _, size = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return size

    peak(100)  # the imports
    assert peak(30_000) < 12 * peak(3000)
