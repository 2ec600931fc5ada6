"""Reading Subtask A, which labels each use of a noun compound as idiomatic or not."""

from pathlib import Path

import polars as pl

from ncssb.sources.semeval.rows import read_english_rows
from ncssb.sources.spreadsheet import Column, raise_on_invalid_rows
from ncssb.storage.schemas import USAGES, conform_to_schema

_SENTENCE_COLUMNS = {"idiom": Column("mwe"), "text": Column("target")}
_ID_COLUMN = {"ID": Column("id")}
_LABEL_COLUMN = {"label": Column("label")}


def read_subtask_a(path: Path, labels: Path | None = None) -> pl.DataFrame:
    """Read the English rows of a training file, or of a dev file with its `labels`.

    Returns:
        A table with the schema `USAGES`, whose spans are null.

    Raises:
        InputError: A file is malformed, or a sentence has no label of 0 or 1.
    """
    table = read_english_rows(path, _SENTENCE_COLUMNS | (_ID_COLUMN if labels else _LABEL_COLUMN))
    if labels:
        known = read_english_rows(labels, _ID_COLUMN | _LABEL_COLUMN).select("ID", "label")
        table = table.join(known, on="ID", how="left", maintain_order="left")
    is_figurative = pl.col("label").replace_strict({"0": True, "1": False}, default=None)
    table = table.with_columns(
        is_figurative=is_figurative, split=pl.lit("dev" if labels else "train")
    )
    unlabeled = table.filter(pl.col("is_figurative").is_null())
    raise_on_invalid_rows(path, unlabeled, "its label is {label}, but must be 0 or 1")
    return conform_to_schema(table, USAGES)
