"""Seeding torch without changing the caller's random state."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def seeded_rng(seed: int, device: str) -> Iterator[None]:
    """Seed torch's generators for the CPU and for `device`, and restore their states on exit."""
    cuda_indices = [torch.cuda.current_device()] if device == "cuda" else []
    with torch.random.fork_rng(cuda_indices, device_type="cuda"):
        # torch.manual_seed would also seed the devices whose states are not restored.
        torch.default_generator.manual_seed(seed)
        if cuda_indices:
            torch.cuda.manual_seed(seed)
        yield
