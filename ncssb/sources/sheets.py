"""Reading the cells of a CSV, TSV or workbook file, in any common encoding and dialect."""

import re
import unicodedata
import zipfile
from collections.abc import Iterator
from pathlib import Path

lazy import fastexcel

from ncssb.errors import InputError
from ncssb.sources.delimited import RowScorer, choose_separator, parse_delimited
from ncssb.sources.workbook_limits import MAX_FILE_BYTES, check_sheet_size, check_workbook_size
from ncssb.storage.decoding import decode_text

MAX_CELL_CHARACTERS = 100_000
_INVISIBLE_CHARACTERS = re.compile("[\ufeff\u200b\u00ad\x00\x1a]")


def read_sheets(path: Path, score_row: RowScorer) -> Iterator[list[list[str]]]:
    """Yield the rows of stripped cells of each sheet. A delimited text file is one sheet.

    Args:
        path: The file to read.
        score_row: The function by which `choose_separator` compares separators.

    Raises:
        InputError: The file is missing, malformed, or over a size limit.
    """
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: is over {MAX_FILE_BYTES >> 20} MB, the limit for a table.")
    if path.suffix.lower() in {".xlsx", ".xls", ".ods"}:
        yield from _read_workbook(path)
        return
    if (text := decode_text(path.read_bytes())) is None:
        raise InputError(f"{path}: is not UTF-8, UTF-16 or Windows text. Save it as CSV UTF-8.")
    text = _normalize_unicode(text)
    yield parse_delimited(str(path), text, choose_separator(text, score_row), MAX_CELL_CHARACTERS)


def _normalize_unicode(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE_CHARACTERS.sub("", text).replace("\u00a0", " "))


def _read_workbook(path: Path) -> Iterator[list[list[str]]]:
    try:
        if is_zipped := zipfile.is_zipfile(path):
            check_workbook_size(path)
        workbook = fastexcel.read_excel(path)
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if not is_zipped:  # an xls sheet has at most 2**24 cells, so loading it is safe
                check_sheet_size(path, sheet.height, sheet.width)
            yield [
                [_normalize_unicode(cell).strip() if cell else "" for cell in row]
                for row in sheet.to_polars().iter_rows()
            ]
    except (fastexcel.FastExcelError, zipfile.BadZipFile, SyntaxError, ValueError) as error:
        raise InputError(f"{path}: is not a readable workbook.") from error
