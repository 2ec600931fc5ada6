"""Processing a corpus in parallel batches, in bounded memory."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import polars as pl
lazy from tqdm import tqdm

from ncssb.corpus.archives import read_texts
from ncssb.corpus.cleaning import Book, clean_book
from ncssb.corpus.directories import ARCHIVE_SUFFIXES
from ncssb.corpus.records import DEFAULT_TEXT_COLUMN, RawText, ReadOptions
from ncssb.errors import InputError
from ncssb.storage.enums import DropReason
from ncssb.storage.schemas import CATALOGUE

_BATCH_BYTES = 8 * 2**20
_MAX_THREADS = 8

type _Batch = list[tuple[str, RawText]]
"""Texts, each with the path that its name is relative to."""


def process_books[T](
    sources: Sequence[Path],
    process: Callable[[list[Book]], T],
    text_column: str = DEFAULT_TEXT_COLUMN,
) -> Iterator[tuple[pl.DataFrame, T]]:
    """Clean the books in `sources` and apply `process` to each batch.

    A table that ncssb wrote is left out, unless it is the only source.

    Args:
        sources: Files, directories or archives.
        process: A thread-safe function of a batch's books, without the dropped ones.
        text_column: The column or key that contains the text of a record.

    Yields:
        Each batch's `CATALOGUE` table and the result of `process`, in the order of the input.
        The table's `pack` is the directory or archive that `file` is relative to, and its
        `sha256` is null.

    Raises:
        InputError: A source is missing, corrupt or empty, or is a table without `text_column`.
    """

    def process_batch(batch: _Batch) -> tuple[pl.DataFrame, T]:
        books = [clean_book(raw) for _, raw in batch]
        entries = [
            (book.book, book.file, None, book.sketch, book.dropped, root)
            for book, (root, _) in zip(books, batch, strict=True)
        ]
        catalogue = pl.DataFrame(entries, schema=CATALOGUE, orient="row")
        return catalogue, process([book for book in books if not book.dropped])

    if not sources:
        raise InputError("No books were given.")
    thread_count = min(pl.thread_pool_size(), _MAX_THREADS)
    pending: deque[Future[tuple[pl.DataFrame, T]]] = deque()
    with ThreadPoolExecutor(thread_count + 1) as pool:
        for batch in _batch_by_bytes(_show_progress(_read_sources(sources, text_column))):
            pending.append(pool.submit(process_batch, batch))
            if len(pending) > thread_count + 1:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _read_sources(sources: Sequence[Path], text_column: str) -> Iterator[tuple[str, RawText]]:
    options = ReadOptions(text_column, read_own_output=len(sources) == 1 and sources[0].is_file())
    for source in sources:
        is_container = source.is_dir() or source.suffix.lower() in ARCHIVE_SUFFIXES
        root = str(source if is_container else source.parent)
        text = None
        for text in read_texts(source, options):
            reason = text.drop_reason if text.name == source.name and not is_container else None
            if reason and DropReason.parse(reason) == DropReason.NO_TEXT_COLUMN:
                raise InputError(f"{source}: has {reason}.")
            yield root, text
        if text is None:
            raise InputError(f"{source}: contains no files.")


def _show_progress(texts: Iterable[tuple[str, RawText]]) -> Iterator[tuple[str, RawText]]:
    # Even a disabled progress bar starts a process for its lock, which takes a tenth of a second.
    if not sys.stderr or not sys.stderr.isatty():
        yield from texts
        return
    with tqdm(desc="Reading books", unit="B", unit_scale=True) as progress:
        for root, text in texts:
            progress.update(len(text.content))
            yield root, text


def _batch_by_bytes(texts: Iterable[tuple[str, RawText]]) -> Iterator[_Batch]:
    batch, batch_bytes = [], 0
    for root, text in texts:
        batch.append((root, text))
        batch_bytes += len(text.content)
        if batch_bytes >= _BATCH_BYTES:
            yield batch
            batch, batch_bytes = [], 0
    if batch:
        yield batch
