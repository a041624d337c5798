"""Choosing a labelled data set, and showing some of it."""

from functools import partial

from engine.contextual.transfer.examples import Examples, prepare_examples
from engine.data.labelled import LabelReading
from engine.data.labelled_reader import NO_COLUMN
from engine.data.unsuitable import is_gentle
from engine.messages import one_line
from engine.runs.source import Source
from ui.controls import Choices
from ui.data_picker import pick_data
from ui.figures import notice, table
from ui.language import _, say
from ui.reading import read_table
from ui.serving.waiting import prepared


def open_examples(choices: Choices) -> tuple[Source, Examples]:
    """Fill the top of the sidebar."""
    source, reading = pick_data(choices, "labelled", "era"), LabelReading.among(choices.values)

    def explain(examples: Examples) -> list[str]:
        columns = {name: name for name in examples.layout.columns}
        label, text, second, *_rest = *examples.layout.chosen, NO_COLUMN
        choices.control("label_column", label, options=columns)
        choices.control("text_column", text, options=columns)
        if len(columns) > 2:
            choices.control("second_column", second, options={NO_COLUMN: _("Nothing")} | columns)
        return [say(note) for note in examples.layout.notes]

    read = partial(prepared, _("Reading the examples…"), prepare_examples, source, reading)
    return source, read_table(choices, source, reading, read, explain)


def show_examples(examples: Examples, source: Source) -> None:
    shown = [one for one in examples.heldout[:40] if source.path or is_gentle(" ".join(one.texts))][:6]
    table(
        [_("Label"), _("Text"), *[_("Second text")] * examples.are_pairs],
        [[examples.labels[one.label], *(one_line(text, 400) for text in one.texts)] for one in shown],
    )
    notice(_("Some held-out examples. There are **{count}** labels.", count=len(examples.labels)))
