"""Estimates of a job's memory, runtime and threads from the size of its input."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ncssb.workflow.schema import Scheduler

# Weights, gradients and Adam's two moments, plus copies while a checkpoint is written.
_MEMORY_PER_MODEL_MB = 6
_SMALL_MODEL_MB = 100

# A rule's `resources`. Snakemake passes arguments to the functions by parameter name.
type RuleResources = dict[str, int | Callable[..., int]]


class ResourceEstimator:
    """Builds `resources` and `threads`. Rates are per MB of input, and scale with the attempt."""

    def __init__(self, scheduler: Scheduler, resolve_input: Callable[[str], Path] = Path) -> None:
        self._scheduler = scheduler
        self._resolve_input = resolve_input

    def estimate_cpu_job(
        self, memory_per_mb: float = 0, minutes_per_mb: float = 0
    ) -> RuleResources:
        """Return `mem_mb` and `runtime` for a job that loads no model."""
        return {
            "mem_mb": lambda wildcards, input, attempt: math.ceil(
                attempt * (1_500 + memory_per_mb * self._sum_file_mb(input))
            ),
            "runtime": self._estimate_runtime(30, minutes_per_mb),
        }

    def estimate_gpu_job(self, minutes_per_mb: float) -> RuleResources:
        """Return `mem_mb`, `runtime` and, unless `scheduler.gpus` is 0, `gpu`."""

        def estimate_memory(wildcards: Any, input: Any, attempt: int) -> int:
            model_memory = _MEMORY_PER_MODEL_MB * self._sum_model_mb(input)
            return math.ceil(attempt * (4_000 + model_memory + 30 * self._sum_file_mb(input)))

        gpus = {"gpu": self._scheduler.gpus} if self._scheduler.gpus else {}
        runtime = self._estimate_runtime(30, minutes_per_mb)
        return {"mem_mb": estimate_memory, "runtime": runtime, **gpus}

    def estimate_streaming_job(self) -> RuleResources:
        """Return resources for a pass over books, with bounded memory and unknown input size."""
        return self.estimate_cpu_job() | {"runtime": self._estimate_runtime(240, 0)}

    def estimate_threads(self, threshold_mb: float = 0.1) -> Callable[..., int]:
        """Return a `threads` function: 1 if startup dominates the job, else `max_threads`.

        Args:
            threshold_mb: The input size below which startup dominates. It is divided by the
                model's size in units of `_SMALL_MODEL_MB`, if that exceeds 1.
        """

        def count_threads(wildcards: Any, input: Any) -> int:
            weighted_mb = self._sum_file_mb(input) * max(
                1, self._sum_model_mb(input) / _SMALL_MODEL_MB
            )
            return 1 if weighted_mb < threshold_mb else self._scheduler.max_threads

        return count_threads

    def _estimate_runtime(self, base_minutes: int, minutes_per_mb: float) -> Callable[..., int]:
        return lambda wildcards, input, attempt: min(
            math.ceil(attempt * (base_minutes + minutes_per_mb * self._sum_file_mb(input))),
            self._scheduler.max_minutes,
        )

    def _sum_file_mb(self, inputs: Iterable[str]) -> float:
        return _sum_sizes_mb(map(self._resolve_input, inputs))

    def _sum_model_mb(self, inputs: Iterable[str]) -> float:
        directories = (path for path in map(self._resolve_input, inputs) if path.is_dir())
        return _sum_sizes_mb(file for directory in directories for file in directory.iterdir())


def _sum_sizes_mb(paths: Iterable[Path]) -> float:
    return sum(path.stat().st_size for path in paths if path.is_file()) / 1e6
