"""Storing cleaned books once, and partitioning them into shards.

A *pack* is a Parquet file of the books of one source, in row groups by hash bucket. A *shard* lists
the books in some buckets, so it changes only when one of its own books does.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from zlib import crc32

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ncssb.corpus.cleaning import Book
from ncssb.corpus.deduplication import assign_book_ids, mark_duplicates
from ncssb.corpus.outputs import OUTPUT_METADATA
from ncssb.corpus.processing import process_books
from ncssb.corpus.records import DEFAULT_TEXT_COLUMN
from ncssb.corpus.reporting import count_drops, describe_drops
from ncssb.corpus.tabulation import check_output_path
from ncssb.errors import InputError
from ncssb.storage.enums import DropReason
from ncssb.storage.provenance import CorpusSummary
from ncssb.storage.schemas import CATALOGUE, conform_to_schema

_logger = logging.getLogger(__name__)

BUCKET_COUNT = 256
_BUFFER_BYTES = 96 * 2**20
_BATCH_BYTES = 16 * 2**20
_PACK_SCHEMA = pa.schema(
    {"bucket": pa.int32(), "book": pa.string(), "sha256": pa.string(), "body": pa.large_binary()},
    metadata=OUTPUT_METADATA,
)


def get_bucket(book: str) -> int:
    """Return the hash bucket, below `BUCKET_COUNT`, of the book whose name is `book`."""
    return crc32(book.encode()) % BUCKET_COUNT


def pack_books(
    source: Path, pack: Path, name: str, text_column: str = DEFAULT_TEXT_COLUMN
) -> pl.DataFrame:
    """Clean the books of one source in a single pass.

    Args:
        source: A file, directory or archive.
        pack: The Parquet file to write the usable books to.
        name: The pack's name, which `read_shard` expects to be the stem of its file name.
        text_column: The column or key that contains the text of a record.

    Returns:
        A `CATALOGUE` table of all books in `source`, including the dropped ones.

    Raises:
        InputError: `source` is missing, corrupt or empty, or `pack` would overwrite a part of it.
    """
    check_output_path(pack, [source])
    catalogues = []
    buffered: defaultdict[int, list[dict[str, object]]] = defaultdict(list)
    byte_count = 0
    with pq.ParquetWriter(
        pack, _PACK_SCHEMA, compression="zstd", use_dictionary=False, write_statistics=["bucket"]
    ) as writer:

        def flush_buffer() -> None:
            for bucket in sorted(buffered):
                writer.write_table(pa.Table.from_pylist(buffered[bucket], _PACK_SCHEMA))
            buffered.clear()

        for catalogue, hashed_books in process_books([source], _hash_books, text_column):
            digests = (digest for _, digest in hashed_books)
            column = ["" if reason else next(digests) for reason in catalogue["dropped"]]
            catalogues.append(catalogue.with_columns(sha256=pl.Series(column, dtype=pl.String)))
            for book, digest in hashed_books:
                bucket = get_bucket(book.book)
                buffered[bucket].append({"bucket": bucket, "sha256": digest, **book._asdict()})
                byte_count += len(book.body)
            if byte_count > _BUFFER_BYTES:
                flush_buffer()
                byte_count = 0
        flush_buffer()
    return pl.concat(catalogues).with_columns(pack=pl.lit(name))


def _hash_books(books: list[Book]) -> list[tuple[Book, str]]:
    return [(book, sha256(book.body).hexdigest()) for book in books]


def shard_books(
    catalogues: pl.DataFrame, shards: list[Path], shard_count: int, ebooks: Path | None = None
) -> tuple[pl.DataFrame, CorpusSummary]:
    """Deduplicate the books, and write the list of books in each shard.

    Args:
        catalogues: The concatenated catalogues of all packs.
        shards: The Parquet file to write for each shard.
        shard_count: The number of shards.
        ebooks: A file of ebook numbers. Other books in Project Gutenberg packs are excluded.

    Returns:
        The deduplicated catalogue, and the numbers of kept and dropped books.

    Raises:
        InputError: No book is usable.
    """
    if ebooks:
        catalogues = _filter_by_ebook_number(catalogues, ebooks.read_text("utf-8-sig").split())
    catalogue = mark_duplicates(catalogues)
    _logger.info("%s", describe_drops(catalogue))
    kept = catalogue.filter(pl.col("dropped").is_null()).select("book", "sha256", "pack")
    kept = kept.with_columns(id=assign_book_ids(kept))
    shard_indices = pl.Series([get_bucket(book) % shard_count for book in kept["book"]])
    for shard_index, shard in enumerate(shards):
        kept.filter(shard_indices == shard_index).write_parquet(shard)
    return catalogue, CorpusSummary(book_count=len(kept), drop_counts=count_drops(catalogue))


def _filter_by_ebook_number(catalogue: pl.DataFrame, numbers: list[str]) -> pl.DataFrame:
    book = pl.col("book")
    unlisted = pl.col("pack").str.starts_with("gutenberg") & ~book.is_in(numbers)
    missing = pl.DataFrame({"book": sorted(set(numbers) - set(catalogue["book"]))}).cast(pl.String)
    missing = missing.with_columns(file=book, dropped=pl.lit(DropReason.MISSING))
    return pl.concat([catalogue.filter(~unlisted), conform_to_schema(missing, CATALOGUE)])


def read_shard(shard: pl.DataFrame, packs: Path) -> Iterator[list[Book]]:
    """Yield the books that `shard` lists, in one or more batches of bounded size.

    Args:
        shard: A table that `shard_books` wrote.
        packs: The directory of the pack files.

    Raises:
        InputError: A pack file is missing.
    """
    batch: list[Book] = []
    byte_count = 0
    for (name,), listed in sorted(shard.partition_by("pack", as_dict=True).items()):
        ids = {
            (book, digest): book_id
            for book, digest, book_id in listed["book", "sha256", "id"].rows()
        }
        for book in _read_pack(packs / f"{name}.parquet", ids):
            batch.append(book)
            byte_count += len(book.body)
            if byte_count > _BATCH_BYTES:
                yield batch
                batch, byte_count = [], 0
    yield batch


def _read_pack(path: Path, pending_ids: dict[tuple[str, str], str]) -> Iterator[Book]:
    """Yield the books whose name and hash are a key of `pending_ids`, under their unique IDs."""
    if not path.exists():
        raise InputError(f"{path}: has been deleted. Run again with `--forcerun pack_books`.")
    buckets = {get_bucket(book) for book, _ in pending_ids}
    pack = pq.ParquetFile(path)
    for group_index in range(pack.num_row_groups):
        if pack.metadata.row_group(group_index).column(0).statistics.min in buckets:
            for row in pack.read_row_group(group_index).to_pylist():
                if book_id := pending_ids.pop((row["book"], row["sha256"]), None):
                    yield Book(book_id, path.name, row["body"])
