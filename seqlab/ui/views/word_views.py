"""Questions to put to any space of words, trained here or imported."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import partial

import streamlit as st

from engine.embeddings.examples import analogies, common_words, first_word
from engine.embeddings.files import as_projector, as_word2vec
from engine.embeddings.space import Ranking, Space
from engine.messages import N_
from engine.runs.task import Metrics
from seqlab.ui.charts.base import BLUE, GREEN
from seqlab.ui.charts.vectors import analogy_diagram, ranking_bars
from seqlab.ui.components import picture
from seqlab.ui.figures import notice, panel
from seqlab.ui.language import _, verbatim
from seqlab.ui.memory import recall, remember
from seqlab.ui.refusing import refusals
from seqlab.ui.scene import note
from seqlab.ui.views.projector import Meanwhile, projector
from seqlab.ui.widgets import Tabs, text_box

SCORES = {
    "wordsim": N_("WordSim-353"),
    "analogy": N_("Analogies"),
    "heldout_context": N_("Held-out contexts"),
}
MAX_WORD = 100


@dataclass(frozen=True)
class Explorer:
    space: Space
    store: str  # under which the typed words are remembered, for each data set
    famous: bool  # the best-known analogy is worth trying

    @property
    def word(self) -> str:
        return recall(self.store, "", lambda word: len(word) <= MAX_WORD) or first_word(self.space.words)

    def main_picture(self, frame: Hashable, meanwhile: Meanwhile) -> None:
        left, right = st.columns([2, 1])
        ranking: Ranking = []
        with right, panel(), refusals():
            text_box(
                _("Find a word"),
                self.store,
                self.word,
                max_chars=MAX_WORD,
                icon=":material/search:",
                label_visibility="collapsed",
            )
            ranking = self.space.neighbours(self.word)
            note(
                word=self.word,
                neighbours=", ".join(word for word, _cosine in ranking[:5]),
                **{f"nearest_{n}": word for n, (word, _cosine) in enumerate(ranking[:2], 1)},
            )
            names = {str(n): word for n, (word, _cosine) in enumerate(ranking)}
            picture(
                "neighbours",
                _("Nearest neighbours"),
                ranking_bars(ranking),
                lambda part: remember(self.store, names.get(part, self.word)),
                title=_("The nearest neighbours of {word}", word=self.word),
            )
            if parts := self.space.words.parts(self.word):
                tokens = " + ".join(verbatim(self.space.words.tokens[row]) for row in parts)
                notice(_("This word is cut into {tokens}. Its vector is the mean of theirs.", tokens=tokens))
            elif self.space.words.find(self.word) is None:
                notice(
                    _(
                        "This word is not in the vocabulary. Its vector is the mean of its n-grams', which "
                        "is noise unless known words share them."
                    )
                )
            else:
                count, size = self.space.vectors.shape
                notice(
                    _(
                        "Its nearest of {count:,} words, by cosine in all {size} dimensions.",
                        count=count,
                        size=size,
                    )
                )
        with left, panel(), refusals():
            projector(self.space, frame, self.word, ranking, self.store, meanwhile)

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
            picture("analogy", _("Analogy"), analogy_diagram(found))
        with right:
            picture("answers", _("Answers"), ranking_bars(found.answers, colour=GREEN))
        told = _(
            "The word nearest to b − a + c is {answer}. The picture is the plane through a, b and c, so it "
            "leaves out most of that word's distance.",
            answer=verbatim(found.answers[0][0]),
        )
        if not known and [a, b, c] in examples:
            told = _("These are only three common words. Type an analogy that suits your text.") + f" {told}"
        note(answer=found.answers[0][0], unrestricted=found.unrestricted)
        if found.unrestricted != found.answers[0][0]:
            told += " " + _(
                "If the question's own words could answer, it would be {word}.",
                word=verbatim(found.unrestricted),
            )
        notice(told)

    def _similarity(self) -> None:
        others = " ".join(self.space.words.tokens[row] for row in self.space.words.notable[:5])
        typed = text_box(
            _("Words to compare with the chosen one"), f"{self.store}.others", others, max_chars=300
        )
        words = typed.replace(",", " ").replace("，", " ").replace("、", " ").split()[:12]
        unknown = [word for word in words if not self.space.knows(word)]
        cosines = ((word, self.space.similarity(self.word, word)) for word in words if word not in unknown)
        ranking = sorted(cosines, key=lambda pair: -pair[1])
        note(
            most_alike=ranking[0][0] if ranking else "",
            cosine=ranking[0][1] if ranking else 0,
            typical=self.space.typical_cosine(self.word),
        )
        picture("similar", _("Similarity"), ranking_bars(ranking, width=560, colour=BLUE))
        notice(
            _(
                "Cosines with {word}. Its cosine with a typical word is **{typical:z.2f}**, so judge them "
                "against that, not against 0.",
                word=verbatim(self.word),
                typical=self.space.typical_cosine(self.word),
            )
        )
        if unknown:
            notice(_(":orange[**Not in the vocabulary:**] {words}", words=" ".join(map(verbatim, unknown))))

    def export(self) -> None:
        with st.container(horizontal=True):
            for title, write, name in (
                (_("word2vec text"), as_word2vec, "vectors.txt"),
                (_("Embedding Projector"), as_projector, "projector.zip"),
            ):
                st.download_button(
                    title, partial(write, self.space), name, icon=":material/download:", on_click="ignore"
                )
        notice(
            _(
                "All {count:,} words, as they stand now. gensim loads the first; the zip holds the "
                "Projector's two files.",
                count=len(self.space.words),
            )
        )


def score_headlines(
    metrics: Metrics, counted: Metrics | None, coverage: Mapping[str, float]
) -> list[tuple[str, str, str]]:
    """Each score that the vocabulary allows, beside that of plain counts or, without those, of chance."""
    figures = []
    for name, title in SCORES.items():
        if name in metrics:
            shown = "{:z.2f}".format if name == "wordsim" else "{:.0%}".format
            beside = (
                _("By counting: {score}", score=shown(counted[name]))
                if counted
                else _("Chance: {score}", score=shown(0.5 * (name not in coverage)))
            )
            covers = " · " + _("covers {share:.0%}", share=coverage[name]) if name in coverage else ""
            figures.append((_(title), shown(metrics[name]), beside + covers))
    return figures
