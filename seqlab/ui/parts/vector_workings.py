"""How word vectors are learned, on a few sentences where every number can be seen."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import streamlit as st

from engine.embeddings import toy
from engine.embeddings.entries import MODELS
from engine.embeddings.space import normalised
from engine.embeddings.spec import OBJECTIVES
from engine.embeddings.toy import Toy
from engine.embeddings.weighting import glove_weight, keep_chances, noise_chances
from engine.messages import N_
from seqlab.language import _, verbatim
from seqlab.ui.components import chart, picture
from seqlab.ui.figures import chips, notice, table
from seqlab.ui.memory import recall, remember
from seqlab.ui.scene import note
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import lazy_tabs, pick, slider, stops, switch, text_box
from seqlab.views.charts import base
from seqlab.views.charts.base import SOLID
from seqlab.views.charts.curves import Axis, curves_chart
from seqlab.views.charts.heatmaps import matrix
from seqlab.views.charts.vectors import huffman_diagram
from seqlab.views.text import rounded

COLOURS = {"negative": base.BLUE, "hierarchical": base.GREEN, "softmax": base.ORANGE}
CAP = 3


def workings() -> None:
    with st.sidebar:
        text = text_box(_("A tiny corpus"), "vectors.toy", toy.SENTENCES, height=170)
    views = {
        ("one-update", N_("One update")): one_update,
        ("one-hot-and-dense", N_("One-hot and dense")): one_hot,
        ("subsampling-and-noise", N_("Subsampling and noise")): sampling,
        ("huffman-tree", N_("The Huffman tree")): huffman,
        ("glove", N_("GloVe")): glove,
    }
    lazy_tabs(
        "vectors.workings",
        {title: partial(view, text, Toy.of(text)) for title, view in views.items()}
        | {("costs", N_("Costs")): costs},
    )


def one_update(text: str, corpus: Toy) -> None:
    count = len(corpus.ids)
    with st.container(horizontal=True, gap="large"):
        model = switch(
            _("Model"), "vectors.toy.model", {name: MODELS[name].label for name in ("skipgram", "cbow")}
        )
        place = slider(_("Centre word"), f"vectors.toy.place.{count}", 1, count, min(3, count)) - 1
    found = computed(_("Taking one step…"), toy.one_update, text, place, MODELS[model].predicts_centre)
    tones = ["alarm" if n == place else "good" if n in found.context else "faint" for n in range(count)]
    chips((corpus.words[word] for word in corpus.ids), tones=tones)
    inputs = " ".join(verbatim(corpus.words[word]) for word in found.inputs)
    st.markdown(
        _(
            "The input is {words}. **h** is its vector, or the mean for several words: `{before}`. The step "
            "moves it to `{after}`.",
            words=inputs,
            before=_vector(found.h[0]),
            after=_vector(found.h[1]),
        )
    )
    columns = (
        found.rows,
        found.labels,
        found.u[0],
        found.predictions(after=False),
        found.errors,
        found.u[1],
        found.predictions(after=True),
    )
    table(
        [_("Word"), _("Label"), "u", "σ(uᵀh)", _("Error e"), _("u after"), _("σ after")],
        [
            [
                corpus.words[row],
                _("1, true") if label else _("0, noise"),
                _vector(old),
                f"{p:.2f}",
                f"{e:+.2f}",
                _vector(new),
                f"{q:.2f}",
            ]
            for row, label, old, p, e, new, q in zip(*columns, strict=True)
        ],
    )
    notice(
        _(
            "Each true word is set against one noise word. With e = label − σ, each u moves by η·e·h, and h "
            "by η·Σ e·u. With η = {rate}, the loss goes from **{before:.2f}** to **{after:.2f}**, though a "
            "single row may get worse.",
            rate=toy.RATE,
            before=found.loss(after=False),
            after=found.loss(after=True),
        )
    )


def one_hot(text: str, corpus: Toy) -> None:
    dense, words = computed(_("Training on the sentences…"), toy.dense_vectors, text), corpus.words
    cosines = normalised(dense) @ normalised(dense).T
    pictures = {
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
    for n, (column, (title, svg)) in enumerate(zip(st.columns([8, 6, 10]), pictures.items(), strict=True)):
        with column, st.card(title):
            picture(f"dense-{n}", title, svg)
    one, other = divmod(int((cosines - 2 * np.eye(len(words))).argmax()), len(words))
    notice(
        _(
            "Any two one-hot vectors have a cosine of 0. Skip-gram, on these sentences, has made {one} and "
            "{other} the most alike, at **{cosine:.2f}**.",
            one=verbatim(words[one]),
            other=verbatim(words[other]),
            cosine=cosines[one, other],
        )
    )


def sampling(text: str, corpus: Toy) -> None:
    with st.container(horizontal=True, gap="large"):
        t = stops(_("Subsampling t"), "vectors.toy.t", (0.001, 0.003, 0.01, 0.03, 0.1), 0.03)
        power = slider(_("Power of the counts"), "vectors.toy.power", 0.0, 1.0, 0.75, step=0.05)
    share = noise_chances(corpus.counts, 1)
    keep = keep_chances(corpus.counts, t)
    noise = noise_chances(corpus.counts, power)
    rows = [_("Frequency"), _("Kept"), _("Noise")]
    picture(
        "sampling",
        _("Subsampling and noise"),
        matrix(
            np.stack([share, keep, noise]),
            rows,
            corpus.words,
            size=(960, 180),
            full=[share[0], 1, share[0]],
            digits=2,
        ),
    )
    st.caption(_("One pass, with the skipped words faint"))
    chips(
        (corpus.words[word] for word in corpus.ids),
        tones=[
            "plain" if draw < chance else "faint"
            for draw, chance in zip(
                np.random.default_rng(0).random(len(corpus.ids)), keep[corpus.ids], strict=True
            )
        ],
    )
    notice(
        _(
            "A word of frequency f is kept with the chance √(t/f) + t/f, so {word} stays **{keep:.0%}** of "
            "the time. It is {share:.0%} of the text and **{noise:.0%}** of the noise. On a real text, t is "
            "about 0.0001.",
            word=verbatim(corpus.words[0]),
            keep=keep[0],
            share=share[0],
            noise=noise[0],
        )
    )


def huffman(text: str, corpus: Toy) -> None:
    tree, words = corpus.tree, corpus.words
    chosen = {str(word): word for word in range(len(words))}.get(recall("vectors.toy.leaf"), len(words) - 1)
    picture(
        "huffman",
        _("The Huffman tree"),
        huffman_diagram(tree, words, corpus.counts.tolist(), chosen),
        partial(remember, "vectors.toy.leaf"),
    )
    note(decisions=corpus.mean_path, words=len(words))
    turns = tree.path(chosen)[1:]
    st.latex(
        "P(w \\mid h) = "
        + "\\,".join(
            rf"\sigma({'' if tree.is_left[node] else '-'}u_{{n_{{{n}}}}}^\top h)"
            for n, node in enumerate(turns, 1)
        )
    )
    notice(
        _(
            "Click a word. {word} takes **{turns}** decisions, with + for left and − for right. Common words "
            "sit high, so a token takes **{mean:.1f}** on average, where the softmax scores all {count} "
            "words. The two turns at a node sum to 1, and so do all the words.",
            word=verbatim(words[chosen]),
            turns=len(turns),
            mean=corpus.mean_path,
            count=len(words),
        )
    )


def glove(text: str, corpus: Toy) -> None:
    found = computed(_("Counting the text…"), toy.cooccurrence, text)
    words = corpus.words
    left, right = st.columns(2)
    with left, st.card(_("Co-occurrence counts x")):
        picture(
            "counts",
            _("Co-occurrence counts x"),
            matrix(found.x, words, words, size=(470, 320), full=float(found.x.max()), digits=1),
        )
        notice(
            _(
                "A neighbour adds 1, and a word two places away ½. GloVe fits ln x for the **{count}** "
                "cells that are not 0.",
                count=np.count_nonzero(found.x),
            )
        )
    with right, st.card(_("The weight h(x)")):
        x = np.linspace(0, 1.2 * max(float(found.x.max()), CAP), 80, dtype=np.float32)
        seen = np.unique(found.x[found.x > 0])
        line = {("h(x)", base.BLUE, SOLID): (x, glove_weight(x, CAP))}
        dots = {(_("These counts"), base.ORANGE, SOLID): (seen, glove_weight(seen, CAP))}
        chart(
            curves_chart(Axis(_("Count"), (0, float(x[-1]))), Axis(_("Weight"), (0, 1.05)), line, dots=dots),
            height=300,
        )
        notice(
            _(
                "Rare pairs are noisy and count for less. From the cap on, here {cap}, all count the same.",
                cap=CAP,
            )
        )
    with st.container(horizontal=True):
        i, j = (
            words.index(
                pick(
                    title,
                    f"vectors.toy.{word}",
                    {one: one for one in words},
                    word if word in words else words[n],
                )
            )
            for n, (title, word) in enumerate(((_("Word i"), "ice"), (_("Word j"), "steam")))
        )
    p, ratios = found.probabilities, found.ratios(i, j)
    table(
        ["k", *words],
        [
            ["P(k | i)", *map("{:.2f}".format, p[i])],
            ["P(k | j)", *map("{:.2f}".format, p[j])],
            [_("Ratio"), *map(rounded, ratios)],
        ],
    )
    notice(
        _(
            "A ratio far from 1 marks a word k that tells i from j. GloVe's paper, on six billion words, has "
            "ice against steam at 8.9 for *solid*, 0.085 for *gas* and 1.36 for *water*."
        )
    )


def costs() -> None:
    found = computed(_("Timing the three objectives…"), toy.costs)
    x = Axis(_("Vocabulary size"), (toy.SIZES[0], toy.SIZES[-1]), log=True)
    axes = (
        Axis(_("Vectors for one prediction"), (1, 1e5), log=True),
        Axis(_("Microseconds, measured"), (0.05, 1e4), log=True),
    )
    for n, (column, y) in enumerate(zip(st.columns(2), axes, strict=True)):
        curves = {
            (_(OBJECTIVES[name]), COLOURS[name], SOLID): (toy.SIZES, measures[n])
            for name, measures in found.items()
        }
        with column:
            chart(curves_chart(x, y, curves, dots=curves), height=380)
    notice(
        _(
            "With {size:,} words, the full softmax takes **{times:,.0f} times** as long as negative "
            "sampling, which touches six vectors whatever the vocabulary. The tree grows with its logarithm.",
            size=toy.SIZES[-1],
            times=found["softmax"][1][-1] / found["negative"][1][-1],
        )
    )


def _vector(values: Iterable[float]) -> str:
    return "[" + " ".join(f"{value:+z.2f}" for value in values) + "]"
