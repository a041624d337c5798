"""How word vectors are learned, on a few sentences where every number can be seen. These need no run."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from engine.embeddings import toy
from engine.embeddings.space import Vectors, normalised
from engine.embeddings.spec import OBJECTIVES
from engine.embeddings.toy import Toy
from engine.embeddings.weighting import glove_weight, keep_chances, noise_chances
from seqlab.language import _, verbatim
from seqlab.views.charts import base
from seqlab.views.charts.base import SOLID
from seqlab.views.charts.curves import Axis, curves_chart
from seqlab.views.charts.heatmaps import matrix
from seqlab.views.charts.markup import chips, table
from seqlab.views.charts.vectors import huffman_diagram
from seqlab.views.figure import Caption, Figure
from seqlab.views.text import rounded

COLOURS = {"negative": base.BLUE, "hierarchical": base.GREEN, "softmax": base.ORANGE}
CAP = 3


def window(corpus: Toy, place: int, update: toy.Update) -> Figure:
    """The centre word at `place`, and its context."""
    tones = [
        "alarm" if n == place else "good" if n in update.context else "faint" for n in range(len(corpus.ids))
    ]
    caption = Caption(
        "The input is {words}. **h** is its vector, or the mean for several words: `{before}`. The step "
        "moves it to `{after}`.",
        words=" ".join(verbatim(corpus.words[word]) for word in update.inputs),
        before=_vector(update.h[0]),
        after=_vector(update.h[1]),
    )
    return Figure(_("Centre word"), chips((corpus.words[word] for word in corpus.ids), tones=tones), caption)


def one_update(corpus: Toy, update: toy.Update) -> Figure:
    before, after = update.predictions(after=False), update.predictions(after=True)
    rows = [
        [
            corpus.words[word],
            _("1, true") if update.labels[n] else _("0, noise"),
            _vector(update.u[0][n]),
            f"{before[n]:.2f}",
            f"{update.errors[n]:+.2f}",
            _vector(update.u[1][n]),
            f"{after[n]:.2f}",
        ]
        for n, word in enumerate(update.rows)
    ]
    caption = Caption(
        "Each true word is set against one noise word. With e = label − σ, each u moves by η·e·h, and h "
        "by η·Σ e·u. With η = {rate:g}, the loss goes from **{before:.2f}** to **{after:.2f}**, though a "
        "single row may get worse.",
        rate=toy.RATE,
        before=update.loss(after=False),
        after=update.loss(after=True),
    )
    headings = [_("Word"), _("Label"), "u", "σ(uᵀh)", _("Error e"), _("u after"), _("σ after")]
    return Figure(_("One update"), table(headings, rows), caption)


def one_hot_and_dense(corpus: Toy, dense: Vectors) -> list[Figure]:
    words, cosines = corpus.words, normalised(dense) @ normalised(dense).T
    one, other = divmod(int((cosines - 2 * np.eye(len(words))).argmax()), len(words))
    caption = Caption(
        "Any two one-hot vectors have a cosine of 0. Skip-gram, on these sentences, has made {one} and "
        "{other} the most alike, at **{cosine:.2f}**.",
        one=verbatim(words[one]),
        other=verbatim(words[other]),
        cosine=cosines[one, other],
    )
    drawings = {
        _("One-hot vectors, and their cosines too"): matrix(
            np.eye(len(words)), words, words, size=(330, 330), digits=0
        ),
        _("Dense vectors"): matrix(
            dense, words, list("1234"), size=(220, 310), full=float(abs(dense).max()), digits=1
        ),
        _("Their cosines"): matrix(
            cosines, words, words, size=(390, 330), digits=1 if len(words) <= 10 else None
        ),
    }
    return [Figure(title, drawing, caption) for title, drawing in drawings.items()]


def subsampling_and_noise(corpus: Toy, t: float, power: float) -> Figure:
    share, keep, noise = (
        noise_chances(corpus.counts, 1),
        keep_chances(corpus.counts, t),
        noise_chances(corpus.counts, power),
    )
    rows, full = [_("Frequency"), _("Kept"), _("Noise")], [share[0], 1, share[0]]
    caption = Caption(
        "A word of frequency f is kept with the chance √(t/f) + t/f, so {word} stays **{keep:.0%}** of "
        "the time. It is {share:.0%} of the text and **{noise:.0%}** of the noise. On a real text, t is "
        "about 0.0001.",
        word=verbatim(corpus.words[0]),
        keep=keep[0],
        share=share[0],
        noise=noise[0],
    )
    drawing = matrix(np.stack([share, keep, noise]), rows, corpus.words, size=(960, 180), full=full, digits=2)
    return Figure(_("Subsampling and noise"), drawing, caption)


def one_pass(corpus: Toy, t: float) -> Figure:
    is_kept = np.random.default_rng(0).random(len(corpus.ids)) < keep_chances(corpus.counts, t)[corpus.ids]
    picture = chips(
        (corpus.words[word] for word in corpus.ids), tones=["plain" if kept else "faint" for kept in is_kept]
    )
    return Figure(_("One pass, with the skipped words faint"), picture)


def huffman_tree(corpus: Toy, chosen: int) -> Figure:
    words = corpus.words
    caption = Caption(
        "Click a word. {word} takes **{turns}** decisions, with + for left and − for right. Common words "
        "sit high, so a token takes **{mean:.1f}** on average, where the softmax scores all {count} "
        "words. The two turns at a node sum to 1, and so do all the words.",
        word=verbatim(words[chosen]),
        turns=len(corpus.tree.path(chosen)) - 1,
        mean=corpus.mean_path,
        count=len(words),
    )
    drawing = huffman_diagram(corpus.tree, words, corpus.counts.tolist(), chosen)
    return Figure(
        _("The Huffman tree"), drawing, caption, {"decisions": corpus.mean_path, "words": len(words)}
    )


def path_formula(corpus: Toy, chosen: int) -> str:
    """A word's probability in LaTeX, with a factor for each turn on the way to it."""
    signs = ["" if corpus.tree.is_left[node] else "-" for node in corpus.tree.path(chosen)[1:]]
    return r"P(w \mid h) = " + r"\,".join(
        rf"\sigma({sign}u_{{n_{{{n}}}}}^\top h)" for n, sign in enumerate(signs, 1)
    )


