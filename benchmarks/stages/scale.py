"""Scaling to the paper's size. The reference is a tenth of the input, or a trivial DAG."""

import io
import sys
import tarfile
import zipfile
from itertools import count, cycle
from pathlib import Path

from benchmarks.context import BenchmarkContext
from benchmarks.harness import NCSSB, measure_command, print_comparison
from benchmarks.stages.ranking import SIZES, make_bronze


def run_benchmark(context: BenchmarkContext) -> None:
    _measure_dry_run(context)
    _measure_tiering(context)
    _measure_sharding(context)


def _measure_dry_run(context: BenchmarkContext) -> None:
    directory = context.temporary_directory / "dry"
    measure_command([*NCSSB, "init", directory, "--study", "paper"])
    (directory / "books").mkdir()
    for number in range(40_000):
        (directory / f"books/pg{number}.txt").write_text(f"Book {number}.")
    (directory / "trivial.smk").write_text("rule all:\n    shell: 'true'\n")
    trivial = measure_command(
        [sys.executable, "-m", "snakemake", "-n", "-s", "trivial.smk"], 3, directory
    )
    dry_run_command = [*NCSSB, "run", "--dry-run", "--config", "sources={books: [books]}"]
    print_comparison(
        "Dry run, against a trivial one",
        "40,000 books, all experiments",
        "Snakemake",
        measure_command(dry_run_command, 3, directory),
        trivial,
    )


def _measure_tiering(context: BenchmarkContext) -> None:
    (examples,) = context.build_laptop_files("work/data/semeval.parquet")
    rules = ("--allowed-rules", "merge_bronze", "rank_by_word_overlap", "take_top")
    tenth, full = (
        context.measure_workflow(
            "tiers/silver10.parquet",
            {"mining": {"shards": 1}},
            {
                "work/mined/0.parquet": make_bronze(context, size),
                "work/data/semeval.parquet": examples,
            },
            *rules,
        )
        for size in SIZES
    )
    print_comparison(
        "Merge, rank and tier, against a tenth", f"{SIZES[1]:,} rows", "Snakemake", full, tenth
    )


def _measure_sharding(context: BenchmarkContext) -> None:
    timings = []
    for size in (5 * 10**8, 5 * 10**9):
        feed = _write_feed(
            list(context.book_directories.values())[-1],
            context.temporary_directory / "txt-files.tar.zip",
            size,
        )
        config = {"sources": {"books": [feed]}, "mining": {"shards": 64}}
        timings.append(context.measure_workflow("books.parquet", config, {}))
    print_comparison("Sharding a feed, against a tenth", "5 GB", "Snakemake", *reversed(timings))


def _write_feed(books: Path, path: Path, size: int) -> Path:
    """Repeat the books up to `size` bytes. Each repetition is edited to avoid deduplication."""
    files = sorted(books.iterdir())
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as feed,
        feed.open("txt-files.tar", "w", force_zip64=True) as stream,
        tarfile.open(fileobj=stream, mode="w|") as tar,
    ):
        for number, file in zip(count(), cycle(files)):
            content = file.read_bytes().replace(b"z", b"z" + b"a" * (number // len(files)))
            member = tarfile.TarInfo(f"cache/epub/{number}/pg{number}.txt")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
            if tar.offset > size:
                break
    return path
