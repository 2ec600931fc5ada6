"""The sample study's experiments, against an older checkout that builds the same ones."""

import re
import shutil
from pathlib import Path

from benchmarks.context import BenchmarkContext
from benchmarks.harness import NCSSB, ROOT, Timing, measure_command, print_comparison

SMALL_SELECTION = [
    "results/none_sentence_untouched.json",
    "results/gold_sentence.json",
    "results/silver10_sentence.json",
    "results/silver1_gloss5.json",
]
_RESULT_PATH = re.compile(r"^\s+output: (results/[^/]+_[^/]+\.json)", re.MULTILINE)


def run_benchmark(context: BenchmarkContext) -> None:
    assert context.baseline is not None
    plan = measure_run(context, context.baseline, ["--dry-run"]).output
    for targets in (SMALL_SELECTION, _RESULT_PATH.findall(plan)):
        ours, reference = (measure_run(context, path, targets) for path in (ROOT, context.baseline))
        size = f"{len(targets)} experiments"
        print_comparison("Sample study, against the baseline", size, "Snakemake", ours, reference)


def measure_run(context: BenchmarkContext, checkout: Path, arguments: list[str]) -> Timing:
    """Time `ncssb run` of `checkout` in a new directory of its own sample study."""
    directory = context.create_study(checkout)
    timing = measure_command([*NCSSB, "run", *arguments], cwd=directory, checkout=checkout)
    shutil.rmtree(directory)
    return timing
