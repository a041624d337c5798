"""Questions to put to any space of words, trained here or imported."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

import streamlit as st

from engine.embeddings.examples import analogies, common_words, first_word
from engine.embeddings.files import as_projector, as_word2vec
from engine.embeddings.space import Space
from engine.messages import N_
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.figures import panel, small
from seqlab.ui.memory import recall, remember
from seqlab.ui.parts.projector import Meanwhile, Moment, projector
from seqlab.ui.refusing import refusals
from seqlab.ui.widgets import Tabs, text_box
from seqlab.views import embeddings as views

MAX_WORD = 100


@dataclass(frozen=True)
class Explorer:
    space: Space
    store: str  # under which the typed words are remembered, for each data set
    famous: bool  # the best-known analogy is worth trying

    @property
    def word(self) -> str:
        return recall(self.store, "", lambda word: len(word) <= MAX_WORD) or first_word(self.space.words)

    def main_picture(
        self, name: Hashable, meanwhile: Meanwhile, rewind: Callable[[Fraction], Moment] | None = None
    ) -> None:
        """`name` stands for this state of the space."""
        left, right = st.columns([2, 1])
        word = ""  # unless the space has the one that was typed
        with right, panel(), refusals():
            text_box(
                _("Find a word"),
                self.store,
                self.word,
                max_chars=MAX_WORD,
                icon=":material/search:",
                label_visibility="collapsed",
            )
            names = {str(n): near for n, (near, _cosine) in enumerate(self.space.neighbours(self.word))}
            word, figure = self.word, views.neighbours_figure(self.space, self.word)
            if rewind:
                figure = replace(figure, rewind=lambda share: views.neighbours_figure(rewind(share)[1], word))
            show(
                figure,
                key="neighbours",
                name=_("Nearest neighbours"),
                on_pick=lambda part: remember(self.store, names.get(part, self.word)),
            )
        with left, panel(), refusals():
            projector((name, self.space), word, self.store, meanwhile, rewind)

    def tabs(self) -> Tabs:
        return {("analogy", N_("Analogy")): self._analogy, ("similarity", N_("Similarity")): self._similarity}

    def _analogy(self) -> None:
        known = analogies(self.space.words, famous=self.famous)
        examples = known or [common_words(self.space.words)[:3]]

        def choose(words: list[str]) -> None:
            for letter, word in zip("abc", words, strict=True):
                remember(f"{self.store}.{letter}", word)

        st.markdown(_("**a** is to **b** as **c** is to what?"))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            a, b, c = (
                text_box(letter, f"{self.store}.{letter}", example, max_chars=MAX_WORD, width=170)
                for letter, example in zip("abc", examples[0], strict=True)
            )
            following = examples[
                (examples.index([a, b, c]) + 1) % len(examples) if [a, b, c] in examples else 0
            ]
            if following != [a, b, c]:
                st.button(_("Another example"), icon=":material/shuffle:", on_click=choose, args=(following,))
        found, (left, right) = self.space.analogy(a, b, c), st.columns([2, 1], vertical_alignment="center")
        with left:
            show(figure := views.analogy_figure(found), key="analogy", with_caption=False)
        with right:
            show(views.answers_figure(found), key="answers")
        if not known and [a, b, c] in examples:
            small(_("These are only three common words. Type an analogy that suits your text."))
        small(figure.caption)

    def _similarity(self) -> None:
        others = " ".join(self.space.words.tokens[row] for row in self.space.words.notable[:5])
        typed = text_box(
            _("Words to compare with the chosen one"), f"{self.store}.others", others, max_chars=300
        )
        words = typed.replace(",", " ").replace("，", " ").replace("、", " ").split()[:12]
        show(views.similarity_figure(self.space, self.word, words), key="similar")

    def export(self) -> None:
        with st.container(horizontal=True):
            for title, write, name in (
                (_("word2vec text"), as_word2vec, "vectors.txt"),
                (_("Embedding Projector"), as_projector, "projector.zip"),
            ):
                st.download_button(
                    title, partial(write, self.space), name, icon=":material/download:", on_click="ignore"
                )
        small(
            _(
                "All {count:,} words, as they stand now. gensim loads the first; the zip holds the "
                "Projector's two files.",
                count=len(self.space.words),
            )
        )
