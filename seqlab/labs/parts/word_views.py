"""Questions to put to any space of words, trained here or imported."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from engine.embeddings.examples import analogies, common_words, first_word
from engine.embeddings.files import as_projector, as_word2vec
from engine.embeddings.space import Space
from engine.messages import N_
from seqlab.labs.elements import Columns, Guard, Into, Panel, Part, Parts, Row, Shown, Slot, Text, small
from seqlab.labs.inputs import Button, Download, Tab, TextBox
from seqlab.labs.parts.projector import Meanwhile, Moment, projector
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import embeddings as views

MAX_WORD = 100


@dataclass(frozen=True)
class Explorer:
    visit: Visit
    space: Space
    store: str  # under which the typed words are remembered, for each data set
    famous: bool  # the best-known analogy is worth trying

    @property
    def word(self) -> str:
        return self.visit[self._box] or first_word(self.space.words)

    @property
    def _box(self) -> TextBox:
        first = first_word(self.space.words)
        return TextBox(
            _("Find a word"),
            self.store,
            first,
            max_chars=MAX_WORD,
            placeholder=first,
            icon=":material/search:",
            hides_label=True,
        )

    def main_picture(
        self, name: Hashable, meanwhile: Meanwhile, rewind: Callable[[Fraction], Moment] | None = None
    ) -> Parts:
        """`name` stands for this state of the space."""
        left, right = Slot(), Slot()
        yield Columns(left, right, widths=[2, 1])
        yield Into(right, Panel(Guard(self._neighbours(rewind))))
        word = self.word if self.space.knows(self.word) else ""
        yield Into(
            left, Panel(Guard(projector(self.visit, (name, self.space), word, self.store, meanwhile, rewind)))
        )

    def _neighbours(self, rewind: Callable[[Fraction], Moment] | None) -> Parts:
        yield self._box
        word = self.word
        names = {str(n): near for n, (near, _cosine) in enumerate(self.space.neighbours(word))}
        figure = views.neighbours_figure(self.space, word)
        if rewind:
            figure = replace(figure, rewind=lambda share: views.neighbours_figure(rewind(share)[1], word))
        yield Shown(
            figure,
            key="neighbours",
            name=_("Nearest neighbours"),
            on_pick=lambda part: {self.store: names.get(part, word)},
        )

    def tabs(self) -> dict[Tab, Part]:
        return {("analogy", N_("Analogy")): self._analogy, ("similarity", N_("Similarity")): self._similarity}

    def _analogy(self) -> Parts:
        known = analogies(self.space.words, famous=self.famous)
        examples = known or [common_words(self.space.words)[:3]]
        boxes = [
            TextBox(letter, f"{self.store}.{letter}", example, max_chars=MAX_WORD, width=170)
            for letter, example in zip("abc", examples[0], strict=True)
        ]
        a, b, c = words = [self.visit[box] for box in boxes]
        following = examples[(examples.index(words) + 1) % len(examples) if words in examples else 0]
        changes = {box.key: word for box, word in zip(boxes, following, strict=True)}
        another = Button(_("Another example"), changes, icon=":material/shuffle:")
        yield Text(_("**a** is to **b** as **c** is to what?"))
        yield Row(boxes, another if following != words else None, vertical_alignment="bottom")
        figure = views.analogy_figure(found := self.space.analogy(a, b, c))
        yield Columns(
            Shown(figure, key="analogy", with_caption=False),
            Shown(views.answers_figure(found), key="answers"),
            widths=[2, 1],
            vertical_alignment="center",
        )
        if not known and words in examples:
            yield small(_("These are only three common words. Type an analogy that suits your text."))
        yield small(figure.caption)

    def _similarity(self) -> Parts:
        others = " ".join(self.space.words.tokens[row] for row in self.space.words.notable[:5])
        box = TextBox(
            _("Words to compare with the chosen one"), f"{self.store}.others", others, max_chars=300
        )
        yield box
        words = self.visit[box].replace(",", " ").replace("，", " ").replace("、", " ").split()[:12]
        yield Shown(views.similarity_figure(self.space, self.word, words), key="similar")

    def export(self) -> Parts:
        yield Row(
            Download(_("word2vec text"), "vectors.txt", partial(as_word2vec, self.space)),
            Download(_("Embedding Projector"), "projector.zip", partial(as_projector, self.space)),
        )
        yield small(
            _(
                "All {count:,} words, as they stand now. gensim loads the first; the zip holds the "
                "Projector's two files.",
                count=len(self.space.words),
            )
        )
