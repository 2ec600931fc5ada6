"""Reading books once, for both the candidate uses of idioms and a sample of plain sentences."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ncssb.corpus.cleaning import Book
from ncssb.corpus.sentences import list_sentences
from ncssb.corpus.tabulation import tabulate_books
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.mining.natural import MAX_CHARACTERS, compute_priority, find_candidates, merge_candidates

_SAMPLE_SIZE_PER_BATCH = 4_000
_MAX_SAMPLE_SIZE = 200_000


def scan_books(
    books: Sequence[Path], pipeline: DetectionPipeline, uses_per_idiom: int, text_column: str
) -> pl.DataFrame:
    """Return the capped `USE_CANDIDATES` of `books`, then random sentences with a null `idiom`.

    Raises:
        InputError: A source is missing or corrupt, or no book is usable.
    """
    _ = pipeline.matcher  # compiled before the threads start

    def process_batch(batch: list[Book]) -> pl.DataFrame:
        sentences = list_sentences(batch)
        short = sentences.filter(pl.col("text").str.len_chars() <= MAX_CHARACTERS)
        sample = short.sample(min(len(short), _SAMPLE_SIZE_PER_BATCH), seed=0)
        priorities = pl.Series(list(map(compute_priority, sample["text"])), dtype=pl.UInt64)
        candidates = find_candidates(sentences, pipeline, uses_per_idiom)
        tables = [candidates, sample.with_columns(priority=priorities)]
        return pl.concat(tables, how="diagonal_relaxed")

    with tabulate_books(books, process_batch, text_column) as rows:
        candidates = merge_candidates(rows.drop_nulls("idiom"), uses_per_idiom)
        sample = rows.filter(pl.col("idiom").is_null()).sort("priority").head(_MAX_SAMPLE_SIZE)
        return pl.concat([candidates, sample.collect()])
