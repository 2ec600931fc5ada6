"""Making one table from a corpus in a single pass, without the workflow's shards."""

import logging
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from ncssb.corpus.cleaning import Book
from ncssb.corpus.deduplication import assign_book_ids, mark_duplicates
from ncssb.corpus.directories import list_files
from ncssb.corpus.outputs import OUTPUT_METADATA, is_own_file
from ncssb.corpus.processing import process_books
from ncssb.corpus.records import DEFAULT_TEXT_COLUMN
from ncssb.corpus.reporting import describe_drops
from ncssb.errors import InputError
from ncssb.storage.atomic import write_atomically

type BatchFunction = Callable[[list[Book]], pl.DataFrame]
"""A thread-safe function from a batch of books, possibly empty, to a table with a column `book`."""


def check_output_path(output: Path, inputs: Iterable[Path]) -> None:
    """Raise an error if writing the file `output` would overwrite one of `inputs`.

    Files are compared by identity, so links and other spellings of a path are detected. `output`
    may be inside an input directory if it is new, or if it is an earlier output.

    Raises:
        InputError: `output` is a directory, an input, or a book in an input directory.
    """
    if not (target := output.resolve()).exists():
        return
    if target.is_dir():
        raise InputError(f"{output}: is a directory, but the output is a file.")
    for source in inputs:
        if source.is_dir() and is_own_file(target):
            continue
        for file in map(Path, list_files(source)):
            if file.exists() and file.samefile(target):
                raise InputError(
                    f"{output}: would overwrite the input {file}. Choose another name."
                )


def write_output_table(table: pl.LazyFrame, output: Path) -> None:
    """Stream `table` atomically to the Parquet file `output`, with `OUTPUT_METADATA`."""
    with write_atomically(output) as temporary_path:
        table.sink_parquet(temporary_path, metadata=OUTPUT_METADATA)


def write_book_table(
    sources: Sequence[Path],
    process: BatchFunction,
    output: Path,
    *,
    text_column: str = DEFAULT_TEXT_COLUMN,
    other_inputs: Iterable[Path] = (),
) -> None:
    """Write the rows of `tabulate_books` to Parquet, in bounded memory.

    Args:
        sources: Files, directories or archives.
        process: The function to apply to each batch of books.
        output: The file to write.
        text_column: The column or key that contains the text of a record.
        other_inputs: Further files that `output` must not overwrite, such as a lexicon.

    Raises:
        InputError: `output` is an input, a source is missing or corrupt, or no book is usable.
    """
    check_output_path(output, [*sources, *other_inputs])
    with tabulate_books(sources, process, text_column) as rows:
        write_output_table(rows, output)


@contextmanager
def tabulate_books(
    sources: Sequence[Path], process: BatchFunction, text_column: str = DEFAULT_TEXT_COLUMN
) -> Iterator[pl.LazyFrame]:
    """Apply `process` to all books, keep the rows of one copy of each, and log what was left out.

    Duplicates are known only at the end, so the rows are written to disk to bound memory use.

    Args:
        sources: Files, directories or archives.
        process: The function to apply to each batch of books.
        text_column: The column or key that contains the text of a record.

    Yields:
        A lazy scan of the rows, in which `book` is a unique ID. Its files are deleted on exit.

    Raises:
        InputError: A source is missing or corrupt, or no book is usable.
    """

    def process_by_index(books: list[Book]) -> pl.DataFrame:
        # Duplicates can share a name, so rows are keyed by batch index until deduplication.
        return process(
            [book._replace(book=str(book_index)) for book_index, book in enumerate(books)]
        )

    with tempfile.TemporaryDirectory(prefix="ncssb-") as temporary_directory:
        catalogues, part_paths = [], []
        batches = process_books(sources, process_by_index, text_column)
        for batch_index, (catalogue, rows) in enumerate(batches):
            book_index = (pl.col("dropped").is_null().cum_sum() - 1).cast(pl.String)
            catalogues.append(catalogue.with_columns(key=f"{batch_index}/" + book_index))
            part_paths.append(Path(temporary_directory, f"{batch_index}.parquet"))
            rows.with_columns(book=f"{batch_index}/" + pl.col("book")).write_parquet(
                part_paths[-1], compression="lz4", statistics=False
            )
        catalogue = mark_duplicates(pl.concat(catalogues))
        logging.getLogger(__name__).warning("%s", describe_drops(catalogue))
        kept = catalogue.filter(pl.col("dropped").is_null())
        yield (
            pl.scan_parquet(part_paths, glob=False)
            .filter(pl.col("book").is_in(kept["key"].implode()))
            .with_columns(pl.col("book").replace_strict(kept["key"], assign_book_ids(kept)))
        )
