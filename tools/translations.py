"""Bring the Chinese catalogue up to date with the source, and list what is left to translate."""

import ast
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from engine.messages import C_
from seqlab.language import template_of

ROOT = Path(__file__).parents[1]
CATALOGUE = ROOT / "assets" / "translations" / "zh.po"
KEYWORDS = {"_", "N_", "Message", "Caption", "Doubt", "InputError", "TransientError"}
CONTEXT = C_("", "")  # what stands between a context and its template


def templates() -> list[str]:
    """Every English template in the source, file by file. Babel's extractor would miss those in f-strings."""
    files = [
        file for folder in ("engine", "seqlab", "pages") for file in sorted((ROOT / folder).rglob("*.py"))
    ]
    calls = (
        node
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call)
    )
    return list(dict.fromkeys(filter(None, map(_template, calls))))


def _template(call: ast.Call) -> str | None:
    name = getattr(call.func, "id", "")
    match call.args:
        case [ast.Constant(str(context)), ast.Constant(str(text))] if name == "C_":
            return C_(context, text)
        case [ast.Constant(str(text)), *_] if name in KEYWORDS:
            return text
    return None


def translations() -> dict[str, str]:
    with CATALOGUE.open("rb") as file:
        return {template_of(message): str(message.string or "") for message in read_po(file) if message.id}


def save(known: dict[str, str]) -> None:
    catalogue = Catalog(locale="zh_Hans")
    for template in templates():
        context, _mark, text = template.rpartition(CONTEXT)
        catalogue.add(text, known.get(template, ""), context=context or None).flags.clear()
        if not known.get(template):
            print(template)
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=0, omit_header=True)


if __name__ == "__main__":
    save(translations())
