"""`ncssb --help` against importing polars."""

import sys

from benchmarks.context import BenchmarkContext
from benchmarks.harness import NCSSB, measure_command, print_comparison


def run_benchmark(context: BenchmarkContext) -> None:
    reference = measure_command([sys.executable, "-c", "import polars"], repeat_count=10)
    print_comparison(
        "`ncssb --help`",
        "none",
        "command",
        measure_command([*NCSSB, "--help"], repeat_count=10),
        reference,
    )
