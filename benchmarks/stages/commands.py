"""Whole commands on small inputs, against importing sentence-transformers and loading models."""

import shutil
import sys
from itertools import islice, product
from pathlib import Path

import polars as pl

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    BASE_MODEL,
    NCSSB,
    Timing,
    measure_command,
    print_comparison,
)
from ncssb.detection.lexicon import load_builtin_lexicon
from ncssb.detection.models import BUILTIN_CLASSIFIER, SENSE_ENCODER
from ncssb.detection.usage.inputs import CONFIG_NAME, ClassifierConfig
from ncssb.sources.models import download_model

REPEAT_COUNT = 2
PAIR_COUNTS = (20, 200)
# The second idiom has several senses, so it needs the sense encoder too.
ONE_SENSE_TEXT = "He spilled the beans."
SEVERAL_SENSES_TEXT = "The whole team is on board with the plan."
_LOADING_SCRIPT = """
import sys
from sentence_transformers import SentenceTransformer
models = list(map(SentenceTransformer, sys.argv[1:]))
"""


def run_benchmark(context: BenchmarkContext) -> None:
    directory = context.temporary_directory
    classifier = ClassifierConfig.read(BUILTIN_CLASSIFIER / CONFIG_NAME).encoder
    for size, text, models in (
        ("1 sentence, 1 model", ONE_SENSE_TEXT, [classifier]),
        ("1 sentence, 2 models", SEVERAL_SENSES_TEXT, [classifier, SENSE_ENCODER]),
    ):
        loading = measure_loading(models)
        ours = measure_command([*NCSSB, "detect", "--text", text], REPEAT_COUNT)
        print_comparison("`detect --text`, against loading", size, "command", ours, loading)

    loading = measure_loading([BASE_MODEL])
    small, large = (measure_teaching(directory, count) for count in (40, 10_000))
    print_comparison("`teach`, against loading", "40 idioms", "command", small, loading)
    print_comparison("`teach`, against 40 idioms", "10,000 idioms", "command", large, small)
    for count in PAIR_COUNTS:
        ours = measure_command(
            [*NCSSB, "evaluate", download_model(BASE_MODEL), *write_pairs(context, count)],
            REPEAT_COUNT,
        )
        print_comparison("`evaluate`, against loading", f"{count} pairs", "command", ours, loading)


def measure_loading(names: list[str]) -> Timing:
    """Time loading the models `names` from the hub's cache, without any request."""
    command = [sys.executable, "-c", _LOADING_SCRIPT, *map(download_model, names)]
    return measure_command(command, REPEAT_COUNT)


def measure_teaching(directory: Path, idiom_count: int) -> Timing:
    """Time `ncssb teach` on made-up idioms, which recombine the built-in lexicon's words."""
    idioms = [entry.idiom.split() for entry in load_builtin_lexicon() if entry.category == "verb"]
    verbs, nouns = (sorted({w[i] for w in idioms if w[i].isalpha()}) for i in (0, -1))
    rows = (f"{verb} the {noun},{verb} quickly\n" for noun, verb in product(nouns, verbs))
    lexicon, output = directory / "lexicon.csv", directory / "taught"
    lexicon.write_text("idiom,sense\n" + "".join(islice(rows, idiom_count)))
    options = ["--lexicon", lexicon, "--base", download_model(BASE_MODEL), "-o", output]
    timings = []
    for _ in range(REPEAT_COUNT):
        timings.append(measure_command([*NCSSB, "teach", *options]))
        shutil.rmtree(output)
    return min(timings, key=lambda timing: timing.total_seconds)


def write_pairs(context: BenchmarkContext, count: int) -> list[str | Path]:
    """Write `count` of SemEval's English dev pairs that have numeric labels.

    Returns:
        The options of `ncssb evaluate` that name the two files.
    """
    pairs, labels = (
        pl.read_csv(context.get_public_path(name), infer_schema=False)
        for name in ("dev", "dev-labels")
    )
    labels = labels.filter(Language="EN").drop_nulls("sim").sample(count, seed=0)
    pairs_path, labels_path = (context.temporary_directory / f"{n}.csv" for n in ("pairs", "gold"))
    pairs.join(labels, on="ID", how="semi").write_csv(pairs_path)
    labels.write_csv(labels_path)
    return ["--pairs", pairs_path, "--gold", labels_path]
