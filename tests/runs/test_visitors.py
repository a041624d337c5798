import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from engine.forecasting.spec import ForecastSpec
from engine.runs import records
from engine.runs.housekeeping import delete_work, expire, move_earlier_work, of_unknown_role, students
from engine.runs.store import Run
from engine.runs.trainer import advance
from engine.runs.visitors import Visitor

ROOT = Path(__file__).parents[2]
FIRST = ROOT / "tests" / "formats" / "visitor-1"


@pytest.fixture
def at_work(inputs):
    """A visitor with an upload, a run on it, notes and an answer."""

    def at_work(*, as_student):
        (visitor := Visitor.new()).arrive(as_student=as_student)
        source = visitor.upload("series", "../![x](y).csv", (inputs / "clean.csv").read_bytes())
        run = Run(ForecastSpec.resolve(source, {}), source)
        run.record(advance(run.spec, source, None, 1))
        visitor.choices.write({"student.notes": "Mine."})
        visitor.answers.write({"step": {"prediction": 1}})
        return visitor

    return at_work


def holdings(visitor):
    runs = list(visitor.cache.glob("runs/*"))
    return [
        len(part)
        for part in (visitor.uploads("series"), runs, visitor.choices.read(), visitor.answers.read())
    ]


def test_uploads_are_private_and_go_with_their_runs(at_work):
    owner = at_work(as_student=False)
    [upload] = owner.uploads("series")
    assert upload.name == "../![x](y).csv"
    assert Visitor.new().uploads("series") == owner.uploads("text") == []
    owner.remove("series", upload)
    assert holdings(owner) == [0, 0, 1, 1]


def test_a_term_away_costs_an_owner_only_runs_and_a_student_only_uploads_too(at_work, cache):
    owner, student, present = (at_work(as_student=role) for role in (False, True, True))
    for folder in (owner.folder, owner.cache, student.folder, student.cache):
        os.utime(folder, (time.time() - 120 * 86_400,) * 2)
    expire()
    assert [holdings(one) for one in (owner, student, present)] == [[1, 0, 1, 1], [0, 0, 1, 1], [1, 1, 1, 1]]
    shutil.rmtree(cache)
    assert holdings(owner) == [1, 0, 1, 1]


def test_clearing_a_class_spares_a_teacher_who_also_joined_as_a_student(at_work):
    teacher, student = at_work(as_student=False), at_work(as_student=True)
    teacher.arrive(as_student=True)
    delete_work(students())
    assert (holdings(teacher), holdings(student)) == ([1, 1, 1, 1], [0, 0, 0, 0])


def test_a_folder_of_format_1_moves_whole_however_old_and_only_once(inputs, cache):
    visitor = Visitor.new()
    shutil.copytree(FIRST, visitor.cache)
    os.utime(visitor.cache, (0, 0))
    expire()
    move_earlier_work()
    assert visitor.choices.read() == json.loads((FIRST / "choices.json").read_bytes())
    assert visitor.answers.read() == {
        file.stem: json.loads(file.read_bytes()) for file in FIRST.glob("answers/*")
    }
    [upload] = visitor.uploads("series")
    assert (upload.name, upload.path.read_bytes()) == ("visits.csv", (inputs / "clean.csv").read_bytes())
    assert [path for path in cache.rglob("*") if path.is_file()] == []


def test_a_move_that_fails_leaves_everything_for_the_next_start(work):
    visitor = Visitor.new()
    shutil.copytree(FIRST, visitor.cache)
    work.write_text("a file, where the folder should be")
    move_earlier_work()
    work.unlink()
    move_earlier_work()
    assert holdings(visitor) == [1, 0, len(json.loads((FIRST / "choices.json").read_bytes())), 3]


def test_processes_that_write_at_once_lose_nothing():
    visitor = Visitor.new()
    code = (
        "import sys; from engine.runs.visitors import Visitor\n"
        "records = Visitor(sys.argv[1]).choices\n"
        "for n in range(60): records.write({f'{sys.argv[2]}.{n}': n})\n"
        "sys.exit(records.failure)"
    )
    writers = [subprocess.Popen([sys.executable, "-c", code, visitor.id, name], cwd=ROOT) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert visitor.choices.read() == {f"{name}.{n}": n for name in "abc" for n in range(60)}


def test_on_a_full_disk_a_first_answer_can_still_be_read_and_is_saved_once_there_is_room():
    code = """
import resource, signal, time
from engine.runs.visitors import Visitor
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
answers, limits = Visitor.new().answers, resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
answers.write(dict(step=1))
print(answers.read(), bool(answers.failure))
resource.setrlimit(resource.RLIMIT_FSIZE, limits)
while answers.failure:
    time.sleep(0.1)
print(answers.read())
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True, timeout=60)
    assert printed == "{'step': 1} True\n{'step': 1}\n"


def test_a_key_that_is_not_valid_text_does_not_stop_the_saving():
    notes = Visitor.new().choices
    notes.write({"student.\ud800": 1})
    notes.write({"student.notes": "Mine."})
    assert (len(notes._saved("student.")), notes.failure) == (2, None)


def test_a_class_is_cleared_when_work_and_cache_share_a_folder(at_work, cache, monkeypatch):
    monkeypatch.setenv("SEQLAB_WORK_DIR", str(cache))
    class_ = [at_work(as_student=True) for _ in range(2)]
    delete_work(students())
    assert [holdings(student) for student in class_] == [[0, 0, 0, 0]] * 2


def test_an_earlier_versions_visitor_has_no_role_until_they_return():
    shutil.copytree(FIRST, (visitor := Visitor.new()).cache)
    move_earlier_work()
    assert (of_unknown_role(), students()) == ([visitor], [])
    visitor.arrive(as_student=True)
    assert (of_unknown_role(), students()) == ([], [visitor])


def test_what_the_disk_refuses_is_named_kept_and_written_later(work, monkeypatch):
    monkeypatch.setattr(records, "RETRY_SECONDS", 0.01)
    work.write_text("a file, where the folder should be")
    notes = Visitor.new().choices
    notes.write({"a": 1, "b": 2})
    notes.write({"a": None})
    assert (notes.read(), notes.failure) == ({"b": 2}, "Not a directory")
    work.unlink()
    deadline = time.monotonic() + 30
    while notes.failure and time.monotonic() < deadline:
        time.sleep(0.01)
    assert (notes.read(), notes.failure, notes.path.is_file()) == ({"b": 2}, None, True)
