"""Silver's ranking against spaCy's lemmas with scikit-learn's counts and cosine."""

import os
from pathlib import Path

import polars as pl

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    NCSSB,
    build_call_command,
    measure_command,
    print_comparison,
    time_computation,
)
from ncssb.storage.schemas import TRIPLES, conform_to_schema

SIZES = (140_000, 1_400_000)


def run_benchmark(context: BenchmarkContext) -> None:
    (examples,) = context.build_laptop_files("work/data/semeval.parquet")
    for size in SIZES:
        bronze = make_bronze(context, size)
        reference = measure_command(build_call_command(rank_with_reference, bronze, examples))
        print_comparison(
            "Silver ranking",
            f"{size:,} rows",
            "library",
            measure_command(build_call_command(rank_with_ncssb, bronze, examples)),
            reference,
        )
        existing_files = {"tiers/bronze.parquet": bronze, "work/data/semeval.parquet": examples}
        rule_options = ("--allowed-rules", "rank_by_word_overlap")
        workflow = context.measure_workflow(
            "work/rankings/silver.parquet", {}, existing_files, *rule_options
        )
        print_comparison("Silver ranking", f"{size:,} rows", "Snakemake", workflow, reference)


def make_bronze(context: BenchmarkContext, size: int) -> Path:
    """Write `size` distinct book sentences as triples, with Bronze's distribution of idioms."""
    path, sentences = (
        context.temporary_directory / f"bronze{size}.parquet",
        context.temporary_directory / "sentences.parquet",
    )
    if not sentences.exists():
        measure_command(
            [*NCSSB, "sentences", list(context.book_directories.values())[-1], "-o", sentences]
        )
    if not path.exists():
        measure_command(
            build_call_command(
                _write_bronze,
                sentences,
                *context.build_laptop_files("tiers/bronze.parquet"),
                size,
                path,
            )
        )
    return path


def _write_bronze(sentences: str, real_bronze: str, size: int, path: str) -> None:
    text = pl.col("text")
    rows = (
        pl.scan_parquet(sentences)
        .with_columns(previous=text.shift(1), next=text.shift(-1))
        .filter(text.str.len_chars().is_between(40, 135))
        .head(size)
        .collect()
    )
    idioms = pl.read_parquet(real_bronze)["idiom"].sample(size, with_replacement=True, seed=0)
    triples = rows.with_columns(idiom=idioms).with_columns(
        id=pl.int_range(size).hash().cast(pl.String),
        idiomatic=text + " " + pl.col("idiom"),
        correct=text + " sense",
        incorrect=text + " literal",
    )
    conform_to_schema(triples, TRIPLES).write_parquet(path)


def rank_with_ncssb(bronze: str, examples: str) -> None:
    from ncssb.ranking.lexical_overlap import rank_by_word_overlap

    triples = pl.read_parquet(bronze, columns=["id", "idiom", "idiomatic"])
    with time_computation():
        rank_by_word_overlap(triples, pl.read_parquet(examples))


def rank_with_reference(bronze: str, examples: str) -> None:
    from multiprocessing import get_context

    import numpy as np
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.metrics.pairwise import cosine_similarity

    triples, references = (
        pl.read_parquet(p, columns=["idiom", "idiomatic"]) for p in (bronze, examples)
    )
    combined, cores = pl.concat([triples, references]), os.cpu_count() or 1
    with time_computation(), get_context("spawn").Pool(cores) as pool:
        chunks = [
            part["idiomatic"].to_list() for part in combined.iter_slices(len(combined) // cores + 1)
        ]
        lemmas = [text for chunk in pool.map(_lemmatize_texts, chunks) for text in chunk]
        counts = CountVectorizer(analyzer=str.split).fit_transform(lemmas)
        scores = np.zeros(len(triples))
        for idiom in set(triples["idiom"]) & set(references["idiom"]):
            rows, reference_rows = (
                (table["idiom"] == idiom).arg_true().to_numpy() for table in (triples, references)
            )
            scores[rows] = cosine_similarity(
                counts[rows], counts[len(triples) + reference_rows]
            ).max(axis=1)


def _lemmatize_texts(texts: list[str]) -> list[str]:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"})
    nlp.initialize()
    docs = nlp.pipe(map(str.lower, texts), batch_size=1000)
    return [" ".join(t.lemma_ for t in doc if t.is_alpha and not t.is_stop) for doc in docs]
