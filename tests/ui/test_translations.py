from string import Formatter

from engine.messages import C_
from seqlab.labs.course import LABS
from seqlab.language import ASSETS, LANGUAGES, translated
from tools.translations import templates, translations


def placeholders(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name}


def test_the_chinese_catalogue_is_complete_and_current():
    chinese = translations()
    assert set(chinese) == set(templates()), "run make translations"
    assert [english for english, text in chinese.items() if not text] == []
    assert [english for english, text in chinese.items() if placeholders(text) != placeholders(english)] == []


def test_a_short_word_has_a_translation_for_each_of_its_meanings():
    meanings = [C_(context, "None") for context in ("cleaning", "prediction", "locks")]
    assert len({translated(meaning, "zh") for meaning in meanings}) == 3
    assert {translated(meaning, "en") for meaning in meanings} == {"None"}


def test_every_lab_has_its_picture_and_its_lessons():
    for lab in LABS:
        assert (ASSETS / "pictures" / f"{lab.path}.svg").is_file()
        assert all((ASSETS / "lessons" / code / f"{lab.path}.md").is_file() for code in LANGUAGES)
