import csv
import io
import json
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import altair
import jsonschema
import pytest

from engine import InputError
from engine.runs.eviction import evict
from engine.runs.housekeeping import move_earlier_work
from seqlab.cli import main
from seqlab.labs.course import BY_PATH, LABS
from seqlab.labs.unseen import scene_of
from seqlab.language import ASSETS, LANGUAGES
from seqlab.lessons import rehearsal
from seqlab.lessons.files import lessons
from seqlab.lessons.rehearsal import rehearse
from seqlab.ui import code
from seqlab.ui.lessons.answers import lesson_sections
from seqlab.ui.memory import visitor
from seqlab.views import bleu
from seqlab.views.files import as_csv, as_svg
from tests.ui.app import settled

ROOT = ASSETS.parent
STEPS = [(lesson, number) for lesson in lessons()[0] for number in range(len(lesson.steps))]
VEGA_LITE = jsonschema.Draft7Validator(altair.load_schema())
OWN = """format: 1
lab: bleu
title: 我的课
steps:
  - question: 满分吗？
    choices: [是, 否]
    answer: 1
    setup:
      bleu.hypothesis: a b
      bleu.references: a b
      bleu.k: 2
    claim: standard == 1
    explanation: 得分 {standard:.1f}
"""


class Watched(dict):
    """Choices that note which of them a page reads."""

    def __init__(self, values):
        super().__init__(values)
        self.read = set()

    def get(self, key, default=None):
        self.read.add(key)
        return super().get(key, default)


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("SEQLAB_LESSONS_DIR", str(tmp_path))

    def write(text, language="zh", encoding="utf-8"):
        (tmp_path / language).mkdir(exist_ok=True)
        (tmp_path / language / "mine.yaml").write_text(text, encoding)
        every, mistakes = lessons()
        return mistakes[0] if mistakes else next(lesson for lesson in every if lesson.name == "mine")

    return write


def test_every_lab_has_a_lesson_whose_translation_is_there_and_current():
    every, mistakes = lessons()
    assert list(map(str, mistakes)) == []
    assert {lesson.lab for lesson in every} == BY_PATH.keys()
    assert [
        one.name for one in every if one.titles.keys() != LANGUAGES.keys() or not 3 <= len(one.steps) <= 6
    ] == []


@pytest.mark.parametrize(("lesson", "number"), STEPS, ids=[f"{lesson.name}-{n + 1}" for lesson, n in STEPS])
def test_the_run_bears_out_the_step_and_its_figures_export(lesson, number, monkeypatch):
    asked = Watched(lesson.steps[number].setup)
    monkeypatch.setattr(rehearsal, "scene_of", lambda lab, setup, step: scene_of(lab, asked, step))
    scene = rehearse(lesson, number)
    assert set(filter(scene.lab.owns, asked.read)) <= scene.values.keys(), "a link would lose a choice"
    assert lesson.holds(number, scene.facts), scene.facts
    for language in LANGUAGES:
        assert "{" not in lesson.explained(number, language, scene.facts)
    for figure in (one.figure for one in scene.pictures):
        if (still := figure.still()).content.startswith("{"):
            VEGA_LITE.validate(json.loads(still.content) | {"datasets": {}})
        headings, *rows = csv.reader(io.StringIO(as_csv(figure.rows()).decode("utf-8-sig")))
        assert {len(row) for row in rows} == {len(headings)}, figure.title
        assert len(list(ET.fromstring(as_svg(still)).iter())) > 5, figure.title


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_teacher_can_add_a_lesson_in_one_language(write, encoding):
    lesson = write(OWN, encoding=encoding)
    facts = rehearse(lesson, 0).facts
    assert (lesson.holds(0, facts), lesson.explained(0, "en", facts), lesson.title("en")) == (
        True,
        "得分 1.0",
        "我的课",
    )


