"""The plain versions that *Show the code* offers are the models that train."""

import numpy as np
import pytest
import torch

from engine.embeddings import kernels, tables
from engine.embeddings.spec import OBJECTIVES
from engine.embeddings.weighting import glove_weight
from engine.nn.cells import CELLS
from engine.plain import recurrent, word_vectors
from tests.embeddings.test_kernels import CONTEXT, COUNTS, NOISE, RATE, SIZE, SUBWORDS, TEXT, TREE, D, random


@pytest.mark.parametrize("name", CELLS)
def test_a_plain_recurrent_layer_equals_torchs_fused_one(name):
    torch.manual_seed(0)
    fused, plain = CELLS[name].layer()(3, 5, batch_first=True), getattr(recurrent, name.upper())(3, 5)
    plain.w_x.weight, plain.w_x.bias = fused.weight_ih_l0, fused.bias_ih_l0
    plain.w_h.weight, plain.w_h.bias = fused.weight_hh_l0, fused.bias_hh_l0
    x = torch.randn(2, 7, 3)
    outputs = plain(x), fused(x)[0]
    torch.testing.assert_close(*outputs)
    torch.testing.assert_close(
        *(torch.autograd.grad(h.square().sum(), [*fused.parameters()]) for h in outputs)
    )


def objective_on(u, name):
    sets = iter(NOISE[: 2 * kernels.NOISE_SETS].reshape(-1, 2).tolist() * 2)

    def along_path(h, word):
        path = TREE.path(word)
        turns = torch.tensor([2.0 * TREE.is_left[below] - 1 for below in path[1:]])
        return word_vectors.hierarchical_softmax(h, u, [node - len(COUNTS) for node in path[:-1]], turns)

    return {
        "negative": lambda h, word: word_vectors.negative_sampling(h, u, word, next(sets)),
        "hierarchical": along_path,
        "softmax": lambda h, word: word_vectors.full_softmax(h, u, word),
    }[name]


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(
    ("loss", "centre", "averaged"),
    [(word_vectors.skip_gram, 2, 1), (word_vectors.cbow, 2, 8), (word_vectors.fast_text, [2, 8, 7, 8], 4)],
)
def test_the_word2vec_kernel_descends_the_plain_loss(loss, centre, averaged, objective):
    v, u = random(9, D), random(7, D)
    plain_v, plain_u = (torch.tensor(table, requires_grad=True) for table in (v, u))
    loss(plain_v, centre, CONTEXT, objective_on(plain_u, objective)).backward()

    parts = SUBWORDS if loss is word_vectors.fast_text else tables.whole_words(7)
    method = kernels.method_for(loss is word_vectors.cbow, objective, 2, RATE)
    reach = np.array([0] * 5 + [4] + [0] * 5, np.uint32)
    lexicon = kernels.Lexicon(*parts, TREE.parents, TREE.is_left)
    kernels.word2vec(v, u, TEXT, reach, NOISE, lexicon, kernels.room_for(7), method, SIZE)
    np.testing.assert_allclose((plain_u.detach().numpy() - u) / RATE, plain_u.grad, atol=1e-2)
    np.testing.assert_allclose((plain_v.detach().numpy() - v) / (RATE * averaged), plain_v.grad, atol=1e-2)


def test_the_glove_kernel_descends_the_plain_loss():
    arrays = [random(3, D), random(4, D), random(3), random(4)]
    tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    i, j, x = np.array([0, 2], np.uint32), np.array([3, 1], np.uint32), np.array([5, 200], np.float32)
    word_vectors.glove(*tensors, *(torch.tensor(part.tolist()) for part in (i, j, x)), 100).backward()
    kernels.glove(*arrays, i, j, np.log(x), glove_weight(x, 100), RATE, SIZE)
    for array, tensor in zip(arrays, tensors, strict=True):
        np.testing.assert_allclose((tensor.detach().numpy() - array) / RATE, tensor.grad, atol=1e-4)
