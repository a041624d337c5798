import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from engine.messages import InputError
from engine.nn.attention import (
    MultiHeadAttention,
    additive_scores,
    causal_mask,
    dot_scores,
    length_mask,
    masked_softmax,
)
from engine.nn.transformer import Stack, TransformerConfig, positional_encoding


def copy_attention(ours, theirs):
    theirs.in_proj_weight.data = torch.cat([ours.w_q.weight, ours.w_k.weight, ours.w_v.weight]).data
    theirs.out_proj.weight.data = ours.w_o.weight.data


def test_the_books_masks():
    kept = torch.tensor([[1, 2, 3], [4, 5, 6]]) * length_mask(torch.tensor([1, 2]), 3)[:, 0]
    assert kept.tolist() == [[1, 0, 0], [4, 5, 0]]
    weights = masked_softmax(torch.zeros(2, 2, 4), mask=length_mask(torch.tensor([2, 3]), 4))
    torch.testing.assert_close(
        weights, torch.tensor([[[1 / 2, 1 / 2, 0, 0]] * 2, [[1 / 3, 1 / 3, 1 / 3, 0]] * 2])
    )


@given(st.lists(st.integers(0, 5), min_size=6, max_size=6))
def test_each_query_spreads_all_its_weight_over_its_own_valid_keys(lengths):
    lengths = torch.tensor(lengths).view(2, 3)
    weights = masked_softmax(torch.randn(2, 3, 5), mask=length_mask(lengths, 5))
    assert torch.equal((weights > 0).sum(-1), lengths)
    torch.testing.assert_close(weights.sum(-1), (lengths > 0).float())


@pytest.mark.parametrize("score", [dot_scores, lambda q, k: additive_scores(q, k, torch.randn(2))])
def test_equal_keys_give_the_mean_of_the_valid_values(score):
    values = torch.arange(40.0).view(10, 4)
    weights = masked_softmax(
        score(torch.randn(2, 1, 2), torch.ones(2, 10, 2)), mask=length_mask(torch.tensor([2, 6]), 10)
    )
    torch.testing.assert_close((weights @ values)[:, 0], torch.tensor([[2.0, 3, 4, 5], [10, 11, 12, 13]]))


def test_even_weights_pool_to_the_mean():
    weights = masked_softmax(torch.zeros(2, 1, 10), mask=None)
    assert (weights @ torch.arange(20.0).view(2, 10, 1)).flatten().tolist() == pytest.approx([4.5, 14.5])


def test_the_additive_score_is_its_formula():
    q, k, w = torch.randn(2, 3, 4), torch.randn(2, 5, 4), torch.randn(4)
    assert additive_scores(q, k, w)[1, 2, 3] == pytest.approx(
        float(w @ torch.tanh(q[1, 2] + k[1, 3])), abs=1e-6
    )


def test_a_valid_length_of_zero_keeps_outputs_and_gradients_finite():
    layer, x = MultiHeadAttention(6, 2), torch.randn(2, 4, 6, requires_grad=True)
    output, _ = layer(x, *layer.project(x), mask=length_mask(torch.tensor([3, 0]), 4))
    output.square().sum().backward()
    assert not output[1].any()
    assert all(tensor.isfinite().all() for tensor in [output, x.grad, *(w.grad for w in layer.parameters())])


def test_multi_head_attention_equals_torchs():
    ours, theirs = MultiHeadAttention(12, 4), nn.MultiheadAttention(12, 4, bias=False, batch_first=True)
    copy_attention(ours, theirs)
    x, y, mask = torch.randn(2, 5, 12), torch.randn(2, 7, 12), length_mask(torch.tensor([7, 3]), 7)
    output, attention = ours(x, *ours.project(y), mask=mask)
    expected = theirs(x, y, y, key_padding_mask=~mask[:, 0], average_attn_weights=False)
    torch.testing.assert_close((output, attention.weights), expected)


def test_a_decoder_block_equals_torchs():
    stack = Stack(TransformerConfig(12, 3, 1, inner=2, causal=True, cross=True))
    ours, theirs = stack.blocks[0], nn.TransformerDecoderLayer(12, 3, 24, dropout=0, batch_first=True)
    copy_attention(ours.self_attention, theirs.self_attn)
    copy_attention(ours.cross_attention, theirs.multihead_attn)
    theirs.linear1, theirs.linear2 = ours.feed_forward[0], ours.feed_forward[2]
    x, encoded, mask = torch.randn(2, 5, 12), torch.randn(2, 7, 12), length_mask(torch.tensor([7, 4]), 7)
    inputs = x * math.sqrt(12) + positional_encoding(5, 12)
    expected = theirs(inputs, encoded, ~causal_mask(5, 5), memory_key_padding_mask=~mask[:, 0])
    torch.testing.assert_close(
        stack(stack.add_positions(x), stack.init_cache(encoded, mask)).hidden_states[-1], expected
    )


def test_ablating_a_head_removes_exactly_its_share():
    layer, x = MultiHeadAttention(6, 2), torch.randn(1, 4, 6)
    k, v = layer.project(x)
    expected, _ = layer(x, k, v * torch.tensor([1, 0])[:, None, None], mask=None)
    layer.ablate_head(1)
    torch.testing.assert_close(layer(x, k, v, mask=None)[0], expected)


def test_positional_encoding():
    assert positional_encoding(2, 4)[1].tolist() == pytest.approx(
        [0.841471, 0.540302, 0.01, 0.99995], abs=1e-6
    )


def test_an_odd_width_works_and_one_that_the_heads_cannot_share_is_explained():
    stack = Stack(TransformerConfig(5, 1, 1))
    assert stack(stack.add_positions(torch.randn(2, 3, 5))).hidden_states[-1].shape == (2, 3, 5)
    with pytest.raises(InputError, match="4 heads cannot share a width of 10 evenly"):
        MultiHeadAttention(10, 4)
