"""Reading a lexicon: each idiom with its literal meaning and any number of senses."""

from pathlib import Path

import polars as pl

from ncssb.errors import InputError
from ncssb.sources.spreadsheet import Column, optional, raise_on_invalid_rows, read_table
from ncssb.storage.schemas import LEXICON, conform_to_schema
from ncssb.text.entries import PatternError, validate_entry
from ncssb.text.normalization import normalize_idiom_column, normalize_phrase_column

_COLUMNS = {
    "idiom": Column("idioms?|multiwordexpression|mwe1?|phrase|expression|compound"),
    "literal": optional(
        "literal(meaning|sense)?", suggestions=("literal", "literal meaning"), has_phrases=True
    ),
    "senses": optional(
        r"((nonliteral|figurative|idiomatic)?(meaning|sense|definition|paraphrase)s?|nonliteral|figurative)\d*",
        repeats=True,
        has_phrases=True,
        suggestions=("sense", "meaning", "figurative meaning", "non literal meaning"),
    ),
}


def read_lexicon(path: Path) -> pl.DataFrame:
    """Read a lexicon from a spreadsheet.

    An idiom's senses may be in separate columns, separated by semicolons, or in additional rows.
    Rows whose idioms are equal after `normalize_idiom` are merged under the first spelling.

    Returns:
        A table with the schema `LEXICON`.

    Raises:
        InputError: The table is malformed, or an idiom can never match or has two literal meanings.
    """
    table = read_table(path, _COLUMNS).with_columns(
        normalize_phrase_column(pl.col("idiom", "literal")),
        pl.col("senses")
        .list.join(";")
        .str.split(";")
        .list.eval(normalize_phrase_column(pl.element())),
    )
    raise_on_invalid_rows(
        path, table.filter(~pl.col("idiom").str.contains(r"\p{L}")), "'{idiom}' has no letters"
    )
    raise_on_unmatchable_idioms(path, table, "idiom")
    idiom_key = normalize_idiom_column(pl.col("idiom")).alias("key")
    literals = pl.col("literal").drop_nulls()
    raise_on_invalid_rows(
        path,
        table.filter(literals.n_unique().over(idiom_key) > 1),
        "'{idiom}' is listed with more than one literal meaning",
    )
    merged = table.group_by(idiom_key, maintain_order=True).agg(
        pl.col("idiom").first(), literals.first(), pl.col("senses").explode()
    )
    senses = pl.col("senses").list.filter(pl.element() != "").list.unique(maintain_order=True)
    return conform_to_schema(merged.with_columns(senses), LEXICON)


def list_idioms(lexicon: pl.DataFrame) -> pl.DataFrame:
    """Return `lexicon` with its literal meanings and senses set to null."""
    return conform_to_schema(lexicon.select("idiom"), LEXICON)


def raise_on_unmatchable_idioms(path: Path, table: pl.DataFrame, column: str) -> None:
    """Raise an `InputError` for the first row of `table` whose `column` can never match a text."""
    first_rows = table.drop_nulls(column).unique(column, keep="first", maintain_order=True)
    for row, idiom in first_rows["row", column].rows():
        try:
            validate_entry(idiom)
        except PatternError as error:
            raise InputError(f"{path}, row {row}: '{idiom}' can never match: {error}.") from error
