"""Paragraph context: the previous and next sentences, where they exist."""

import polars as pl

from ncssb.context.transforms import extend_context, get_neighbor_column, get_sentence_columns


def add_paragraph(table: pl.DataFrame, lookup: pl.DataFrame | None) -> pl.DataFrame:
    """Add the previous and next sentences to each sentence's context.

    Args:
        table: Triples or pairs with context columns.
        lookup: Unused. Every context step takes a lookup table.

    Returns:
        `table` with extended context columns.
    """
    before = get_neighbor_column(table, "previous") + " "
    after = " " + get_neighbor_column(table, "next")
    for column in get_sentence_columns(table):
        table = extend_context(table, column, before, after)
    return table
