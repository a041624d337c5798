"""Whatever is allowed works, and whatever is not is refused in words, before much is allocated."""

import gzip
import io
import math
import os
import subprocess
import sys
import tracemalloc
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine import InputError
from engine.api import TASKS
from engine.data.catalogue import find
from engine.runs.imports import ONE_THREAD
from engine.runs.trainer import advance
from ui.sharing import links

ROOT = Path(engine.__file__).parents[1]
READERS = ["series", "text", "pairs", "labelled", "vectors"]
SMALL = {
    "language-model": "brackets",
    "word-vectors": "brackets",
    "pretrain": "brackets",
    "translation": "dates",
}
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


@pytest.mark.parametrize("task", TASKS)
@settings(max_examples=30)
@given(data=st.data())
def test_any_spec_trains_or_is_refused(task, data):
    entry, spec = TASKS[task], TASKS[task].spec_class()
    fields = {name: values(spec, name) for name in spec.model_fields if name not in ("data", "text")}
    choices = data.draw(st.fixed_dictionaries({}, optional=fields))
    source = find(SMALL.get(task, entry.data), entry.kind)
    if task == "fine-tune":  # a few steps of the same pretraining will do
        source, choices = source.on(find("brackets", "text")), choices | {"preset": "quick"}
        choices["model"] = choices.get("model", "bert").replace("cove", "plain")
    with suppress(InputError):
        piece = advance(spec.resolve(source, choices), source, None, 1)
        assert piece.diverged_at or piece.head.step == 1
        assert all(math.isfinite(value) for _, metrics in piece.evaluations for value in metrics.values())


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
def test_any_file_is_read_or_refused(saved, kind, content):
    with suppress(InputError):
        found = getattr(engine, f"read_{kind}")(saved(content))
        assert found.strip() if kind == "text" else found.summary()


@given(st.text(max_size=5), st.text())
def test_any_link_is_refused_that_is_no_view(version, packed):
    with pytest.raises(InputError):
        links.read(version, packed)


def capped(megabytes, *arguments):
    """The exit status and the standard error of a command that may allocate only so much."""
    code = (
        "import resource, sys; from engine.cli import main\n"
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


@pytest.mark.parametrize("task", [name for name in TASKS if name != "fine-tune"])
def test_every_recipe_suits_every_model(task):
    spec, source = TASKS[task].spec_class(), find(TASKS[task].data, TASKS[task].kind)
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
        for bomb in [gzip.compress(b"1 1\n" * 300_000), *[content.getvalue()] * (kind != "text")]:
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
