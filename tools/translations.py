"""Bring the Chinese catalogue up to date with the source, and list what is left to translate."""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
CATALOGUE = ROOT / "assets" / "translations" / "zh.po"
KEYWORDS = dict.fromkeys(["_", "N_", "Message", "InputError", "PassingError"])


def templates() -> list[str]:
    """Every English template in the source, in the order of the files."""
    files = [file for folder in ("engine", "ui", "pages") for file in sorted((ROOT / folder).rglob("*.py"))]
    found = (message for file in files for _, message, _, _ in extract_from_file("python", file, KEYWORDS))
    return list(dict.fromkeys(str(message) for message in found if message))


def translations() -> dict[str, str]:
    with CATALOGUE.open("rb") as file:
        return {str(message.id): str(message.string or "") for message in read_po(file) if message.id}


def save(known: dict[str, str]) -> None:
    catalogue = Catalog(locale="zh_Hans")
    for template in templates():
        catalogue.add(template, known.get(template, "")).flags.clear()
        if not known.get(template):
            print(template)
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=0, omit_header=True)


if __name__ == "__main__":
    save(translations())
