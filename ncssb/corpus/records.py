"""Reading one text from each record of a JSON, JSON Lines, CSV, TSV or Parquet file."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, NamedTuple

lazy import pyarrow as pa
lazy import pyarrow.parquet as pq

from ncssb.corpus.outputs import is_own_table
from ncssb.errors import InputError
from ncssb.sources.delimited import HEADER_SEARCH_ROWS, choose_separator, parse_delimited
from ncssb.storage.decoding import decode_text
from ncssb.storage.enums import DropReason

DEFAULT_TEXT_COLUMN = "text"
MAX_TEXT_BYTES = 128 * 2**20
MAX_TABLE_BYTES = 512 * 2**20


class RawText(NamedTuple):
    """The undecoded content of one text. If `drop_reason` is set, `content` is empty.

    The `name` of a record is the file's name, a colon, and the record's line or row number.
    """

    name: str
    content: bytes
    drop_reason: str | None = None


class ReadOptions(NamedTuple):
    """The column or key that contains the text, and whether to read a table that ncssb wrote."""

    text_column: str = DEFAULT_TEXT_COLUMN
    read_own_output: bool = False


def _read_json_lines(name: str, stream: IO[bytes], options: ReadOptions) -> Iterator[RawText]:
    blocks = iter(lambda: stream.readline(MAX_TEXT_BYTES + 1), b"")
    lines = (line for block in blocks for line in block.splitlines())  # a line may end in CR
    return _parse_json_lines(name, lines, options)


def _parse_json_lines(name: str, lines: Iterable[bytes], options: ReadOptions) -> Iterator[RawText]:
    for line_number, line in enumerate(lines, start=1):
        if len(line) > MAX_TEXT_BYTES:
            raise InputError(
                f"{name}: line {line_number} is over {MAX_TEXT_BYTES >> 20} MB, the limit."
            )
        if line.strip():
            try:
                record = json.loads(
                    line if line.isascii() else decode_text(line) or "", strict=False
                )
            except ValueError, RecursionError:
                reason = DropReason.UNREADABLE.format_detail("not a line of JSON")
                yield RawText(f"{name}:{line_number}", b"", reason)
            else:
                yield _extract_text(f"{name}:{line_number}", record, options.text_column)


def _read_json(name: str, stream: IO[bytes], options: ReadOptions) -> Iterator[RawText]:
    if isinstance(text := _read_whole(name, stream), RawText):
        yield text
        return
    try:
        records = _list_records(json.loads(text, strict=False), options.text_column)
    except (json.JSONDecodeError, RecursionError) as error:
        if "Extra data" in str(error):  # `datasets` and Spark write JSON Lines under this suffix
            yield from _parse_json_lines(name, text.encode().splitlines(), options)
        else:
            yield RawText(name, b"", DropReason.UNREADABLE.format_detail(f"not JSON ({error})"))
        return
    texts = [
        _extract_text(f"{name}:{number}", record, options.text_column)
        for number, record in enumerate(records, start=1)
    ]
    # A file with no text at all, such as a configuration file, is reported once.
    has_text = any(raw.content for raw in texts)
    yield from texts if has_text else [raw._replace(name=name) for raw in texts[:1]]


def _list_records(document: object, text_column: str) -> list[object]:
    """Return the records of an array, or of an object that has a column or an array of them."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if (key := _find_column(list(document), text_column)) is not None:
        column = document[key]
        return list(column.values()) if isinstance(column, dict) else _list_records(column, "")
    nested_records: list[object] = [
        record
        for value in document.values()
        for record in (value if isinstance(value, list) else [value])
        if isinstance(record, dict)
    ]
    return nested_records or [document]


def _extract_text(name: str, record: object, text_column: str) -> RawText:
    if isinstance(record, dict):
        if (key := _find_column(list(record), text_column)) is None:
            return _report_missing_column(name, list(record), text_column)
        record = record[key]
    if isinstance(record, list) and all(isinstance(item, str) for item in record):
        record = "\n\n".join(record)
    if not isinstance(record, str | None):
        return RawText(name, b"", DropReason.UNREADABLE.format_detail("the text is not a string"))
    return RawText(name, (record or "").encode(errors="replace"))


