"""Reading lessons from YAML. A mistake in one is reported with its file and line."""

import ast
import hashlib
import os
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from string import Formatter
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError
from simpleeval import EvalWithCompoundTypes, InvalidExpression
from yaml.constructor import ConstructorError

from engine.messages import InputError, Message
from seqlab.labs.course import BY_PATH
from seqlab.language import ASSETS, LANGUAGES, verbatim
from seqlab.views.figure import Fact
lazy from seqlab.labs.scene import Scene

FORMAT = 1
WORDED = {"title", "question", "choices", "explanation", "formula", "claim", "translates"}
FUNCTIONS = {"abs": abs, "min": min, "max": max}

Place = tuple[str | int, ...]  # the keys and indices that lead to a part of a file


class Loader(yaml.CSafeLoader):
    """Words stay as written, and no key may come twice.

    YAML 1.1 would read the choices 2:1, 0.50 and No as 121, 0.5 and false, and let a repeated key replace
    the first without a word.
    """

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set[str]()
        for key, value in node.value:
            if (name := str(key.value)) in seen:
                raise ConstructorError(problem=f"{name} appears twice", problem_mark=key.start_mark)
            seen.add(name)
            for one in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                if name in WORDED and isinstance(one, yaml.ScalarNode) and one.value:
                    one.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Words(Strict):
    question: str
    choices: list[str] = Field(min_length=2, max_length=5)
    explanation: str


class Step(Words):
    answer: int = Field(ge=1)  # the right choice, counted from 1
    setup: dict[str, JsonValue] = {}
    step: int | None = Field(None, ge=0)  # where in training to stop
    claim: str
    formula: str = ""

    @property
    def digest(self) -> str:
        """Of all its words, for a translation to name."""
        return hashlib.sha256(
            "\n".join([self.question, *self.choices, self.explanation]).encode()
        ).hexdigest()[:8]

    @property
    def identity(self) -> str:
        """A student's answer outlives a change to the explanation."""
        return hashlib.sha256("\n".join([self.question, *self.choices]).encode()).hexdigest()[:8]


class Original(Strict):
    format: int
    lab: str
    title: str
    steps: list[Step] = Field(min_length=1, max_length=12)


class TranslatedStep(Words):
    translates: str


class Translation(Strict):
    format: int
    title: str
    steps: list[TranslatedStep]


@dataclass(frozen=True, eq=False)
class File:
    path: Path
    tree: yaml.Node
    content: Any

    def mistake(self, place: Place, cause: Message) -> InputError:
        node = self.tree
        line = node.start_mark.line
        for part in place:
            if isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
                node = node.value[part]
                line = node.start_mark.line
            elif isinstance(node, yaml.MappingNode):
                key, node = next(((k, v) for k, v in node.value if k.value == part), (node, node))
                line = key.start_mark.line
        return _mistake(self.path, line, cause)

    def parsed[Model: BaseModel](self, kind: type[Model]) -> Model:
        if (
            isinstance(self.content, dict)
            and isinstance(found := self.content.get("format"), int)
            and found > FORMAT
        ):
            raise self.mistake(("format",), Message("it needs a newer SeqLab"))
        try:
            return kind.model_validate(self.content)
        except ValidationError as error:
            first = max(error.errors(), key=lambda one: one["type"] == "extra_forbidden")  # a misspelt key
            name = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "")
            causes = {
                "missing": Message("{name} is missing", name=name),
                "extra_forbidden": Message("there is no field {name}", name=name),
            }
            wrong = Message("{name} is wrong: {cause}", name=name, cause=first["msg"])
            raise self.mistake(first["loc"], causes.get(first["type"], wrong)) from None


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    lab: str
    steps: list[Step]
    file: File
    titles: dict[str, str]  # by language, the original's first
    words: dict[str, list[Words]]

    def title(self, language: str) -> str:
        return self.titles.get(language) or next(iter(self.titles.values()))

    def wording(self, number: int, language: str) -> Words:
        return self.words.get(language, self.steps)[number]

    def holds(self, number: int, facts: Mapping[str, Fact]) -> bool:
        with self._reporting(number, "claim", facts):
            judge = EvalWithCompoundTypes(functions=dict(FUNCTIONS), names=dict(facts))
            return bool(judge.eval(self.steps[number].claim))

    def explained(self, number: int, language: str, facts: Mapping[str, Fact]) -> str:
        """As Markdown. A token among the facts is shown as typed."""
        shown = {name: verbatim(fact) if isinstance(fact, str) else fact for name, fact in facts.items()}
        with self._reporting(number, "explanation", facts):
            return self.wording(number, language).explanation.format_map(shown)

    def check_setup(self, number: int, scene: Scene) -> None:
        """Only the page knows which choices it has, and which values they take."""
        setup, place = self.steps[number].setup, ("steps", number, "setup")
        for key in scene.rejected_among(setup):
            within = (key,) if key in setup else key.rsplit(".", 1)
            raise self.file.mistake((*place, *within), Message("{key} cannot have this value", key=key))
        for key in setup.keys() - scene.values.keys():
            raise self.file.mistake((*place, key), Message("this lab has no choice {key}", key=key))

    @contextmanager
    def _reporting(self, number: int, field: str, facts: Mapping[str, Fact]) -> Iterator[None]:
        try:
            yield
        except (InvalidExpression, LookupError, ValueError, TypeError, ArithmeticError) as error:
            cause = Message(
                "{cause}; this view has the numbers {names}", cause=str(error), names=", ".join(facts)
            )
            raise self.file.mistake(("steps", number, field), cause) from None


