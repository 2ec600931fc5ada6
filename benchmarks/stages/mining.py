"""Books to Bronze against ripgrep and spaCy, through Snakemake, and with 10,000 senses."""

import csv
import os
import random
import re
from pathlib import Path

lazy import polars as pl

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    NCSSB,
    Timing,
    build_call_command,
    measure_command,
    print_comparison,
)
lazy from ncssb.sources.lexicon import read_lexicon


def run_benchmark(context: BenchmarkContext) -> None:
    """Time the command against ripgrep, and the workflow against the command."""
    lexicon, senses_path = context.get_public_path("lexicon"), _write_senses(context)
    for size, books in context.book_directories.items():
        search = measure_command(["rg", "-w", "-i", "-F", "-c", "-f", senses_path, books], 3)
        ours = _measure_mining(context, books, lexicon)
        print_comparison("Mining, against ripgrep", size, "command", ours, search)
        workflow = _measure_mining_workflow(context, books)
        print_comparison("Mining, against `ncssb mine`", size, "Snakemake", workflow, ours)


def run_phrase_benchmark(context: BenchmarkContext) -> None:
    """Time mining against spaCy, and with 10,000 senses against the lexicon's."""
    lexicon, senses_path = context.get_public_path("lexicon"), _write_senses(context)
    large_lexicon = _write_large_lexicon(
        _read_senses(context).rows(),
        next(iter(context.book_directories.values())),
        context.temporary_directory,
    )
    for size, books in context.book_directories.items():
        ours, large = (_measure_mining(context, books, path) for path in (lexicon, large_lexicon))
        print_comparison("Mining 10,000 senses, against 160", size, "command", large, ours)
        workflow = _measure_mining_workflow(context, books)
        matcher = measure_command(build_call_command(match_with_spacy, books, senses_path))
        print_comparison("Mining, against spaCy", size, "command", ours, matcher)
        print_comparison("Mining, against spaCy", size, "Snakemake", workflow, matcher)


def _read_senses(context: BenchmarkContext) -> pl.DataFrame:
    return read_lexicon(context.get_public_path("lexicon")).explode("senses").drop_nulls("senses")


def _write_senses(context: BenchmarkContext) -> Path:
    path = context.temporary_directory / "senses.txt"
    path.write_text("\n".join(_read_senses(context)["senses"].unique()))
    return path


def _measure_mining(context: BenchmarkContext, books: Path, lexicon: Path) -> Timing:
    output = context.temporary_directory / "bronze.parquet"
    return measure_command([*NCSSB, "mine", books, "--lexicon", lexicon, "-o", output], 3)


def _measure_mining_workflow(context: BenchmarkContext, books: Path) -> Timing:
    config = {"sources": {"books": [books], "lexicon": context.get_public_path("lexicon")}}
    return context.measure_workflow("tiers/bronze.parquet", config, {})


def _write_large_lexicon(
    rows: list[tuple[str, ...]], books: Path, temporary_directory: Path
) -> Path:
    """Add random pairs of the books' words, which add search patterns but few matches."""
    text = " ".join(path.read_text(errors="ignore") for path in sorted(books.iterdir())[:20])
    words, rng = sorted(set(re.findall(r"\b[a-z]{4,}\b", text))), random.Random(0)
    extra = [
        (f"idiom {n}", "plain", " ".join(rng.sample(words, 2))) for n in range(10_000 - len(rows))
    ]
    with (temporary_directory / "large.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("idiom", "literal", "sense"), *rows, *extra])
    return temporary_directory / "large.csv"


def match_with_spacy(books: str, senses: str) -> None:
    from multiprocessing import Pool

    files, cores = sorted(Path(books).iterdir()), os.cpu_count() or 1
    with Pool(cores) as pool:
        print(sum(pool.starmap(_count_matches, [(files[i::cores], senses) for i in range(cores)])))


def _count_matches(files: list[Path], senses: str) -> int:
    import spacy
    from spacy.matcher import PhraseMatcher

    nlp = spacy.blank("en")
    nlp.max_length = 10**8
    nlp.add_pipe("sentencizer")
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    matcher.add("sense", list(map(nlp.make_doc, Path(senses).read_text().splitlines())))
    texts = (" ".join(file.read_text(errors="replace").split()) for file in files)
    docs = nlp.pipe(texts, batch_size=1)
    return len([doc[start:end].sent.text for doc in docs for _, start, end in matcher(doc)])