def _read_delimited(name: str, stream: IO[bytes], options: ReadOptions) -> Iterator[RawText]:
    if isinstance(text := _read_whole(name, stream), RawText):
        yield text
        return

    def score_header(row: Sequence[str]) -> int:
        return len(row) if _find_column(row, options.text_column) is not None else 0

    separator = choose_separator(text, score_header)
    try:
        rows = parse_delimited(name, text, separator, MAX_TEXT_BYTES)
    except InputError as error:
        detail = str(error).removeprefix(f"{name}, ").rstrip(".")
        yield RawText(name, b"", DropReason.UNREADABLE.format_detail(detail))
        return
    header = max(rows[:HEADER_SEARCH_ROWS], key=score_header, default=[])
    if (heading := _find_column(header, options.text_column)) is None:
        yield _report_missing_column(name, header, options.text_column)
        return
    column_index, header_index = header.index(heading), rows.index(header)
    if len(header) == 1:  # with one column, a separator is part of the text
        rows = parse_delimited(name, text, "\t", MAX_TEXT_BYTES)
    for row_number, row in enumerate(rows[header_index + 1 :], start=header_index + 2):
        if any(row[len(header) :]):
            reason = DropReason.UNREADABLE.format_detail("has more cells than the header")
            yield RawText(f"{name}:{row_number}", b"", reason)
        elif any(row) and row != header:
            cell = row[column_index] if column_index < len(row) else ""
            yield RawText(f"{name}:{row_number}", cell.encode())


def _read_parquet(name: str, stream: IO[bytes], options: ReadOptions) -> Iterator[RawText]:
    try:
        file = pq.ParquetFile(stream)
        names = file.schema_arrow.names
        if not options.read_own_output and is_own_table(names, file.metadata.metadata or {}):
            yield RawText(name, b"", DropReason.OWN_OUTPUT)
        elif (column := _find_column(names, options.text_column)) is None:
            yield _report_missing_column(name, names, options.text_column)
        else:
            batches = file.iter_batches(batch_size=64, columns=[column])
            texts = (text for batch in batches for text in batch[column].cast(pa.large_binary()))
            for row_number, text in enumerate(texts, start=1):
                yield RawText(f"{name}:{row_number}", text.as_py() or b"")
    except pa.ArrowException as error:
        raise InputError(f"{name}: not a Parquet file of texts ({error}).") from error


def _read_whole(name: str, stream: IO[bytes]) -> str | RawText:
    """Return the decoded content of `stream`, or a `RawText` with the reason to drop it."""
    if len(content := stream.read(MAX_TABLE_BYTES + 1)) > MAX_TABLE_BYTES:
        detail = f"over {MAX_TABLE_BYTES >> 20} MB; use JSON Lines or Parquet"
        return RawText(name, b"", DropReason.TOO_LARGE.format_detail(detail))
    if (text := decode_text(content)) is None:
        return RawText(name, b"", DropReason.UNREADABLE.format_detail("binary data"))
    return text


def _find_column(names: Sequence[str], text_column: str) -> str | None:
    if text_column in names:
        return text_column
    return next((name for name in names if name.strip().lower() == text_column.lower()), None)


def _report_missing_column(name: str, names: Sequence[str], text_column: str) -> RawText:
    detail = f"'{text_column}' is not among {str(list(names))[:120]}; set --text-column"
    return RawText(name, b"", DropReason.NO_TEXT_COLUMN.format_detail(detail))


RECORD_READERS: dict[str, Callable[[str, IO[bytes], ReadOptions], Iterator[RawText]]] = {
    ".csv": _read_delimited,
    ".tsv": _read_delimited,
    ".json": _read_json,
    ".jsonl": _read_json_lines,
    ".ndjson": _read_json_lines,
    ".parquet": _read_parquet,
    ".pq": _read_parquet,
}
"""The reader of each file suffix."""
