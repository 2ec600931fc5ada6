"""Reading a plain table of labeled usages, which can replace MAGPIE."""

from pathlib import Path

import polars as pl

from ncssb.errors import InputError
from ncssb.sources.spreadsheet import Column, raise_on_invalid_rows, read_table
from ncssb.storage.schemas import USAGES, conform_to_schema
from ncssb.text.matching import find_idiom

_COLUMNS = {
    "idiom": Column("idiom"),
    "text": Column("sentence"),
    "label": Column("label"),
    "split": Column("split"),
}
_ALLOWED_VALUES = {"label": ("figurative", "literal"), "split": ("train", "dev")}


def read_usage_table(path: Path) -> pl.DataFrame:
    """Read a table of `idiom, sentence, label, split`.

    Returns:
        A table with the schema `USAGES`. A row's span is its idiom's first match in its sentence.

    Raises:
        InputError: The table is malformed, a label or a split is unknown, a split has no rows, or
            a sentence does not contain its idiom.
    """
    table = read_table(path, _COLUMNS).with_columns(pl.col(*_ALLOWED_VALUES).str.to_lowercase())
    for column, values in _ALLOWED_VALUES.items():
        cause = f"the {column} is '{{{column}}}', but must be {' or '.join(values)}"
        raise_on_invalid_rows(path, table.filter(~pl.col(column).is_in(values)), cause)
    for split in _ALLOWED_VALUES["split"]:
        if split not in table["split"]:
            raise InputError(f"{path}: has no rows whose split is {split}.")
    matches = [find_idiom(idiom, text) for idiom, text in table["idiom", "text"].rows()]
    unmatched = table.filter(pl.Series([not found for found in matches]))
    raise_on_invalid_rows(path, unmatched, "the sentence lacks '{idiom}'")
    table = table.with_columns(
        start=pl.Series([found[0].start for found in matches]),
        end=pl.Series([found[0].end for found in matches]),
        is_figurative=pl.col("label") == "figurative",
    )
    return conform_to_schema(table, USAGES)
