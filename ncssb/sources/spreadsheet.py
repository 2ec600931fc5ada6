"""Reading named columns from a user-supplied CSV, TSV or workbook file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import dropwhile
from pathlib import Path
from typing import Any

import polars as pl

from ncssb.errors import InputError
from ncssb.sources.delimited import HEADER_SEARCH_ROWS, RowScorer
from ncssb.sources.sheets import read_sheets

_NULL_VALUES = frozenset(["", "None", "NONE", "NULL", "NA", "N/A", "n/a", "#N/A", "-"])
_NULL_WORD = "empty"  # SemEval's placeholder, which is also a valid phrase


@dataclass(frozen=True)
class Column:
    """The specification of one column of a spreadsheet.

    Attributes:
        pattern: A regex for the column's heading, in lower case and without punctuation or spaces.
        required: Whether the column must exist.
        nullable: Whether its cells may be empty.
        repeats: Whether several columns, such as "Sense 1" and "Sense 2", are read as one list.
        suggestions: Valid headings. An unknown heading that resembles one is reported as a typo.
        has_phrases: Whether its cells are words or phrases, so that "empty" is not a placeholder.
    """

    pattern: str
    required: bool = True
    nullable: bool = False
    repeats: bool = False
    suggestions: tuple[str, ...] = ()
    has_phrases: bool = False


def optional(
    pattern: str,
    repeats: bool = False,
    suggestions: tuple[str, ...] = (),
    has_phrases: bool = False,
) -> Column:
    """Return a `Column` that may be missing or have empty cells."""
    return Column(
        pattern,
        required=False,
        nullable=True,
        repeats=repeats,
        suggestions=suggestions,
        has_phrases=has_phrases,
    )


def read_table(path: Path, columns: Mapping[str, Column]) -> pl.DataFrame:
    """Read a spreadsheet whose header is within its first `HEADER_SEARCH_ROWS` rows.

    Args:
        path: The file to read.
        columns: The specification of each column, by its name in the result.

    Returns:
        The `columns` as strings, and `row`, the row number in the file for error messages.

    Raises:
        InputError: The file is unreadable, has no rows, or does not match `columns`.
    """
    required = [name for name in columns if columns[name].required]

    def score_header(row: Sequence[str]) -> int:
        """Count the matching headings. A required column outweighs all optional ones."""
        indices = _find_columns(row, columns)
        required_count = sum(bool(indices[name]) for name in required)
        return required_count * 1_000 + sum(map(len, indices.values()))

    closest_header: list[str] = []
    tables = []
    for rows in read_sheets(path, score_header):
        if (header_row := _find_header(rows, score_header)) is None:
            continue
        column_indices = _find_columns(rows[header_row], columns)
        if all(column_indices[name] for name in required):
            tables.append(_build_table(path, rows, header_row, column_indices, columns))
        closest_header = max(rows[header_row], closest_header, key=score_header)
    if len(tables) > 1:
        raise InputError(f"{path}: more than one sheet has these columns. Keep one.")
    if not tables:
        indices = _find_columns(closest_header, columns)
        missing = next(name for name in required if not indices[name])
        headings = ", ".join(filter(None, closest_header))[:200]
        found = f" The closest header has: {headings}." if headings else ""
        raise InputError(f"{path}: has no column '{missing}'.{found}")
    return tables[0]


def read_headerless(path: Path, columns: Sequence[str]) -> pl.DataFrame:
    """Read a spreadsheet by column position, from the first row whose last column is numeric.

    Returns:
        `row`, the row number in the file, and the `columns` as strings.

    Raises:
        InputError: The file is unreadable or has no such row, or a row has the wrong cell count.
    """
    width = len(columns)
    for rows in read_sheets(path, lambda row: sum(map(bool, row)) == width):
        numbered: list[tuple[Any, ...]] = [
            (number, *row) for number, row in enumerate(rows, start=1) if any(row)
        ]
        body = list(dropwhile(lambda row: not re.match(r"-?[\d.]", "".join(row[width:])), numbered))
        for number, *cells in body:
            if len(cells) < width or not all(cells[:width]) or any(cells[width:]):
                raise InputError(f"{path}, row {number}: does not have exactly {width} cells.")
        if body:
            return pl.DataFrame([row[: width + 1] for row in body], ["row", *columns], orient="row")
    raise InputError(f"{path}: has no rows of {', '.join(columns)}.")


def parse_numbers(table: pl.DataFrame, column: str, path: Path) -> pl.Series:
    """Parse the similarities in `column` as floats. A comma is read as a decimal separator.

    Raises:
        InputError: A value is not a finite number. The message names `path` and the row.
    """
    text = table[column].str.replace(",", ".", literal=True).str.replace("−", "-", literal=True)
    numbers = text.cast(pl.Float64, strict=False)
    raise_on_invalid_rows(
        path,
        table.filter(text.is_not_null() & ~numbers.is_finite().fill_null(False)),
        f"'{{{column}}}' in column '{column}' is not a number",
    )
    return numbers


def raise_on_invalid_rows(path: Path, invalid_rows: pl.DataFrame, cause: str) -> None:
    """Raise an error for the first of `invalid_rows`, unless that table is empty.

    Args:
        path: The file that the rows were read from.
        invalid_rows: A table with the column `row`.
        cause: A format string for the message, whose fields are columns of `invalid_rows`.

    Raises:
        InputError: `invalid_rows` is not empty.
    """
    if len(invalid_rows):
        row = invalid_rows.row(0, named=True)
        raise InputError(f"{path}, row {row['row']}: {cause.format(**row)}.")


def _find_header(rows: list[list[str]], score_header: RowScorer) -> int | None:
    """Return the index of the best-scoring row, or None if the first rows are all empty.

    A title such as "Idioms" matches a heading too, so the row directly below it wins a tie.
    """
    indices = [index for index, row in enumerate(rows[:HEADER_SEARCH_ROWS]) if any(row)]
    if not (scores := [score_header(rows[index]) for index in indices]):
        return None
    best = scores.index(max(scores))
    return indices[best + (scores[best] > 0 and scores[best + 1 : best + 2] == [scores[best]])]


def _find_columns(row: Sequence[str], columns: Mapping[str, Column]) -> dict[str, list[int]]:
    headings = [re.sub(r"[\W_]", "", cell.lower()) for cell in row]
    # "Sense 1" comes before "Sense 2" regardless of the column order.
    numbers = [int("0" + re.sub(r"[^0-9]", "", heading)[:9]) for heading in headings]
    order = sorted(range(len(row)), key=numbers.__getitem__)
    return {
        name: [i for i in order if re.fullmatch(column.pattern, headings[i])]
        for name, column in columns.items()
    }


def _raise_on_misspelled_headings(
    path: Path,
    header: list[str],
    column_indices: dict[str, list[int]],
    columns: Mapping[str, Column],
) -> None:
    """Reject a misspelled heading, since its optional column would otherwise be ignored."""
    suggestions = [word for column in columns.values() for word in column.suggestions]
    used_indices = {i for found in column_indices.values() for i in found}
    for i, heading in enumerate(header):
        letters = re.sub(r"[\W\d_]+", " ", heading.lower()).strip()
        if i not in used_indices and (
            matches := get_close_matches(letters, suggestions, n=1, cutoff=0.8)
        ):
            raise InputError(f"{path}: has a column '{heading}'. Did you mean '{matches[0]}'?")


def _build_table(
    path: Path,
    rows: list[list[str]],
    header_row: int,
    column_indices: dict[str, list[int]],
    columns: Mapping[str, Column],
) -> pl.DataFrame:
    header = rows[header_row]
    _raise_on_misspelled_headings(path, header, column_indices, columns)
    width = max(i for i, cell in enumerate(header) if cell) + 1
    numbers, body = [], []
    for number, row in enumerate(rows[header_row + 1 :], start=header_row + 2):
        if any(row[width:]):
            raise InputError(
                f"{path}, row {number}: has more cells than the header. "
                "Give each column a heading, and quote any text that contains the separator."
            )
        if any(row) and row != header:
            numbers.append(number)
            body.append([None if cell in _NULL_VALUES else cell for cell in row] + [None] * width)
    if not body:
        raise InputError(f"{path}: has a header but no rows.")
    table = pl.DataFrame({"row": numbers})
    for name, column in columns.items():
        nulls = {None} if column.has_phrases else {None, _NULL_WORD}
        if column.repeats:
            lists = [
                [cells[i] for i in column_indices[name] if cells[i] not in nulls] for cells in body
            ]
            table = table.with_columns(pl.Series(name, lists, pl.List(pl.String)))
            continue
        if len(column_indices[name]) > 1:
            duplicates = "' and '".join(header[i] for i in column_indices[name])
            raise InputError(f"{path}: the columns '{duplicates}' both mean '{name}'. Keep one.")
        values = [
            cells[column_indices[name][0]] if column_indices[name] else None for cells in body
        ]
        table = table.with_columns(
            pl.Series(name, [None if value in nulls else value for value in values], pl.String)
        )
        if not column.nullable:
            raise_on_invalid_rows(
                path, table.filter(pl.col(name).is_null()), f"has nothing in column '{name}'"
            )
    return table