def cooccurrence(corpus: Toy, counts: toy.Cooccurrence) -> Figure:
    caption = Caption(
        "A neighbour adds 1, and a word two places away ½. "
        "GloVe fits ln x for the **{count}** cells that are not 0.",
        count=np.count_nonzero(counts.x),
    )
    drawing = matrix(
        counts.x, corpus.words, corpus.words, size=(470, 320), full=float(counts.x.max()), digits=1
    )
    return Figure(_("Co-occurrence counts x"), drawing, caption)


def weighting(counts: toy.Cooccurrence) -> Figure:
    x = np.linspace(0, 1.2 * max(float(counts.x.max()), CAP), 80, dtype=np.float32)
    seen = np.unique(counts.x[counts.x > 0])
    line = {("h(x)", base.BLUE, SOLID): (x, glove_weight(x, CAP))}
    dots = {(_("These counts"), base.ORANGE, SOLID): (seen, glove_weight(seen, CAP))}
    caption = Caption(
        "Rare pairs are noisy and count for less. From the cap on, here {cap}, all count the same.", cap=CAP
    )
    chart = curves_chart(Axis(_("Count"), (0, float(x[-1]))), Axis(_("Weight"), (0, 1.05)), line, dots=dots)
    return Figure.chart(chart, caption)


def ratios(corpus: Toy, counts: toy.Cooccurrence, i: int, j: int) -> Figure:
    p = counts.probabilities
    rows = [
        ["P(k | i)", *map("{:.2f}".format, p[i])],
        ["P(k | j)", *map("{:.2f}".format, p[j])],
        [_("Ratio"), *map(rounded, counts.ratios(i, j))],
    ]
    caption = Caption(
        "A ratio far from 1 marks a word k that tells i from j. GloVe's paper, on six billion words, has "
        "ice against steam at 8.9 for *solid*, 0.085 for *gas* and 1.36 for *water*."
    )
    return Figure(_("Ratio"), table(["k", *corpus.words], rows), caption)


def costs(found: Mapping[str, Sequence[Sequence[float]]]) -> list[Figure]:
    """`found` has each objective's vectors and microseconds, by vocabulary size."""
    x, figures = Axis(_("Vocabulary size"), (toy.SIZES[0], toy.SIZES[-1]), log=True), []
    axes = (
        Axis(_("Vectors for one prediction"), (1, 1e5), log=True),
        Axis(_("Microseconds, measured"), (0.05, 1e4), log=True),
    )
    caption = Caption(
        "With {size:,} words, the full softmax takes **{times:,.0f} times** as long as negative "
        "sampling, which touches six vectors whatever the vocabulary. The tree grows with its logarithm.",
        size=toy.SIZES[-1],
        times=found["softmax"][1][-1] / found["negative"][1][-1],
    )
    for n, y in enumerate(axes):
        curves = {(_(OBJECTIVES[name]), COLOURS[name], SOLID): (toy.SIZES, found[name][n]) for name in found}
        figures.append(Figure.chart(curves_chart(x, y, curves, dots=curves), caption))
    return figures


def _vector(values: Iterable[float]) -> str:
    return "[" + " ".join(f"{value:+z.2f}" for value in values) + "]"
