"""Reordering ranked triples so that frequent senses do not dominate a tier."""

import polars as pl

from ncssb.storage.schemas import RANKING, conform_to_schema

# The weight of quality relative to diversity. At 0 the order is round-robin over the senses, and a
# large value reproduces the unbalanced ranking.
QUALITY_EXPONENT = 2


def order_balanced(triples: pl.DataFrame, ranking: pl.DataFrame) -> pl.DataFrame:
    """Sort triples so that every prefix has both high scores and diverse senses.

    Rows are apportioned to senses by the D'Hondt method: the n-th best row of a sense has the
    priority quality ** QUALITY_EXPONENT / n. Quality is the percentile of the row's score, so the
    scale of the scores does not matter.

    Args:
        triples: A table with the columns `id`, `idiom` and `sense`.
        ranking: A table with the schema `RANKING`.

    Returns:
        All rows of `triples` by descending priority. Rows without a score come last.
    """
    score = pl.col("score")
    quality = score.rank() / score.count()
    rank_within_sense = pl.int_range(1, pl.len() + 1).over("idiom", "sense")
    return (
        triples.join(ranking, on="id", how="left", validate="m:1")
        .sort(score, "id", descending=[True, False], nulls_last=True)
        .sort(
            quality**QUALITY_EXPONENT / rank_within_sense,
            descending=True,
            nulls_last=True,
            maintain_order=True,
        )
        .select(triples.columns)
    )


def balance_ranking(triples: pl.DataFrame, ranking: pl.DataFrame) -> pl.DataFrame:
    """Return the order of `order_balanced` as a `RANKING` table, with scores 0, -1, -2, etc."""
    ordered = order_balanced(triples, ranking)
    return conform_to_schema(ordered.select("id", score=-pl.int_range(pl.len())), RANKING)
