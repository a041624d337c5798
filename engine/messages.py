"""What the engine says to people: English templates, translated only when they are drawn."""

from typing import Any


def N_(template: str) -> str:
    """Mark a template for the translators without translating it yet."""
    return template


def C_(context: str, template: str) -> str:
    """Like `N_`, for a short text that has other meanings elsewhere. gettext joins the two in this way."""
    return f"{context}\x04{template}"


def in_english(template: str) -> str:
    """
    >>> in_english(C_("cleaning", "None")), in_english("None")
    ('None', 'None')
    """
    return template.rpartition("\x04")[2]


class Message:
    """A `str.format` template with its parameters. A string parameter is a user's own text.

    >>> str(Message("Row {row:,} holds {value}.", row=1200, value="n/a"))
    'Row 1,200 holds “n/a”.'
    """

    def __init__(self, template: str, /, **params: Any) -> None:
        self.template = template
        self.params = params

    def __str__(self) -> str:
        quoted = {
            name: f"“{one_line(value)}”" if isinstance(value, str) else value
            for name, value in self.params.items()
        }
        return in_english(self.template).format(**quoted)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


class InputError(ValueError):
    """Input that SeqLab refuses. The message names the cause and, where there is one, the remedy."""

    def __init__(self, template: str, /, **params: Any) -> None:
        super().__init__(template)
        self.message = Message(template, **params)

    def __str__(self) -> str:
        return str(self.message)


class TransientError(InputError):
    """A failure that may not happen next time, such as a download's."""


def one_line(text: str, limit: int = 300) -> str:
    """Shorten a user's text to something that fits in a sentence."""
    shown = "".join(character if character.isprintable() else " " for character in text[:limit])
    return shown + ("…" if len(text) > limit else "")
