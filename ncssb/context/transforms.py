"""Applying a context in the same way to training triples and evaluation pairs.

Each sentence column `x` gains the context columns `x_before` and `x_after`. The model's input is
their concatenation. They are stored separately so that truncation removes only the context.
"""

from collections.abc import Callable, Sequence

import polars as pl

from ncssb.storage.schemas import ROLES


def get_sentence_columns(table: pl.DataFrame) -> tuple[str, ...]:
    """Return the names of the sentence columns of `table`, which holds triples or pairs."""
    return ROLES if "idiomatic" in table.columns else ("first", "second")


def get_neighbor_column(table: pl.DataFrame, name: str) -> pl.Expr:
    """Return the column `previous` or `next`, or null for SemEval's pairs, which have neither."""
    return pl.col(name) if name in table.columns else pl.lit(None, pl.String)


def extend_context(
    table: pl.DataFrame, column: str, before: pl.Expr | None = None, after: pl.Expr | None = None
) -> pl.DataFrame:
    """Return `table` with text added outside the existing context of `column`.

    Args:
        table: Triples or pairs with context columns.
        column: A sentence column.
        before: The text to prepend to `<column>_before`. Null values add nothing.
        after: The text to append to `<column>_after`. Null values add nothing.
    """
    if before is not None:
        name = f"{column}_before"
        table = table.with_columns((before.fill_null("") + pl.col(name)).alias(name))
    if after is not None:
        name = f"{column}_after"
        table = table.with_columns((pl.col(name) + after.fill_null("")).alias(name))
    return table


def add_context(
    table: pl.DataFrame, steps: Sequence[Callable[..., pl.DataFrame]], lookup: pl.DataFrame | None
) -> pl.DataFrame:
    """Return `table` with context columns, which are empty if there are no `steps`.

    Args:
        table: Triples or pairs.
        steps: Functions of the table and `lookup`, such as `add_paragraph`, innermost first.
        lookup: The glossary or the inferences, if a step needs one.
    """
    context_columns = [
        f"{name}_{side}" for name in get_sentence_columns(table) for side in ("before", "after")
    ]
    table = table.with_columns(pl.repeat("", len(table)).alias(name) for name in context_columns)
    for step in steps:
        table = step(table, lookup)
    return table
