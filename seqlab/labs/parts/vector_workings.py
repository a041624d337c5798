"""How word vectors are learned, on a few sentences where every number can be seen."""

from engine.embeddings import toy
from engine.embeddings.entries import MODELS
from engine.embeddings.toy import Toy
from engine.messages import N_
from seqlab.labs.elements import (
    Card,
    Columns,
    Parts,
    Row,
    Shown,
    Sidebar,
    latex,
    note,
    on_cards,
    side_by_side,
    small,
)
from seqlab.labs.inputs import Kept, Pick, Slider, Stops, Switch, Tabs, TextBox
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import vector_workings as views


def workings(visit: Visit) -> Parts:
    box = TextBox(_("A tiny corpus"), "vectors.toy", toy.SENTENCES, height=170)
    yield Sidebar(box)
    corpus = Toy.of(text := visit[box])
    yield Tabs(
        "vectors.workings",
        {
            ("one-update", N_("One update")): one_update(visit, text, corpus),
            ("one-hot-and-dense", N_("One-hot and dense")): one_hot(visit, text, corpus),
            ("subsampling-and-noise", N_("Subsampling and noise")): sampling(visit, corpus),
            ("huffman-tree", N_("The Huffman tree")): huffman(visit, corpus),
            ("glove", N_("GloVe")): glove(visit, text, corpus),
            ("costs", N_("Costs")): costs(visit),
        },
    )


def one_update(visit: Visit, text: str, corpus: Toy) -> Parts:
    count = len(corpus.ids)
    model = Switch(
        _("Model"), "vectors.toy.model", {name: MODELS[name].label for name in ("skipgram", "cbow")}
    )
    centre = Slider(_("Centre word"), f"vectors.toy.place.{count}", 1, count, min(3, count))
    yield Row(model, centre, gap="large")
    place, entry = visit[centre] - 1, MODELS[visit[model]]
    found = visit.run_job(_("Taking one step…"), toy.one_update, text, place, entry.predicts_centre)
    yield views.window(corpus, place, found)
    yield views.one_update(corpus, found)


def one_hot(visit: Visit, text: str, corpus: Toy) -> Parts:
    dense = visit.run_job(_("Training on the sentences…"), toy.dense_vectors, text)
    yield on_cards(views.one_hot_and_dense(corpus, dense), key="dense", widths=[8, 6, 10])


def sampling(visit: Visit, corpus: Toy) -> Parts:
    t = Stops(_("Subsampling t"), "vectors.toy.t", (0.001, 0.003, 0.01, 0.03, 0.1), 0.03)
    power = Slider(_("Power of the counts"), "vectors.toy.power", 0.0, 1.0, 0.75, step=0.05)
    yield Row(t, power, gap="large")
    figure = views.subsampling_and_noise(corpus, visit[t], visit[power])
    skipping = views.one_pass(corpus, visit[t])
    yield Shown(figure, key="sampling", with_caption=False)
    yield note(skipping.title), skipping, small(figure.caption)


def huffman(visit: Visit, corpus: Toy) -> Parts:
    count, leaf = len(corpus.words), Kept("vectors.toy.leaf", "")
    chosen = {str(word): word for word in range(count)}.get(visit[leaf], count - 1)
    figure = views.huffman_tree(corpus, chosen)
    yield leaf, Shown(figure, key="huffman", with_caption=False, on_pick=lambda part: {leaf.key: part})
    yield latex(views.path_formula(corpus, chosen)), small(figure.caption)


def glove(visit: Visit, text: str, corpus: Toy) -> Parts:
    found, words = visit.run_job(_("Counting the text…"), toy.cooccurrence, text), corpus.words
    yield Columns(
        Card(_("Co-occurrence counts x"), Shown(views.cooccurrence(corpus, found), key="counts")),
        Card(_("The weight h(x)"), Shown(views.weighting(found), height=300)),
    )
    labels = {word: word for word in words}
    i = Pick(_("Word i"), "vectors.toy.ice", labels, "ice" if "ice" in words else words[0])
    j = Pick(_("Word j"), "vectors.toy.steam", labels, "steam" if "steam" in words else words[1])
    yield Row(i, j)
    yield views.ratios(corpus, found, words.index(visit[i]), words.index(visit[j]))


def costs(visit: Visit) -> Parts:
    yield side_by_side(views.costs(visit.run_job(_("Timing the three objectives…"), toy.costs)), height=380)
