"""Recognizing the files and directories that ncssb wrote, so that none is read as a book."""

from collections.abc import Collection, Mapping
from pathlib import Path

import polars as pl

_METADATA_KEY = "ncssb"
OUTPUT_METADATA = {_METADATA_KEY: "output"}
"""The Parquet metadata that marks a table as an output."""

# Tables without the metadata, such as those of version 0.1, are recognized by their columns.
_SENTENCE_COLUMNS = ["book", "position", "text"]
_TRIPLE_COLUMNS = {"id", "idiom", "sense", "idiomatic", "correct", "incorrect", "origin"}
_DIRECTORY_SIGNATURES = (
    {"triples.parquet", "semeval.csv", "README.md"},  # an exported data set
    {"candidates.parquet", "first.xlsx"},  # a review
    {"modules.json", "config_sentence_transformers.json"},  # a model
    {"books.parquet", "work"},  # a study's results
)


def is_own_table(columns: list[str], metadata: Mapping[str, str] | Mapping[bytes, bytes]) -> bool:
    """Return whether ncssb wrote a Parquet file that has these `columns` and this `metadata`."""
    is_marked = _METADATA_KEY in metadata or _METADATA_KEY.encode() in metadata
    return is_marked or columns == _SENTENCE_COLUMNS or _TRIPLE_COLUMNS.issubset(columns)


def is_own_file(path: Path) -> bool:
    """Return whether the file at `path` is a Parquet table that ncssb wrote."""
    try:
        columns = pl.scan_parquet(path, glob=False).collect_schema().names()
        with path.open("rb") as stream:
            return is_own_table(columns, pl.read_parquet_metadata(stream))
    except pl.exceptions.PolarsError:
        return False


def is_own_directory(entry_names: Collection[str]) -> bool:
    """Return whether ncssb wrote a directory whose entries have the names `entry_names`."""
    return any(signature.issubset(entry_names) for signature in _DIRECTORY_SIGNATURES)
