"""Reading the rows of any SemEval file."""

from pathlib import Path

import polars as pl

from ncssb.errors import InputError
from ncssb.sources.spreadsheet import (
    Column,
    optional,
    raise_on_invalid_rows,
    read_table,
)

_LANGUAGE_COLUMNS = {"language": optional("language")}


def read_english_rows(path: Path, columns: dict[str, Column]) -> pl.DataFrame:
    """Read `columns` like `read_table`. If the file has a `Language` column, keep only English.

    Raises:
        InputError: The file is malformed, has an invalid language code, or has no English rows.
    """
    table = read_table(path, columns | _LANGUAGE_COLUMNS)
    language = pl.col("language").str.to_lowercase()
    if not table["language"].is_null().all():
        raise_on_invalid_rows(
            path, table.filter(language.is_null()), "has nothing in column 'Language'"
        )
        is_known = language.str.contains("^([a-z]{2}([-_][a-z]{2})?|english|portuguese|galician)$")
        raise_on_invalid_rows(
            path, table.filter(~is_known), "'{language}' is not a language code such as EN"
        )
        table = table.filter(language.str.starts_with("en"))
    if table.is_empty():
        raise InputError(f"{path}: has no rows whose Language is EN.")
    return _normalize_ids(table)


def read_pair_languages(path: Path) -> pl.DataFrame:
    """Read `ID` and `Language` from every row. English, or no language, becomes `EN`.

    Raises:
        InputError: The file is malformed.
    """
    table = _normalize_ids(
        read_table(path, {"ID": Column("id", nullable=True)} | _LANGUAGE_COLUMNS)
    )
    language = pl.col("language").fill_null("EN").str.to_uppercase()
    return table.select("ID", Language=language.str.replace("^EN.*", "EN"))


def _normalize_ids(table: pl.DataFrame) -> pl.DataFrame:
    ids = pl.col("^(ID|otherID)$")  # a spreadsheet may have turned 83910 into 83910.0
    return table.with_columns(ids.str.replace(r"^(\d+)[.,]0+$", "$1"))
