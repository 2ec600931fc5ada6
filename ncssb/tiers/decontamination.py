"""Removing evaluation sentences from training data."""

from collections.abc import Sequence

import polars as pl


def _build_sentence_key(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]+", "")


def drop_evaluation_sentences(
    table: pl.DataFrame, pairs: pl.DataFrame, columns: Sequence[str]
) -> pl.DataFrame:
    """Remove the sentences of `pairs` from `table`, ignoring case, spacing and punctuation.

    Args:
        table: The training data.
        pairs: The evaluation pairs, with the columns `first` and `second`.
        columns: The columns of `table` in which a match drops the row.

    Returns:
        The remaining rows. A match in `previous`, `next`, `before` or `after` is set to null.
    """
    sentences = pl.concat([pairs["first"], pairs["second"]]).to_frame("text")
    evaluation_keys = sentences.select(_build_sentence_key(pl.col("text")))["text"].implode()

    def is_evaluation_sentence(column: str) -> pl.Expr:
        return _build_sentence_key(pl.col(column)).is_in(evaluation_keys).fill_null(False)

    context_columns = [
        name for name in ("previous", "next", "before", "after") if name in table.columns
    ]
    return table.filter(~pl.any_horizontal(map(is_evaluation_sentence, columns))).with_columns(
        pl.when(~is_evaluation_sentence(name)).then(name).alias(name) for name in context_columns
    )
