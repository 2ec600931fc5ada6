"""Reading a user-supplied table of triples."""

from pathlib import Path

import polars as pl

from ncssb.errors import InputError
from ncssb.storage.schemas import TRIPLES, conform_to_schema


def read_triples(path: Path) -> pl.DataFrame:
    """Read a Parquet file of triples.

    Returns:
        A table with the schema `TRIPLES`. Optional columns that the file lacks are null.

    Raises:
        InputError: The file is missing, unreadable or empty, or lacks a required column.
    """
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    try:
        table = pl.read_parquet(path, glob=False)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path}: is not a Parquet file, or is truncated.") from error
    if missing := [name for name in ("id", "idiom", "idiomatic", "correct") if name not in table]:
        raise InputError(f"{path}: has no column '{missing[0]}', so it is not a table of triples.")
    if table.is_empty():
        raise InputError(f"{path}: has no rows.")
    return conform_to_schema(table, TRIPLES)