@pytest.mark.parametrize(
    ("right", "wrong", "line", "cause"),
    [
        ("format: 1", "format: 2", 1, "newer SeqLab"),
        ("lab: bleu", "lab: blue", 2, "the labs are"),
        ("[是, 否]", "[是, 否]]", 6, "not YAML"),
        ("[是, 否]", "[是]", 6, "choices"),
        ("answer: 1", "answer: 1\n    question: 又一步", 8, "question appears twice"),
        ("answer: 1", "answer: 3", 7, "no choice 3"),
        ("answer: 1", "anwser: 1", 7, "no field “anwser”"),
        ("    claim: standard == 1\n", "", 5, "“claim” is missing"),
        ("bleu.k", "zipf.k", 11, "no choice “zipf.k”"),
        ("bleu.k", "bleu.kk", 11, "no choice “bleu.kk”"),
        ("k: 2", "k: 9", 11, "cannot have this value"),
        ("== 1", "= 1", 12, "a comparison"),
        ("standard ==", "bleu ==", 12, "has the numbers"),
        ("standard == 1", "open('x')", 12, "has the numbers"),
        ("{standard:", "{standard.real:", 13, "braces"),
        ("{standard:", "{score:", 13, "has the numbers"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(write, right, wrong, line, cause):
    def walk(lesson):
        if isinstance(lesson, InputError):
            raise lesson
        facts = rehearse(lesson, 0).facts
        return lesson.holds(0, facts), lesson.explained(0, "zh", facts)

    with pytest.raises(InputError, match=f"zh/mine.yaml”, line {line}: .*{cause}"):
        walk(write(OWN.replace(right, wrong)))


def test_a_claim_about_a_word_is_no_test_of_its_letters():
    lesson = next(one for one in lessons()[0] if one.name == "word-vectors")
    assert [lesson.holds(0, {"nearest_1": word}) for word in ("four", "our", "we", "")] == [
        True,
        False,
        False,
        False,
    ]


def test_answers_given_while_bleu_ran_from_0_to_1_are_kept():
    lesson, found = next(one for one in lessons()[0] if one.name == "bleu"), []

    def look():
        shutil.copytree(ROOT / "tests" / "formats" / "visitor-1", visitor().cache)
        move_earlier_work()
        found.extend(section.said[-1] for section in lesson_sections())

    settled(BY_PATH[lesson.lab], look)
    assert [re.search(r"\*\*(.*?)\*\*", said)[1] for said in found] == ["0.33", "13.5", "70.2"]


def test_choices_stay_as_written(write):
    choices = ["2:1", "0.50", "010", "True", "null"]
    assert write(OWN.replace("是, 否", ", ".join(choices))).steps[0].choices == choices


def test_a_translation_goes_stale_when_the_original_changes(write):
    digest = write(OWN).steps[0].digest
    english = (
        f"format: 1\ntitle: Mine\nsteps:\n- translates: '{digest}'\n  question: Q\n  choices: [Yes, No]\n"
    )
    assert write(english + "  explanation: '{standard}'", "en").wording(0, "en").choices == ["Yes", "No"]
    assert "en/mine.yaml”, line 4: the original has changed" in str(write(OWN.replace("满分", "零分")))


def test_prepare_trains_a_labs_lesson_into_the_store(tmp_path, monkeypatch):
    monkeypatch.setenv("SEQLAB_CACHE_DIR", str(tmp_path))
    printed = subprocess.check_output(
        [sys.executable, "-m", "engine", "prepare", "attention"], cwd=ROOT, text=True
    )
    assert printed.count("ready\n") == 3
    evict(keep=(), limit=0)
    assert len(list(tmp_path.glob("runs/curve.*/step-60.safetensors"))) == 1
    assert main(["prepare", "nowhere"]) == 2


def test_prepare_goes_on_past_a_step_that_breaks(monkeypatch, capsys):
    monkeypatch.setattr(bleu, "brevity", lambda working: 1 / 0)
    monkeypatch.setattr(rehearsal, "running", list)  # other tests share the workers
    assert rehearsal.prepare(["bleu"]) == ["bleu, step 2: ZeroDivisionError('division by zero')"]
    assert capsys.readouterr().out == "bleu, step 1: ready\nbleu, step 3: ready\n"


def test_all_the_code_that_is_offered_exists_and_every_tab_has_some():
    assert code.index().keys() == BY_PATH.keys()
    for name in {name for rules in code.index().values() for names in rules.values() for name in names}:
        assert re.match(rf"(def|class) {re.split('[.:]', name)[-1]}\b", code.source(name)[1])
    pages = "".join(
        path.read_text("utf-8") for folder in ("pages", "seqlab") for path in (ROOT / folder).rglob("*.py")
    )
    offered = {word for rules in code.index().values() for key in rules for word in key.split()}
    assert set(re.findall(r'\("([a-z0-9-]+)", N_\(', pages)) - offered == set()


def test_the_teaching_guides_example_holds(write):
    (example,) = re.findall(r"```yaml\n(.*?)```", Path(ROOT, "docs", "teaching.md").read_text("utf-8"), re.S)
    lesson = write(example, "en")
    assert lesson.holds(0, rehearse(lesson, 0).facts)


def test_the_teaching_guide_maps_every_topic_to_a_lab():
    rows = re.findall(
        r"^\| (\d+) \|.*?`/([a-z-]+)`", Path(ROOT, "docs", "teaching.md").read_text("utf-8"), re.MULTILINE
    )
    assert [int(number) for number, _lab in rows] == list(range(1, 54))
    assert {lab for _number, lab in rows} == {lab.path for lab in LABS}
