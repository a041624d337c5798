"""Write docs/settings.md from the fields' declarations: `python -m tools.settings`."""

from pathlib import Path

from engine.data.labelled import LabelReading
from engine.data.pairs import PairReading
from engine.data.series import Reading
from engine.data.texts import TextReading
from engine.runs.topics import TASKS, find_topic
from engine.settings import Settings

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
READERS: dict[str, type[Settings]] = {
    "series": Reading,
    "text": TextReading,
    "pairs": PairReading,
    "labelled": LabelReading,
}
INTRODUCTION = """# Settings

The command line takes these as `field=value`, and Python as keywords. A default marked * is only a starting
point: SeqLab chooses the value that suits the data, by the rules under [Labs](labs.md). A preset may change
any default.
"""


def table(settings: type[Settings], *, without: set[str]) -> str:
    rows = ["| Field | Accepts | Default | Meaning |", "|---|---|---|---|"]
    for name, field in settings.model_fields.items():
        about = settings.about(name)
        if name in without:
            continue
        if about.choices:
            accepts = ", ".join(f"`{choice}`" for choice in about.choices)
        elif about.bounds:
            accepts = f"{about.bounds[0]:,} to {about.bounds[1]:,}"
        else:
            accepts = "`true`, `false`" if field.annotation is bool else "text"
        default = f"`{str(field.default).lower()}`" if field.default != "" else ""
        default += " *" if about.follows_data and settings not in READERS.values() else ""
        rows.append(f"| `{name}` | {accepts} | {default} | {about.help} |")
    return "\n".join(rows) + "\n"


def page() -> str:
    sections = [
        INTRODUCTION,
        "## Reading a file\n",
        "A task takes the settings of its reader too. Word vectors from a file have only `encoding`.\n",
    ]
    for kind, reading in READERS.items():
        sections += [f"### `{kind}`\n", table(reading, without=set())]
    for name in TASKS:
        task = find_topic(name)
        read = READERS[task.kind].model_fields if task.kind in READERS else {}
        sections += [f"## `{name}`\n", table(task.spec, without={"data", *read})]
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
