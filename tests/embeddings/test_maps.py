import numpy as np
import pytest
import torch
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

import engine
from engine.embeddings import tsne
from engine.embeddings.maps import Packed, draw_map, on_axes, preserved, squared_distances
from engine.embeddings.space import Space, Words, normalised
from engine.embeddings.vectors import space_of
from tests.seeds import extra


def blobs(count, noise=0.6, seed=0):
    centres = np.random.default_rng(0).normal(size=(8, 20))
    return normalised(
        (
            centres[np.arange(count) * 8 // count]
            + noise * np.random.default_rng(seed).normal(size=(count, 20))
        ).astype(np.float32)
    )


def test_pca_equals_scikit_learns():
    x = blobs(80)
    found, theirs = draw_map("pca", Packed.of(x), 3, None), PCA(3).fit(x)
    np.testing.assert_allclose(np.abs(found.points), np.abs(theirs.transform(x)), atol=1e-4)
    assert found.variance == pytest.approx(theirs.explained_variance_ratio_.sum(), rel=1e-4)
    np.testing.assert_allclose(found.place(x[5], x), found.points[5], atol=1e-5)
    assert len({(cluster, row // 10) for row, cluster in enumerate(found.clusters)}) == 8


def test_the_tsne_gradient_is_autograds():
    first, second, p = tsne.affinities(squared_distances(blobs(40)))
    rows = 80 * p.reshape(40, -1)
    assert np.exp(-(rows * np.log(rows + 1e-30)).sum(1)) == pytest.approx(13, rel=0.01)

    y = torch.randn(40, 3, generator=torch.Generator().manual_seed(0), requires_grad=True)
    w = (1 - torch.eye(40)) / (1 + (y[:, None] - y).square().sum(-1))
    (-2 * torch.from_numpy(p) @ (w / w.sum())[first.astype(int), second.astype(int)].log()).backward()
    np.testing.assert_allclose(
        tsne.gradient(y.detach().numpy().T.copy(), first, second, p, 1.0).T, y.grad, atol=1e-5
    )


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The default run's unit vectors, in the order in which the map takes them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEQLAB_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        run = engine.train("word-vectors")
        space = space_of(run, -1, run.spec.dataset(run.source))
    return space.unit[space.words.notable]


def flatness(points):
    widths = np.linalg.svd(points - points.mean(0), compute_uv=False)
    return widths[-1] / widths[0]


@pytest.mark.parametrize("count", [20, 50, 100, 200, 500, *extra(1000, 2000)])
def test_tsne_spans_the_plane_and_keeps_neighbours_as_scikit_learns_does(trained, count):
    x = trained[:count]
    found, theirs = (
        draw_map("tsne", Packed.of(x), 2, None),
        TSNE(perplexity=min(30, (count - 1) / 3), random_state=0),
    )
    assert flatness(found.points) > 0.3
    assert found.kept > preserved(x, theirs.fit_transform(x)) - max(0.03, 1.5 / count)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("count", [20, 50, 200, 500])
def test_tsne_never_loses_an_axis_and_regains_one_that_was_lost(trained, count, dimensions):
    for start in range(0, 1000, 100):
        assert (
            flatness(draw_map("tsne", Packed.of(trained[start : start + count]), dimensions, None).points)
            > 0.2
        )
    line = np.outer(np.arange(count), np.ones(dimensions))
    assert flatness(draw_map("tsne", Packed.of(trained[:count]), dimensions, Packed.of(line)).points) > 0.2


@pytest.mark.parametrize("method", ["pca", "tsne"])
@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("x", [blobs(8), blobs(4)[:, :2], np.ones((5, 3))], ids=["eight", "flat", "equal"])
def test_a_few_words_work(method, dimensions, x):
    found = draw_map(method, Packed.of(x), dimensions, None)
    points = np.array([*found.points, found.place(x[0], x), found.place(0 * x[0], x)])
    assert points.shape == (len(x) + 2, dimensions)
    assert np.isfinite(points).all()


@pytest.mark.parametrize("method", ["pca", "tsne"])
def test_the_next_frame_stays_in_place_though_the_space_has_turned(method):
    x, turn = blobs(160), np.linalg.qr(np.random.default_rng(1).normal(size=(20, 20)))[0]
    before = draw_map(method, Packed.of(x), 2, None).points[:, ::-1]
    after = draw_map(
        method, Packed.of(normalised(x + 0.05 * blobs(160, seed=1)) @ turn), 2, Packed.of(before)
    ).points
    assert np.abs(after / after.std() - before / before.std()).mean() < 0.15


def test_word_axes_and_the_plane_of_an_analogy():
    space = Space(
        Words(["man", "woman", "king", "queen", "hat"]),
        np.float32([[1, 0, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1], [-1, -1, 0]]),
    )
    points = on_axes(space, [0, 1, 2, 3], ("man", "woman", "man", "king")).points
    assert np.sign(points[:, 0]).tolist() == [-1, 1, -1, 1]
    found = space.analogy("man", "woman", "king")
    assert [word for word, _ in found.answers] == ["queen", "hat"]
    np.testing.assert_allclose(found.plane[3], found.plane[1] + found.plane[2], atol=1e-6)


def test_a_word_that_the_tokeniser_cuts_is_found_by_its_parts():
    space = Space(Words(["阿", "q", "赵", "猫"]), np.float32([[1, 0, 0], [0, 1, 0], [1, 1, 1], [0, 0, 1]]))
    assert space.neighbours("阿Q") == [("赵", pytest.approx((2 / 3) ** 0.5)), ("猫", 0)]
    assert [space.knows(word) for word in ("Ｑ", "猫。", "阿Z")] == [True, True, False]
