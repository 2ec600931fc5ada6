"""The sentences of books, as a table."""

from collections.abc import Sequence

import polars as pl

from ncssb.corpus.cleaning import Book
from ncssb.text.sentences import null_unless_has_letters, split_sentences


def decode_passages(passages: Sequence[bytes]) -> pl.Series:
    """Decode UTF-8 `passages` into a string series."""
    return pl.Series(passages, dtype=pl.Binary).cast(pl.String)


def list_sentences(books: Sequence[Book]) -> pl.DataFrame:
    """Split `books` into sentences, omitting those without letters.

    Returns:
        One row for each sentence: `book`, its zero-based `position` in the book, and `text`.
    """
    names = pl.Series([book.book for book in books], dtype=pl.String)
    return (
        pl.DataFrame({"book": names, "text": decode_passages([book.body for book in books])})
        .with_row_index()
        .with_columns(split_sentences(pl.col("text")))
        .explode("text")
        .with_columns(null_unless_has_letters(pl.col("text")))
        .drop_nulls("text")
        .select("book", pl.int_range(pl.len()).over("index").alias("position"), "text")
    )
