"""Finding the sentences that contain any of many phrases, without splitting whole books.

One Hyperscan pass, whose speed hardly depends on the number of phrases, selects the paragraphs
to split. This prefilter can return false positives but no false negatives, so callers confirm each
match with `compile_phrase_regex`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import hyperscan
import polars as pl

from ncssb.corpus.cleaning import Book
from ncssb.corpus.sentences import decode_passages
from ncssb.text.normalization import fold_for_search
from ncssb.text.sentences import null_unless_has_letters, split_sentences
from ncssb.text.spans import Span

# ASCII letters and digits to lower case, and every other byte to a space, so offsets are kept.
_FOLD_TABLE = bytes(ord(chr(b).lower()) if b < 128 and chr(b).isalnum() else 32 for b in range(256))
_WIDE_GAP = b"    "


@dataclass(frozen=True)
class SentenceLimits:
    """Inclusive bounds on a mined sentence's length. The defaults are those of the paper's code."""

    min_words: int = 5
    max_characters: int = 149


class PhraseSearch:
    """A reusable search index of `phrases`."""

    def __init__(self, phrases: Iterable[str]) -> None:
        table = pl.DataFrame({"phrase": sorted(set(phrases))}, schema={"phrase": pl.String})
        self._phrases = table.with_columns(key=fold_for_search(pl.col("phrase")))
        self._keys_by_pattern: defaultdict[bytes, list[str]] = defaultdict(list)
        for phrase, key in self._phrases.iter_rows():
            for pattern in _build_prefilter_patterns(phrase):
                self._keys_by_pattern[pattern].append(key)
        self._patterns = list(self._keys_by_pattern)
        self._database = hyperscan.Database()
        if self._patterns:
            pattern_ids = list(range(len(self._patterns)))
            self._database.compile(self._patterns, ids=pattern_ids, literal=True)

    def find_sentences(self, books: Sequence[Book], limits: SentenceLimits) -> pl.DataFrame:
        """Find the sentences in `books` that may contain a phrase.

        Returns:
            One row for each sentence and phrase: `book`, `text`, `previous`, `next` and `phrase`.
            `previous` and `next` may be null for a sentence that is too long for `limits`.
        """
        spans: list[tuple[Book, int, int]] = []
        found_keys: set[str] = set()
        # Threads cannot share scratch space.
        scratch = hyperscan.Scratch(self._database) if self._patterns else None
        for book in map(_remove_soft_hyphens, books):
            if scratch is None or not (hits := self._scan(book.body, scratch)):
                continue
            found_keys.update(*(self._keys_by_pattern[pattern] for _, pattern in hits))
            paragraphs = _find_paragraphs(book.body, (position for position, _ in hits))
            spans += [(book, *span) for span in paragraphs]
        text, passage = pl.col("text"), pl.col("passage")
        # polars builds a faster automaton for few keys.
        keys = pl.Series(sorted(found_keys), dtype=pl.String).implode()
        matches = (
            pl.DataFrame(
                {"text": decode_passages([book.body[start:end] for book, start, end in spans])}
            )
            .with_row_index("passage")
            .with_columns(split_sentences(text))
            .explode("text")
            .with_columns(
                previous=pl.when(passage.shift(1) == passage).then(text.shift(1)),
                next=pl.when(passage.shift(-1) == passage).then(text.shift(-1)),
            )
            .with_columns(key=fold_for_search(text).str.extract_many(keys, overlapping=True))
            .filter(pl.col("key").list.len() > 0)
            .explode("key")
            .unique(maintain_order=True)
            .join(self._phrases, on="key", maintain_order="left_right")
        )
        names, preceding_paragraphs, following_paragraphs = [], [], []
        is_usable = text.str.len_chars() <= limits.max_characters
        for passage_index, lacks_previous, lacks_next in matches.select(
            passage, pl.col("previous", "next").is_null() & is_usable
        ).iter_rows():
            book, start, end = spans[passage_index]
            names.append(book.book)
            preceding_paragraphs.append(
                _get_previous_paragraph(book.body, start) if lacks_previous else b""
            )
            following_paragraphs.append(_get_next_paragraph(book.body, end) if lacks_next else b"")
        neighbors = pl.DataFrame(
            {"text": decode_passages([*preceding_paragraphs, *following_paragraphs])}
        ).select(split_sentences(text))["text"]
        before, after = neighbors[: len(names)].list.last(), neighbors[len(names) :].list.first()
        return matches.with_columns(
            book=pl.Series(names, dtype=pl.String),
            previous=null_unless_has_letters(pl.coalesce("previous", before)),
            next=null_unless_has_letters(pl.coalesce("next", after)),
        ).select("book", "text", "previous", "next", "phrase")

    def _scan(self, body: bytes, scratch: hyperscan.Scratch) -> list[tuple[int, bytes]]:
        """Return each prefilter match in `body`: the offset of its first word, and its pattern."""
        hits = []

        def record_match(pattern_id: int, _start: int, end: int, *_: object) -> None:
            pattern = self._patterns[pattern_id]
            hits.append((end - len(pattern.lstrip()), pattern))

        self._database.scan(body.translate(_FOLD_TABLE), record_match, scratch=scratch)
        return hits


def _find_paragraphs(body: bytes, positions: Iterable[int]) -> list[Span]:
    separator, spans, end = _detect_paragraph_separator(body), [], 0
    for position in sorted(positions):
        if position >= end:
            end = _find_paragraph_end(body, position, separator)
            spans.append((_find_paragraph_start(body, position, separator), end))
    return spans


def _remove_soft_hyphens(book: Book) -> Book:
    return book._replace(body=book.body.replace(b"\xc2\xad", b"")) if 0xAD in book.body else book


def _build_prefilter_patterns(phrase: str) -> list[bytes]:
    """Return folded byte strings, one of which occurs wherever `phrase` does, with any separators.

    They use the longest two adjacent words, since long words are rare.
    """
    words = phrase.encode().translate(_FOLD_TABLE).split()
    if len(words) < 2:
        return [b" %b " % b"".join(words)]
    first, second = max(pairwise(words), key=lambda pair: len(pair[0] + pair[1]))
    narrow = [b" %b%b%b " % (first, b" " * gap, second) for gap in range(1, len(_WIDE_GAP))]
    wide = b" " + first + _WIDE_GAP if len(first) > len(second) else _WIDE_GAP + second + b" "
    return [*narrow, wide]


def _detect_paragraph_separator(body: bytes) -> bytes:
    # A missed separator only lengthens a passage, because split_sentences also splits there.
    return b"\n\r\n" if b"\r" in body[:200] else b"\n\n"


def _find_paragraph_start(body: bytes, position: int, separator: bytes) -> int:
    start = body.rfind(separator, 0, position)
    return start if start >= 0 else 0


def _find_paragraph_end(body: bytes, position: int, separator: bytes) -> int:
    end = body.find(separator, position)
    return end if end >= 0 else len(body)


def _get_previous_paragraph(body: bytes, end: int) -> bytes:
    start = end
    while start > 0 and not body[start:end].strip():
        start = _find_paragraph_start(body, start, _detect_paragraph_separator(body))
    return body[start:end]


def _get_next_paragraph(body: bytes, start: int) -> bytes:
    end = start
    while end < len(body) and not body[start:end].strip():
        end = _find_paragraph_end(body, end + 1, _detect_paragraph_separator(body))
    return body[start:end]
