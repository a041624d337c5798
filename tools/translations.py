"""Bring the Chinese catalogue up to date with the source, and list what is left to translate."""

import ast
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
CATALOGUE = ROOT / "assets" / "translations" / "zh.po"
KEYWORDS = {"_", "N_", "Message", "InputError", "PassingError"}


def templates() -> list[str]:
    """Every English template in the source, file by file. Babel's extractor would miss those in f-strings."""
    files = [file for folder in ("engine", "ui", "pages") for file in sorted((ROOT / folder).rglob("*.py"))]
    calls = (
        node
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call)
    )
    texts = (call.args[0] for call in calls if getattr(call.func, "id", "") in KEYWORDS and call.args)
    return list(
        dict.fromkeys(str(text.value) for text in texts if isinstance(text, ast.Constant) and text.value)
    )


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
