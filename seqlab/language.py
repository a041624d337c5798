"""Translation at the moment of drawing, since the language belongs to the visitor."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import Any

lazy from babel.messages import Message as Entry
lazy from babel.messages.pofile import read_po

from engine.data.unsuitable import has_slur
from engine.installation import APP
from engine.messages import C_, Message, in_english, one_line

ASSETS = APP / "assets"
LANGUAGES = {"en": "English", "zh": "中文"}


_choosers: list[Callable[[], str]] = [lambda: "en"]
speaking: ContextVar[str] = ContextVar("speaking")  # for work that a page has left for later


def language() -> str:
    return speaking.get("") or _choosers[0]()


def choose_language_by(chooser: Callable[[], str]) -> None:
    """The app asks for each visitor's own. Without it, the language is English."""
    _choosers[0] = chooser


def _(template: str, /, **params: Any) -> str:
    """Translate a template and fill it in. In Markdown, pass a user's text through `verbatim` first."""
    text = translated(template, language())
    return text.format(**params) if params else text


def translated(template: str, code: str) -> str:
    return (template and _catalogue(code).get(template)) or in_english(template)


def say(message: Message) -> str:
    """One of the engine's messages, as Markdown."""
    params = {
        name: say(value)
        if isinstance(value, Message)
        else verbatim(value)
        if isinstance(value, str)
        else value
        for name, value in message.params.items()
    }
    return _(message.template, **params)


def verbatim(text: str) -> str:
    """Markdown that shows `text` as typed. Only a code span stops links, images, emoji and formulas alike.

    >>> verbatim("![x](`y`)")
    '`` ![x](`y`) ``'
    """
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    code = f"{fence} {one_line(text)} {fence}"
    return f"~~{code}~~" if has_slur(text) else code  # page.css blurs what is struck through


def plainly(name: str) -> str:
    """Like `verbatim`, but a name of only letters and digits stays ordinary text.

    >>> plainly("DistilGPT-2, frozen"), plainly("a_b_")
    ('DistilGPT-2, frozen', '` a_b_ `')
    """
    return (
        name
        if not has_slur(name) and re.fullmatch(r"[^\W_]+(?:(?:[ ，-]|, )[^\W_]+)*", name)
        else verbatim(name)
    )


@cache
def _catalogue(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    with (ASSETS / "translations" / f"{code}.po").open("rb") as file:
        return {template_of(message): str(message.string) for message in read_po(file)}


def template_of(entry: Entry) -> str:
    """An entry of a catalogue, as the source writes it."""
    return C_(entry.context, str(entry.id)) if entry.context else str(entry.id)
