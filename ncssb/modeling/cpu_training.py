"""Faster dropout and attention for training on a CPU."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode

_UINT16_VALUE_COUNT = 2**16


class CpuTrainingMode(TorchFunctionMode):
    """Substitutes `apply_dropout` and `compute_attention` for torch's own functions.

    On a CPU, torch's dropout takes a fifth of a training step. Its attention falls back to float32
    with dropout, and without dropout its fused kernel takes over half of a step on short texts in
    bfloat16.
    """

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: object,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        if func is functional.dropout and kwargs["training"]:
            return apply_dropout(args[0], kwargs["p"])
        is_attention = func is functional.scaled_dot_product_attention and len(args) == 3
        if is_attention and not kwargs.get("is_causal") and not kwargs.get("enable_gqa"):
            query, key, value = args
            mask, scale = kwargs.get("attn_mask"), kwargs.get("scale")
            return compute_attention(query, key, value, mask, kwargs.get("dropout_p", 0.0), scale)
        return func(*args, **kwargs)


def apply_dropout(values: torch.Tensor, rate: float) -> torch.Tensor:
    """Zero each element with probability `rate`, and scale the rest by 1 / (1 - `rate`).

    The mask uses 16 random bits per element, from a NumPy generator that torch's generator seeds.
    """
    if not rate:
        return values
    generator = np.random.SFC64(int(torch.randint(2**62, ())))
    samples = generator.random_raw(values.numel() // 4 + 1).view(np.uint16)[: values.numel()]
    keep_mask = torch.from_numpy(samples >= round(rate * _UINT16_VALUE_COUNT)).view(values.shape)
    return values * keep_mask.view(torch.uint8).to(values.dtype) * (1 / (1 - rate))


def compute_attention(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    mask: torch.Tensor | None,
    dropout_rate: float,
    scale: float | None,
) -> torch.Tensor:
    """Compute non-causal `scaled_dot_product_attention`, with only the softmax in float32."""
    scores = (query @ key.transpose(-1, -2)).float() * (scale or query.shape[-1] ** -0.5)
    if mask is not None:
        scores = scores + (torch.where(mask, 0.0, -torch.inf) if mask.dtype == torch.bool else mask)
    return apply_dropout(scores.softmax(dim=-1).to(value.dtype), dropout_rate) @ value
