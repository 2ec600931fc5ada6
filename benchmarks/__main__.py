"""Time each stage and its reference implementation: python -m benchmarks MIRROR [STAGE ...]"""

import argparse
import compileall
import os
import platform
import sys
import tempfile
import time
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.context import BenchmarkContext
from benchmarks.harness import COLUMNS, ROOT, print_row

STAGES = {
    "startup": "startup:run_benchmark",
    "commands": "commands:run_benchmark",
    "mining": "mining:run_benchmark",
    "phrases": "mining:run_phrase_benchmark",
    "ranking": "ranking:run_benchmark",
    "augmentation": "augmentation:run_benchmark",
    "evaluation": "evaluation:run_benchmark",
    "matching": "matching:run_benchmark",
    "detection": "detection:run_benchmark",
    "encoding": "encoding:run_benchmark",
    "training": "training:run_benchmark",
    "training-mbert": "training:run_mbert_benchmark",
    "distillation": "distillation:run_benchmark",
    "generation": "generation:run_benchmark",
    "scheduling": "scheduling:run_benchmark",
    "study": "study:run_benchmark",
    "scale": "scale:run_benchmark",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("mirror", type=Path)
parser.add_argument("stages", nargs="*", choices=STAGES, metavar="STAGE", help=", ".join(STAGES))
parser.add_argument("--baseline", type=Path, help="an older checkout, for the stage `study`")
options = parser.parse_intermixed_args()
baseline = options.baseline and options.baseline.resolve()
if baseline and not (baseline / "ncssb/__main__.py").is_file():
    parser.error(f"--baseline {baseline}: is not a checkout of ncssb")
if not baseline and "study" in options.stages:
    parser.error("the stage `study` requires --baseline")
if not baseline and not options.stages:
    print("The stage `study` is left out, because it requires --baseline.")
    del STAGES["study"]
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
for checkout in filter(None, [ROOT, baseline]):
    compileall.compile_dir(checkout / "ncssb", quiet=1)  # as pip does for the references

print(f"{os.cpu_count()} cores, {platform.machine()}. The ratio is the reference's time / ours.\n")
print_row(*COLUMNS)
print_row(*["---"] * len(COLUMNS))
with tempfile.TemporaryDirectory() as temporary_directory:
    context = BenchmarkContext(options.mirror.resolve(), Path(temporary_directory), baseline)
    for stage in options.stages or STAGES:
        start_time = time.perf_counter()
        resolve_name(f"benchmarks.stages.{STAGES[stage]}")(context)
        print(f"The stage {stage} took {time.perf_counter() - start_time:.0f} s.", file=sys.stderr)
