import pytest
import torch

from ncssb.errors import InputError
from ncssb.modeling.devices import choose_device, inference_autocast, inference_context
from ncssb.modeling.embedding import embed_sequences, load_encoder


def test_cuda_without_gpu_raises_input_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto") == "cpu"
    with pytest.raises(InputError, match="no GPU"):
        choose_device("cuda")


@pytest.mark.skipif(not torch.backends.mkl.is_available(), reason="this torch has no MKL")
@pytest.mark.parametrize(
    ("cpu_name", "has_avx512", "expects_onednn"),
    [("AMD EPYC", True, True), ("AMD EPYC", False, False), ("Intel Xeon", True, False)],
)
def test_inference_context_selects_matrix_library_and_preserves_embeddings(
    tiny_encoder, monkeypatch, cpu_name, has_avx512, expects_onednn
):
    model = load_encoder(tiny_encoder, "cpu")
    capabilities = {"cpu_name": cpu_name, "avx512_f": has_avx512}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    sequences = [tuple(range(5, 5 + length)) for length in (3, 20)]
    with torch.autograd.profiler.profile() as profile, inference_context("cpu"):
        actual = embed_sequences(model, sequences)
    assert any("mkldnn_linear" in event.name for event in profile.function_events) == expects_onednn
    torch.testing.assert_close(actual, embed_sequences(model, sequences))


@pytest.mark.parametrize(
    ("has_bfloat16", "expected_dtype"), [(True, torch.bfloat16), (False, torch.float32)]
)
def test_generation_on_gpu_does_not_overflow(monkeypatch, has_bfloat16, expected_dtype):
    autocast = torch.autocast
    monkeypatch.setattr(torch, "autocast", lambda _, *args, **kw: autocast("cpu", *args, **kw))
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: has_bfloat16)
    activations = torch.full((2, 2), 300.0)  # their product exceeds float16's maximum
    with inference_autocast("cuda"):
        product = activations @ activations
    assert product.isfinite().all() and product.dtype == expected_dtype
