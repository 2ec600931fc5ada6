"""Assigning one GPU to each local job. Snakemake counts GPUs but does not assign them."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle
from pathlib import Path

from filelock import Timeout

from ncssb.storage.locks import hold_lock

_POLL_INTERVAL_SECONDS = 0.1


def list_gpus() -> list[str]:
    """Return the devices that this process may use, without importing torch."""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [name for name in map(str.strip, visible.split(",")) if name not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    process = subprocess.run(query, capture_output=True, text=True, check=False)
    return process.stdout.split() if process.returncode == 0 else []


@contextmanager
def claim_gpu() -> Iterator[None]:
    """Wait for a device that no other job holds, and hide the rest from this process.

    With one device no lock is needed: SLURM or the `gpu` resource limits concurrent jobs.
    """
    if len(gpus := list_gpus()) < 2:
        yield
        return
    lock_directory = Path(tempfile.gettempdir()) / f"ncssb-gpus-{os.getuid()}"
    for gpu in cycle(gpus):
        with ExitStack() as stack:
            lock_path = lock_directory / f"{gpu.replace('/', '-')}.lock"
            try:
                stack.enter_context(hold_lock(lock_path, blocking=False))
            except Timeout:
                time.sleep(_POLL_INTERVAL_SECONDS)
                continue
            os.environ["CUDA_VISIBLE_DEVICES"] = gpu
            yield
            return
