"""Timing implementations in separate processes, and printing the ratios."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
NCSSB = [sys.executable, "-m", "ncssb"]
BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
COLUMNS = ["Stage", "Input", "Interface", "Ours, s", "Reference, s", "Ratio", "Ratio of CPU time"]
COLUMNS += ["Ours, MB", "Reference, MB"]


class Timing(NamedTuple):
    """One run. `compute_seconds` is the time in `time_computation`, or None if it is not used."""

    total_seconds: float
    compute_seconds: float | None
    peak_mb: float
    cpu_seconds: float
    output: str

    def extrapolate(self, factor: float) -> Timing:
        """Return the timing for `factor` times the computation, with the same start-up."""
        assert self.compute_seconds is not None
        total_seconds = self.total_seconds + (factor - 1) * self.compute_seconds
        return self._replace(
            total_seconds=total_seconds,
            compute_seconds=factor * self.compute_seconds,
            cpu_seconds=self.cpu_seconds * total_seconds / self.total_seconds,
        )


def measure_command(
    command: Sequence[object], repeat_count: int = 1, cwd: Path = ROOT, checkout: Path = ROOT
) -> Timing:
    """Return the fastest of `repeat_count` runs, with the peak memory of its largest process.

    The command imports ncssb from `checkout`.
    """
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    timings = []
    for _ in range(repeat_count):
        with tempfile.TemporaryFile("w+") as log:
            start_time = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), cwd=cwd, env=environment, stdout=log, stderr=log
            )
            _, status, usage = os.wait4(process.pid, 0)
            total_seconds = time.perf_counter() - start_time
            log.seek(0)
            output = log.read()
        if status:
            sys.exit(f"{command} failed:\n{output[-3000:]}")
        match = re.search(r"^compute_seconds (\S+)", output, re.MULTILINE)
        compute_seconds = float(match[1]) if match else None
        peak_mb, cpu_seconds = usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime
        timings.append(Timing(total_seconds, compute_seconds, peak_mb, cpu_seconds, output))
    return min(timings, key=lambda timing: timing.compute_seconds or timing.total_seconds)


def build_call_command(function: Callable[..., object], *arguments: object) -> list[str]:
    """Return a command that calls `function` with `arguments`, which are passed as JSON."""
    code = f"from {function.__module__} import {function.__name__} as f; import json, sys"
    return [
        sys.executable,
        "-c",
        f"{code}; f(*json.loads(sys.argv[1]))",
        json.dumps(arguments, default=str),
    ]


@contextmanager
def time_computation(clock: Callable[[], float] = time.perf_counter) -> Iterator[None]:
    """Print the block's duration, which `measure_command` parses into `compute_seconds`."""
    start_time = clock()
    yield
    print(f"\ncompute_seconds {clock() - start_time}", flush=True)


def print_row(*cells: object) -> None:
    """Print a row of the Markdown table, with empty cells after `cells`."""
    print("|", " | ".join(map(str, [*cells, *[""] * (len(COLUMNS) - len(cells))])), "|", flush=True)


def format_times(seconds: float, reference_seconds: float) -> list[str]:
    """Return the cells of both times and of their ratio."""
    return [f"{value:.2f}" for value in (seconds, reference_seconds, reference_seconds / seconds)]


def print_comparison(
    stage: str, size: str, interface: str, timing: Timing, reference: Timing
) -> None:
    """Print Markdown table rows with the reference's time divided by ncssb's."""
    if timing.compute_seconds and reference.compute_seconds:
        times = format_times(timing.compute_seconds, reference.compute_seconds)
        print_row(stage, size, f"{interface}, compute only", *times)
    times = format_times(timing.total_seconds, reference.total_seconds)
    cpu_ratio = f"{reference.cpu_seconds / timing.cpu_seconds:.2f}"
    memory = (f"{timing.peak_mb:.0f}", f"{reference.peak_mb:.0f}")
    print_row(stage, size, interface, *times, cpu_ratio, *memory)


def count_bytes(directory: Path) -> int:
    """Return the total size of the files in `directory`."""
    return sum(path.stat().st_size for path in directory.iterdir())