def folders() -> list[Path]:
    """Each holds a folder for each language."""
    return [ASSETS / "lessons", *map(Path, filter(None, [os.environ.get("SEQLAB_LESSONS_DIR")]))]


def lessons() -> tuple[list[Lesson], list[InputError]]:
    """Those that can be read, and the mistakes in the others. A changed file is read again."""
    groups: dict[str, dict[str, tuple[Path, int]]] = {}
    for folder in folders():
        found: dict[str, dict[str, tuple[Path, int]]] = {}
        for language in LANGUAGES:
            for path in sorted(folder.glob(f"{language}/*.y*ml")):
                found.setdefault(path.stem, {})[language] = path, path.stat().st_mtime_ns
        groups |= found  # a teacher's lesson replaces one of the same name
    results = [_lesson(name, tuple(files.items())) for name, files in groups.items()]
    return [lesson for lesson, _ in results if lesson], [mistake for _, mistake in results if mistake]


@lru_cache(maxsize=256)
def _lesson(
    name: str, paths: tuple[tuple[str, tuple[Path, int]], ...]
) -> tuple[Lesson | None, InputError | None]:
    """A mistake in the translation leaves the original in use."""
    lesson = None
    try:
        files = {language: _read(path) for language, (path, _changed) in paths}
        own = next(
            (code for code, f in files.items() if isinstance(f.content, dict) and "lab" in f.content),
            paths[0][0],
        )
        file = files.pop(own)
        original = file.parsed(Original)
        _check(file, original)
        lesson = Lesson(name, original.lab, original.steps, file, {own: original.title}, {})
        for language, other in files.items():
            translation = other.parsed(Translation)
            _check_translation(other, translation, original)
            lesson.titles[language], lesson.words[language] = translation.title, list(translation.steps)
    except InputError as error:
        return lesson, error
    return lesson, None


def _read(path: Path) -> File:
    try:
        loader = Loader(path.read_bytes())
        if (tree := loader.get_single_node()) is None:
            raise _mistake(path, 0, Message("the file is empty"))
        return File(path, tree, loader.construct_document(tree))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise _mistake(
            path, mark.line if mark else 0, Message("it is not YAML: {cause}", cause=str(error.problem))
        ) from None
    except yaml.YAMLError, OSError, ValueError:
        raise _mistake(path, 0, Message("it cannot be read; save it as UTF-8")) from None


def _check(file: File, lesson: Original) -> None:
    if lesson.lab not in BY_PATH:
        raise file.mistake(("lab",), Message("the labs are {labs}", labs=", ".join(BY_PATH)))
    for number, step in enumerate(lesson.steps):
        if step.answer > len(step.choices):
            raise file.mistake(
                ("steps", number, "answer"), Message("there is no choice {answer}", answer=step.answer)
            )
        for key in step.setup:
            if not BY_PATH[lesson.lab].owns(key):
                raise file.mistake(
                    ("steps", number, "setup", key), Message("this lab has no choice {key}", key=key)
                )
        try:
            ast.parse(step.claim, mode="eval")
        except SyntaxError:
            raise file.mistake(
                ("steps", number, "claim"), Message("a claim is a comparison, such as a < 2 * b")
            ) from None
        _numbers(file, number, step)


def _check_translation(file: File, translation: Translation, original: Original) -> None:
    if len(translation.steps) != len(original.steps):
        raise file.mistake(("steps",), Message("the original has {count} steps", count=len(original.steps)))
    for number, (step, source) in enumerate(zip(translation.steps, original.steps, strict=True)):
        if step.translates != source.digest:
            cause = Message(
                "the original has changed; translate it again, then write {digest} here", digest=source.digest
            )
            raise file.mistake(("steps", number, "translates"), cause)
        if len(step.choices) != len(source.choices) or _numbers(file, number, step) != _numbers(
            file, number, source
        ):
            raise file.mistake(
                ("steps", number), Message("its choices or its numbers are not the original's")
            )


def _numbers(file: File, number: int, step: Words) -> set[str]:
    """The names in an explanation's braces."""
    try:
        fields = [
            (name, spec or "") for _, name, spec, _ in Formatter().parse(step.explanation) if name is not None
        ]
        if all(name.isidentifier() and len(spec) < 7 for name, spec in fields):
            return {name for name, _spec in fields}
    except ValueError:
        pass
    raise file.mistake(
        ("steps", number, "explanation"), Message("braces must hold the name of a number; double any others")
    )


def _mistake(path: Path, line: int, cause: Message) -> InputError:
    return InputError(
        "{file}, line {line}: {cause}.", file=f"{path.parent.name}/{path.name}", line=line + 1, cause=cause
    )
