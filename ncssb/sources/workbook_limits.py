"""Rejecting a workbook that would exhaust memory, before it is loaded.

The workbook reader allocates every cell of the rectangle from A1 to a sheet's last value. A failed
allocation aborts the process, so the rectangle is measured from the XML first.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
lazy from xml.etree import ElementTree

from ncssb.errors import InputError

MAX_FILE_BYTES = 512 * 2**20
MAX_EMPTY_CELLS = 5_000_000


def check_workbook_size(path: Path) -> None:
    """Check the size of the zipped workbook (xlsx or ods) at `path`.

    Raises:
        InputError: It expands to over `MAX_FILE_BYTES`, or a sheet is too sparse.
        zipfile.BadZipFile: The archive is corrupt.
        SyntaxError: A sheet is not valid XML.
    """
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
            raise InputError(f"{path}: expands to over {MAX_FILE_BYTES >> 20} MB.")
        for name in archive.namelist():
            if name == "content.xml" or re.search(r"worksheets/[^/]+\.xml$", name):
                list_cells = _list_ods_cells if name == "content.xml" else _list_xlsx_cells
                row_count = column_count = value_count = 0
                with archive.open(name) as stream:
                    for row, column in list_cells(stream):
                        row_count, column_count = max(row_count, row), max(column_count, column)
                        value_count += 1
                check_sheet_size(path, row_count, column_count, value_count)


def check_sheet_size(path: Path, row_count: int, column_count: int, value_count: int = 0) -> None:
    """Raise InputError if a sheet of these dimensions has over `MAX_EMPTY_CELLS` empty cells."""
    if row_count * column_count - value_count > MAX_EMPTY_CELLS:
        raise InputError(
            f"{path}: a sheet has values as far as row {row_count:,} and column {column_count:,}, "
            f"over the limit of {MAX_EMPTY_CELLS:,} empty cells. Delete the outlying cells."
        )


def _list_xlsx_cells(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    """Yield the one-based row and column of each cell that has a value."""
    row = 0
    for _, element in ElementTree.iterparse(stream):
        if element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 1)), 0
            for cell in element:
                column += 1
                if reference := re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", "")):
                    letters = enumerate(reversed(reference[1]))
                    column = sum(26**power * (ord(letter) - 64) for power, letter in letters)
                    row = int(reference[2])
                if len(cell):
                    yield row, column
            element.clear()


def _list_ods_cells(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    """Yield the one-based last row and column of each run of cells that has a value."""
    namespace, row = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}", 0
    for _, element in ElementTree.iterparse(stream):
        if element.tag == f"{namespace}table":
            row = 0
        elif element.tag == f"{namespace}table-row":
            row, column = row + int(element.get(f"{namespace}number-rows-repeated", 1)), 0
            for cell in element:
                column += int(cell.get(f"{namespace}number-columns-repeated", 1))
                if len(cell) or any(key.endswith("}value-type") for key in cell.attrib):
                    yield row, column
            element.clear()
