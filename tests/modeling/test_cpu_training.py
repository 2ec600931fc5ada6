import pytest
import torch
from torch.nn import functional

from ncssb.modeling.cpu_training import CpuTrainingMode


def list_operators(profile):
    return " ".join(event.name for event in profile.function_events)


def test_dropout_has_expected_rate_and_scale_without_torch_kernel():
    with torch.autograd.profiler.profile() as profile, CpuTrainingMode():
        output = torch.nn.Dropout(0.2)(torch.ones(100_001))
    assert "aten::dropout" not in list_operators(profile)
    assert output.unique().tolist() == [0, 1.25]
    assert output.mean().item() == pytest.approx(1, abs=0.01)


def test_dropout_mask_depends_on_torch_seed():
    outputs = []
    for seed in (1, 1, 2):
        torch.manual_seed(seed)
        with CpuTrainingMode():
            outputs.append(torch.nn.Dropout(0.5)(torch.ones(100)))
    assert torch.equal(outputs[0], outputs[1]) and not torch.equal(outputs[0], outputs[2])


def test_dropout_is_disabled_in_evaluation_mode():
    with CpuTrainingMode():
        assert torch.nn.Dropout(0.5).eval()(torch.ones(100)).sum() == 100


@pytest.mark.parametrize("mask", [None, torch.arange(5)[None] < 3, torch.arange(5.0)[None]])
def test_attention_matches_torch_without_torch_kernel(mask):
    query, key, value = torch.randn(3, 2, 2, 5, 8)
    expected = functional.scaled_dot_product_attention(query, key, value, attn_mask=mask)
    with torch.autograd.profiler.profile() as profile, CpuTrainingMode():
        actual = functional.scaled_dot_product_attention(query, key, value, attn_mask=mask)
    assert "scaled_dot_product" not in list_operators(profile)
    torch.testing.assert_close(actual, expected)


def test_attention_applies_dropout_to_its_weights():
    # With equal scores and one-hot values, the output is the matrix of attention weights.
    zeros, one_hot = torch.zeros(1, 1, 16, 16), torch.eye(16)[None, None]
    with CpuTrainingMode():
        weights = functional.scaled_dot_product_attention(zeros, zeros, one_hot, dropout_p=0.5)
    assert weights.unique().tolist() == [0, 2 / 16]
