"""The CPU time of Snakemake's own process, for about 600 small jobs against about 60."""

import time

lazy from snakemake.cli import main

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    build_call_command,
    format_times,
    measure_command,
    print_row,
    time_computation,
)
from ncssb.workflow.bundle import SNAKEFILE

# Each Silver tier takes one job to select, one to decontaminate and one for each context.
TIER_COUNTS = (8, 98)
CONTEXTS = ("sentence", "paragraph", "gloss1", "gloss2")


def run_benchmark(context: BenchmarkContext) -> None:
    job_counts, cpu_seconds = [], []
    for tier_count in TIER_COUNTS:
        targets = [
            f"results/work/framed/silver{percent}_{name}.parquet"
            for percent in range(1, tier_count + 1)
            for name in CONTEXTS
        ]
        command = build_call_command(run_snakemake, targets)
        timing = measure_command(command, cwd=context.create_study())
        job_counts.append(timing.output.count("Finished jobid"))
        cpu_seconds.append(timing.compute_seconds)
    stage = f"Snakemake's own CPU time, against {job_counts[0]} jobs"
    print_row(stage, f"{job_counts[1]} jobs", "Snakemake", *format_times(*reversed(cpu_seconds)))


def run_snakemake(targets: list[str]) -> None:
    """Build `targets` in this process, and time its own threads but not its children."""
    with time_computation(time.process_time):
        try:
            main([*targets, "--cores", "all", "--snakefile", str(SNAKEFILE)])
        except SystemExit as exit_request:
            if exit_request.code:
                raise
