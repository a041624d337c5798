"""How word vectors are learned, on a few sentences where every number can be seen."""

from functools import partial

import streamlit as st

from engine.embeddings import toy
from engine.embeddings.entries import MODELS
from engine.embeddings.toy import Toy
from engine.messages import N_
from seqlab.language import _
from seqlab.ui.components import show, show_cards, show_row
from seqlab.ui.figures import small
from seqlab.ui.memory import recall, remember
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import lazy_tabs, pick, slider, stops, switch, text_box
from seqlab.views import vector_workings as views


def workings() -> None:
    with st.sidebar:
        text = text_box(_("A tiny corpus"), "vectors.toy", toy.SENTENCES, height=170)
    tabs = {
        ("one-update", N_("One update")): one_update,
        ("one-hot-and-dense", N_("One-hot and dense")): one_hot,
        ("subsampling-and-noise", N_("Subsampling and noise")): sampling,
        ("huffman-tree", N_("The Huffman tree")): huffman,
        ("glove", N_("GloVe")): glove,
    }
    lazy_tabs(
        "vectors.workings",
        {title: partial(view, text, Toy.of(text)) for title, view in tabs.items()}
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
    show(views.window(corpus, place, found))
    show(views.one_update(corpus, found))


def one_hot(text: str, corpus: Toy) -> None:
    dense = computed(_("Training on the sentences…"), toy.dense_vectors, text)
    show_cards(views.one_hot_and_dense(corpus, dense), key="dense", widths=[8, 6, 10])


def sampling(text: str, corpus: Toy) -> None:
    with st.container(horizontal=True, gap="large"):
        t = stops(_("Subsampling t"), "vectors.toy.t", (0.001, 0.003, 0.01, 0.03, 0.1), 0.03)
        power = slider(_("Power of the counts"), "vectors.toy.power", 0.0, 1.0, 0.75, step=0.05)
    show(figure := views.subsampling_and_noise(corpus, t, power), key="sampling", with_caption=False)
    skipping = views.one_pass(corpus, t)
    st.caption(skipping.title)
    show(skipping)
    small(figure.caption)


def huffman(text: str, corpus: Toy) -> None:
    count = len(corpus.words)
    chosen = {str(word): word for word in range(count)}.get(recall("vectors.toy.leaf"), count - 1)
    figure = views.huffman_tree(corpus, chosen)
    show(figure, key="huffman", with_caption=False, on_pick=partial(remember, "vectors.toy.leaf"))
    st.latex(views.path_formula(corpus, chosen))
    small(figure.caption)


def glove(text: str, corpus: Toy) -> None:
    found = computed(_("Counting the text…"), toy.cooccurrence, text)
    words = corpus.words
    left, right = st.columns(2)
    with left, st.card(_("Co-occurrence counts x")):
        show(views.cooccurrence(corpus, found), key="counts")
    with right, st.card(_("The weight h(x)")):
        show(views.weighting(found), height=300)
    labels = {word: word for word in words}
    with st.container(horizontal=True):
        i = pick(_("Word i"), "vectors.toy.ice", labels, "ice" if "ice" in words else words[0])
        j = pick(_("Word j"), "vectors.toy.steam", labels, "steam" if "steam" in words else words[1])
    show(views.ratios(corpus, found, words.index(i), words.index(j)))


def costs() -> None:
    show_row(views.costs(computed(_("Timing the three objectives…"), toy.costs)), height=380)
