"""Selecting the device, the precision and the matrix library."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.overrides import TorchFunctionMode

from ncssb.errors import InputError
from ncssb.modeling.cpu_training import CpuTrainingMode

# cuDNN's attention is excluded, because it builds a plan for each new shape, and most batches
# have one.
_CUDA_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def choose_device(device: str) -> str:
    """Resolve `auto`, `cpu` or `cuda` to `cpu` or `cuda`. `auto` selects a GPU if there is one.

    Raises:
        InputError: `device` is `cuda`, and no GPU is available.
    """
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("The setting `device` is cuda, but this job has no GPU.")
    return "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"


def get_device_name(device: str) -> str:
    """Return the GPU's product name if `device` is `cuda`, and otherwise `cpu`."""
    return torch.cuda.get_device_name() if device == "cuda" else "cpu"


def get_training_dtype(device: str) -> torch.dtype:
    """Return the autocast dtype: half precision where `device` is faster in it, else float32."""
    if device == "cuda":
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if has_bfloat16 else torch.float16
    capabilities = torch.cpu.get_capabilities()
    # Intel's processors multiply bfloat16 faster than float32 only with AMX.
    required_feature = "amx_bf16" if "Intel" in capabilities["cpu_name"] else "avx512_bf16"
    return torch.bfloat16 if capabilities.get(required_feature) else torch.float32


@contextmanager
def training_context(device: str, allow_float16: bool = True) -> Iterator[None]:
    """Enable mixed precision for a forward pass, and `CpuTrainingMode` if `device` is `cpu`.

    A caller with no `GradScaler` to detect overflow must set `allow_float16` to False.
    """
    dtype = get_training_dtype(device)
    is_mixed = dtype == torch.bfloat16 or (dtype == torch.float16 and allow_float16)
    with (
        torch.autocast(device, dtype, enabled=is_mixed),
        CpuTrainingMode() if device == "cpu" else sdpa_kernel(_CUDA_ATTENTION),
    ):
        yield


def inference_autocast(device: str) -> torch.autocast:
    """Return a context that enables bfloat16 on a GPU that has it.

    A CPU keeps float32, so that the output for a text does not depend on its batch. So does
    any other GPU: in float16, T5 overflows and generates empty text.
    """
    is_mixed = device == "cuda" and get_training_dtype(device) == torch.bfloat16
    return torch.autocast(device, torch.bfloat16 if is_mixed else None, enabled=is_mixed)


@contextmanager
def inference_context(device: str) -> Iterator[None]:
    """Disable gradients, and use oneDNN for linear layers on CPUs where it is faster than MKL."""
    use_onednn = device == "cpu" and _is_onednn_faster()
    with (
        torch.no_grad(),
        _OneDnnLinearMode() if use_onednn else nullcontext(),
        sdpa_kernel(_CUDA_ATTENTION) if device == "cuda" else nullcontext(),
    ):
        yield


def _is_onednn_faster() -> bool:
    """On AMD processors with AVX-512, MKL has half of oneDNN's speed. Elsewhere it is faster."""
    capabilities = torch.cpu.get_capabilities()
    has_both = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()
    return has_both and "AMD" in capabilities["cpu_name"] and bool(capabilities.get("avx512_f"))


class _OneDnnLinearMode(TorchFunctionMode):
    """Converts the inputs of float32 linear layers to oneDNN's layout, which selects its kernel.

    GPT-2's Conv1D layers are excluded: oneDNN would copy their transposed weights on every call.
    """

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: object,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        if func is not functional.linear or len(args) != 3:
            return func(*args, **(kwargs or {}))
        inputs, weight, bias = args
        if inputs.dtype != torch.float32 or torch.is_autocast_enabled("cpu"):
            return func(*args)
        return func(inputs.to_mkldnn(), weight, bias).to_dense()
