"""The data set `natural`: triples whose idiomatic sentence is a book's own."""

from pathlib import Path

import polars as pl

from ncssb.corpus.sentences import list_sentences
from ncssb.corpus.sharding import read_shard
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.mining.bronze import compute_triple_id, merge_bronze
from ncssb.mining.coverage.sense_fit import filter_by_sense_fit
from ncssb.mining.natural import find_candidates, merge_candidates
from ncssb.mining.search import SentenceLimits
from ncssb.storage.enums import Origin
from ncssb.storage.schemas import ROLES, TRIPLES, conform_to_schema


def find_shard_uses(
    shard: pl.DataFrame,
    packs: Path,
    pipeline: DetectionPipeline,
    limits: SentenceLimits,
    max_rows_per_idiom: int,
) -> pl.DataFrame:
    """Find the candidate uses of idioms in the books of one shard. No model is loaded.

    Args:
        shard: A table that `shard_books` wrote.
        packs: The directory of the pack files.
        pipeline: The detector, whose matcher is used.
        limits: The bounds on the length of a sentence.
        max_rows_per_idiom: The cap, which `merge_candidates` applies again across shards.

    Returns:
        A table with the schema `USE_CANDIDATES`.
    """
    candidates = pl.concat(
        find_candidates(list_sentences(books), pipeline, max_rows_per_idiom, limits.max_characters)
        for books in read_shard(shard, packs)
    )
    is_long_enough = pl.col("text").str.count_matches(" ", literal=True) + 1 >= limits.min_words
    return merge_candidates(candidates.lazy().filter(is_long_enough), max_rows_per_idiom)


def select_shard(candidates: pl.DataFrame, shard_index: int, shard_count: int) -> pl.DataFrame:
    """Return the rows of every `shard_count`-th idiom of `candidates`, from `shard_index`."""
    return candidates.filter((pl.col("idiom").rank("dense") - 1) % shard_count == shard_index)


def build_natural_triples(
    uses: pl.DataFrame, min_probability: float, min_sense_fit: float | None = None
) -> pl.DataFrame:
    """Convert the figurative `uses` to triples of the origin `NATURAL`.

    A use is omitted if two of its three sentences are equal.

    Args:
        uses: A table with the schema `NATURAL_USES`.
        min_probability: The minimum probability that a use is figurative.
        min_sense_fit: If set, the threshold for `filter_by_sense_fit`. It needs `sense_fit`.

    Returns:
        A table with the schema `TRIPLES`, sorted by ID.
    """
    if min_sense_fit is not None:
        uses = filter_by_sense_fit(uses, min_sense_fit)
    idiomatic, correct, incorrect = map(pl.col, ROLES)
    rows = uses.rename({"text": "idiomatic"}).filter(
        pl.col("is_figurative"),
        pl.col("probability") >= min_probability,
        correct != idiomatic,
        incorrect.ne_missing(idiomatic),
        incorrect.ne_missing(correct),
    )
    ids = pl.Series([compute_triple_id(*row) for row in rows[ROLES].rows()], dtype=pl.String)
    triples = rows.with_columns(id=ids, origin=pl.lit(Origin.NATURAL))
    return merge_bronze(conform_to_schema(triples, TRIPLES))
