"""Parsing delimited text, such as CSV and TSV, whose separator is not known in advance."""

import csv
import io
from collections.abc import Callable, Sequence
from itertools import islice

from ncssb.errors import InputError

HEADER_SEARCH_ROWS = 30
_SEPARATORS = "\t,;|"  # in order of precedence
_SAMPLE_CHARACTERS = 50_000

type RowScorer = Callable[[Sequence[str]], int]
"""A function that rates how well a row's stripped cells match the header that a caller expects."""


def choose_separator(text: str, score_row: RowScorer) -> str:
    """Return the separator that gives the best-scoring row among the first rows of `text`.

    Of separators that tie, the one that splits the most rows is returned.
    """

    def rate_separator(separator: str) -> tuple[int, int]:
        lines = io.StringIO(text[:_SAMPLE_CHARACTERS], newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in islice(reader, HEADER_SEARCH_ROWS)]
        return max(map(score_row, rows), default=0), sum(len(row) > 1 for row in rows)

    return max(_SEPARATORS, key=rate_separator)


def parse_delimited(
    name: str, text: str, separator: str, max_cell_characters: int
) -> list[list[str]]:
    """Return the rows of stripped cells in `text`, the content of the file `name`.

    Raises:
        InputError: A quotation mark is misplaced, or a cell exceeds `max_cell_characters`.
    """
    rows: list[list[str]] = []
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    # The csv module has no limit per reader, so its global one is set and then restored.
    original_limit = csv.field_size_limit(max_cell_characters)
    try:
        for row in reader:
            rows.append([cell.strip() for cell in row])
    except csv.Error as error:
        if separator == "\t" and "limit" not in str(error):
            # Standard TSV has no quoting, so there a quotation mark is part of the text.
            lines.seek(0)
            return [[cell.strip() for cell in line.split("\t")] for line in lines]
        raise InputError(
            f"{name}, row {len(rows) + 1}: a quotation mark is unclosed or misplaced, or a cell "
            f"is over the limit of {max_cell_characters:,} characters ({error})."
        ) from error
    finally:
        csv.field_size_limit(original_limit)
    return rows
