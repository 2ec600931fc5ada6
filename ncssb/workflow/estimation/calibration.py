"""Timing one transformer layer on this CPU, in the precision and modes that jobs use."""

import time
from collections.abc import Callable
from functools import cache, partial
from statistics import fmean
from typing import Literal

lazy import torch
lazy from torch.nn import functional

lazy from ncssb.modeling.devices import get_training_dtype, inference_context, training_context

# `half_inference` is a forward pass in the training precision, and `inference` one in float32.
type Operation = Literal["training", "inference", "half_inference", "optimizer"]

_SEQUENCE_TOKENS = 32
_SEQUENCE_COUNT = 16
_HEAD_COUNT = 8
_DROPOUT_RATE = 0.1
_WARMUP_CALL_COUNT = 2
_MIN_CALL_COUNT = 3
# Training dominates a run, and the speed of a shared core varies from one second to the next.
_TRAINING_SECONDS, _OTHER_SECONDS = 1.5, 0.4


@cache
def measure_cpu_seconds(operation: Operation, width: int) -> float:
    """Time `operation` on one thread, in two seconds or less on most CPUs.

    Args:
        operation: What to time. `training` is a forward and a backward pass.
        width: The layer's hidden size, a multiple of 8.

    Returns:
        The CPU seconds for each token and weight, or for each weight in an `optimizer` step.
    """
    shapes = [(width, width)] * 4 + [(width, 4 * width), (4 * width, width)]
    dtype = get_training_dtype("cpu") if operation == "half_inference" else torch.float32
    layer = torch.nn.ModuleList(torch.nn.Linear(*shape, dtype=dtype) for shape in shapes)
    inputs = torch.randn(_SEQUENCE_COUNT, _SEQUENCE_TOKENS, width, dtype=dtype, requires_grad=True)

    def train() -> None:
        layer.zero_grad()
        with training_context("cpu"):
            loss = _run_layer(layer, inputs, is_training=True).square().mean()
        loss.backward()

    def infer() -> None:
        with inference_context("cpu"):
            _run_layer(layer, inputs, is_training=False)

    weight_count = 12 * width**2
    if operation == "optimizer":
        return _time_call(partial(_update_weights, *torch.ones(4, weight_count))) / weight_count
    seconds = _time_call(train, _TRAINING_SECONDS) if operation == "training" else _time_call(infer)
    return seconds / (weight_count * _SEQUENCE_COUNT * _SEQUENCE_TOKENS)


def _update_weights(
    weights: torch.Tensor, gradients: torch.Tensor, mean: torch.Tensor, variance: torch.Tensor
) -> None:
    """Access memory as Adam does. Importing torch.optim takes longer than the calibration."""
    mean.lerp_(gradients, 0.1)
    variance.addcmul_(gradients, gradients)
    weights.addcdiv_(mean, variance)


def _run_layer(layer: torch.nn.ModuleList, states: torch.Tensor, is_training: bool) -> torch.Tensor:
    def add_and_normalize(residual: torch.Tensor, update: torch.Tensor) -> torch.Tensor:
        total = residual + functional.dropout(update, _DROPOUT_RATE, is_training)
        return functional.layer_norm(total, total.shape[-1:])

    *projections, output, expand, contract = layer
    query, key, value = (
        linear(states).unflatten(-1, (_HEAD_COUNT, -1)).transpose(1, 2) for linear in projections
    )
    attended = functional.scaled_dot_product_attention(
        query, key, value, dropout_p=_DROPOUT_RATE * is_training
    )
    states = add_and_normalize(states, output(attended.transpose(1, 2).flatten(2)))
    return add_and_normalize(states, contract(functional.gelu(expand(states))))


def _time_call(function: Callable[[], None], min_seconds: float = _OTHER_SECONDS) -> float:
    """Return the mean CPU time of a call, which excludes the time of other processes."""
    thread_count = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        for _ in range(_WARMUP_CALL_COUNT):  # these select kernels and cause page faults
            function()
        durations: list[float] = []
        while len(durations) < _MIN_CALL_COUNT or sum(durations) < min_seconds:
            start_time = time.process_time()
            function()
            durations.append(time.process_time() - start_time)
        return fmean(durations)
    finally:
        torch.set_num_threads(thread_count)
