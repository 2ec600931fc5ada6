"""Deduplicating books: one file for each ebook number, and one ebook number for each work."""

import heapq
import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from zlib import crc32

import polars as pl
from ahocorasick_rs import BytesAhoCorasick

from ncssb.errors import InputError
from ncssb.storage.enums import DropReason

_SKETCH_SIZE = 32
_MIN_DUPLICATE_OVERLAP = 0.8
_MIN_EDITION_OVERLAP = 0.7
# With fewer shingles than this, another edition may have too few to fill the same level.
_AMPLE_SHINGLE_COUNT = 2 * _SKETCH_SIZE
_MIN_SHINGLE_COUNT = 8
_LEVEL_SHIFT = 60  # a sketch value is its level, followed by this many bits of hash
_EXACT_LEVEL = 3

_ANCHOR = BytesAhoCorasick([b"z"])  # several times as fast as a regex
_SHINGLE = re.compile(rb"\0([^\0]{16})")
# Each anchor is about ten times as frequent in English as the one of the previous level.
_DENSE_SHINGLES = {1: re.compile(rb"k(?=(.{24}))"), 2: re.compile(rb"e(?=(.{24}))")}
_LOWERCASE_TABLE = bytes(range(256)).lower()
_NON_LETTER_BYTES = bytes(set(range(1, 256)) - set(string.ascii_letters.encode()))
_NON_ALPHANUMERIC_BYTES = _NON_LETTER_BYTES.translate(None, string.digits.encode())


def sketch_text(body: bytes, match_short_editions: bool = False) -> tuple[int, ...]:
    """Return a MinHash sketch of `body` that does not depend on line wrapping or punctuation.

    A shingle is the letters that follow an anchor letter. Level 0 anchors on "z", which is rare
    enough to make long books cheap. A text too short for any level is hashed whole.

    Args:
        body: UTF-8 text.
        match_short_editions: Whether to add levels with more frequent anchors for a short text.
            Otherwise it matches only texts that differ in whitespace.
    """
    windows = [body[start : start + 48] for _, start, _ in _ANCHOR.find_matches_as_indexes(body)]
    letters = b"\0".join([b"", *windows]).translate(None, _NON_LETTER_BYTES)
    shingles = set(_SHINGLE.findall(letters))
    sketch = _hash_shingles(shingles, 0) if len(shingles) >= _SKETCH_SIZE else []
    if match_short_editions and len(shingles) < _AMPLE_SHINGLE_COUNT:
        characters = body.translate(_LOWERCASE_TABLE, _NON_ALPHANUMERIC_BYTES)
        for level, pattern in _DENSE_SHINGLES.items():
            shingles = set(pattern.findall(characters))
            if len(shingles) >= (_SKETCH_SIZE if level == 1 else _MIN_SHINGLE_COUNT):
                sketch += _hash_shingles(shingles, level)
            if len(shingles) >= _AMPLE_SHINGLE_COUNT:
                break
    if not sketch:
        digest = sha256(body.translate(None, string.whitespace.encode())).digest()
        sketch = [_EXACT_LEVEL << _LEVEL_SHIFT | int.from_bytes(digest[:7])]
    return tuple(sketch)


def _hash_shingles(shingles: Iterable[bytes], level: int) -> list[int]:
    hashes = heapq.nsmallest(_SKETCH_SIZE, set(map(crc32, shingles)))
    return [level << _LEVEL_SHIFT | value for value in hashes]


class _SketchIndex:
    """The sketches of the books that are kept so far."""

    def __init__(self) -> None:
        self._entries_by_value: defaultdict[int, list[int]] = defaultdict(list)
        self._entries: list[tuple[str, int]] = []  # a file, and the size of one of its levels

    def add_unless_duplicate(self, file: str, sketch: Sequence[int]) -> str | None:
        """Return the indexed file that `sketch` duplicates, or else index it and return None."""
        levels = defaultdict(list)
        for value in sketch:
            levels[value >> _LEVEL_SHIFT].append(value)
        for level, values in levels.items():
            threshold = _MIN_EDITION_OVERLAP if level else _MIN_DUPLICATE_OVERLAP
            overlaps = Counter(entry for value in values for entry in self._entries_by_value[value])
            for entry, overlap in overlaps.most_common(1):
                other_file, other_size = self._entries[entry]
                if overlap >= threshold * max(len(values), other_size):
                    return other_file
        for values in levels.values():
            for value in values:
                self._entries_by_value[value].append(len(self._entries))
            self._entries.append((file, len(values)))
        return None


def mark_duplicates(catalogue: pl.DataFrame) -> pl.DataFrame:
    """Return `catalogue` sorted, with `dropped` set for all but one copy of each book.

    The result does not depend on the order of the rows.

    Raises:
        InputError: Every book is dropped.
    """
    file = pl.col("file")
    ordered = catalogue.sort(
        pl.col("book").cast(pl.Int64, strict=False),
        file.str.contains(r"(^|/)old/"),
        # Gutenberg's UTF-8 files first, then Latin-1, then ASCII, which has lost its accents.
        ~file.str.contains(r"(pg\d+|-0)\.txt$"),
        ~file.str.ends_with("-8.txt"),
        "file",
        "sha256",
        "pack",
        nulls_last=True,
    )
    files_by_number: dict[str, str] = {}
    index = _SketchIndex()
    reasons = []
    for book, name, sketch, reason in ordered.select("book", "file", "sketch", "dropped").rows():
        if reason is None:
            has_number = book != name
            original = files_by_number.get(book) if has_number else None
            if original := original or index.add_unless_duplicate(name, sketch):
                reason = DropReason.DUPLICATE.format_detail(f"of {original}")
            elif has_number:
                files_by_number[book] = name
        reasons.append(reason)
    if None not in reasons:
        name, reason = ordered.select("file", "dropped").row(0)
        raise InputError(
            f"There is no usable book among {len(reasons)}. The first is {name} ({reason})."
        )
    return ordered.with_columns(dropped=pl.Series(reasons, dtype=pl.String))


def assign_book_ids(kept: pl.DataFrame) -> pl.Series:
    """Return a unique ID for each row of `kept`, a `CATALOGUE` table without dropped books.

    An ID is the value of `book`. Where that is shared, `pack` is its prefix; and where that is
    shared too, as by two members of an archive, a number is its suffix.
    """
    book = pl.col("book")
    occurrence = pl.int_range(1, pl.len() + 1).over("book")
    return (
        kept.with_columns(
            book=pl.when(book.is_unique()).then(book).otherwise(pl.col("pack") + "/" + book)
        )
        .select(pl.when(occurrence == 1).then(book).otherwise(pl.format("{}#{}", book, occurrence)))
        .to_series()
    )
