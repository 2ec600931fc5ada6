"""Bronze: a triple for each sentence that contains a sense."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ncssb.corpus.cleaning import Book
from ncssb.corpus.reporting import format_counts
from ncssb.mining.search import PhraseSearch, SentenceLimits
from ncssb.storage.enums import Origin
from ncssb.storage.schemas import TRIPLES
from ncssb.text.entries import expand_entry
from ncssb.text.substitution import compile_phrase_regex, substitute
lazy from ncssb.corpus.sharding import read_shard  # pyarrow takes a tenth of a second to import


class MatchDropReason(StrEnum):
    """Why a sentence that contains a sense gives no triple."""

    DUPLICATE = "repeated sentence"
    EQUAL_SENTENCES = "unchanged by substitution"
    INSIDE_IDIOM = "already the idiom"
    TOO_LONG = "sentence too long"
    TOO_SHORT = "sentence too short"


class Miner:
    """A search index of a lexicon's senses, reusable across batches of books.

    Args:
        lexicon: A table with the schema `LEXICON`.
        limits: The bounds on the length of a mined sentence.
    """

    def __init__(self, lexicon: pl.DataFrame, limits: SentenceLimits) -> None:
        self._limits = limits
        self._idioms_by_sense: defaultdict[str, list[tuple[str, str, str | None]]] = defaultdict(
            list
        )
        for idiom, literal, senses in lexicon["idiom", "literal", "senses"].rows():
            wording = expand_entry(idiom)[0]  # without the notation of brackets and slashes
            for sense in senses:
                self._idioms_by_sense[sense].append((idiom, wording, literal))
        self._search = PhraseSearch(self._idioms_by_sense)

    def mine(self, books: Sequence[Book]) -> pl.DataFrame:
        """Return a triple for each sentence in `books`, sense in it, and idiom of that sense.

        Matches that have a `MatchDropReason` are omitted, except that duplicate triples are kept.
        """
        return self.find_matches(books).filter(pl.col("dropped").is_null()).drop("dropped")

    def find_matches(self, books: Sequence[Book]) -> pl.DataFrame:
        """Return a row for each sentence in `books`, sense in it, and idiom of that sense.

        Returns:
            The columns of `TRIPLES`, and `dropped`. Where that is a `MatchDropReason` rather than
            null, the row has no ID and no sentences.
        """
        rows: list[tuple[str | None, ...]] = []
        origin = Origin.MINED.value
        hits = self._search.find_sentences(books, self._limits)
        for book, correct, previous, next_sentence, sense in hits.iter_rows():
            regex = compile_phrase_regex(sense)
            if not (first := regex.search(correct, _find_earliest_start(correct, sense))):
                continue
            length_reason = self._check_length(correct)
            matches = [] if length_reason else [first, *regex.finditer(correct, first.end())]
            for idiom, wording, literal in self._idioms_by_sense[sense]:
                reason = length_reason
                # Replacing "clock" in "grandfather clock" would duplicate the idiom's first word.
                if (
                    not reason
                    and sense in wording
                    and compile_phrase_regex(wording).search(correct)
                ):
                    reason = MatchDropReason.INSIDE_IDIOM
                if not reason:
                    idiomatic = substitute(correct, matches, wording)
                    incorrect = substitute(correct, matches, literal) if literal else None
                    sentences = (idiomatic, correct, incorrect)
                    if len(set(sentences)) < len(sentences):
                        reason = MatchDropReason.EQUAL_SENTENCES
                if reason:
                    rows.append((None, idiom, sense, *[None] * 5, book, origin, reason.value))
                else:
                    triple = (compute_triple_id(*sentences), idiom, sense, *sentences)
                    rows.append((*triple, previous, next_sentence, book, origin, None))
        return pl.DataFrame(rows, schema={**TRIPLES, "dropped": pl.String}, orient="row")

    def _check_length(self, sentence: str) -> MatchDropReason | None:
        if len(sentence) > self._limits.max_characters:
            return MatchDropReason.TOO_LONG
        is_short = sentence.count(" ") + 1 < self._limits.min_words
        return MatchDropReason.TOO_SHORT if is_short else None


def _find_earliest_start(sentence: str, phrase: str) -> int:
    """Return an offset before which `phrase` cannot match, to spare the slower regex that part."""
    prefix = phrase[:4].lower()
    can_compare = prefix.isalpha() and len(lowercase := sentence.lower()) == len(sentence)
    return max(lowercase.find(prefix), 0) if can_compare else 0


class MatchCounts(NamedTuple):
    """The number of matches that gave a triple, and the number dropped for each reason."""

    triple_count: int
    drop_counts: dict[str, int]

    def describe(self) -> str:
        """Return the counts as one line for a log."""
        match_count = self.triple_count + sum(self.drop_counts.values())
        dropped = format_counts("match", self.drop_counts, plural_suffix="es")
        return f"Kept {self.triple_count:,} of {match_count:,} matches; left out {dropped}."


def select_triples(matches: pl.LazyFrame) -> tuple[pl.DataFrame, MatchCounts]:
    """Return the distinct triples among the rows of `Miner.find_matches`, and the counts."""
    dropped = pl.col("dropped")
    mined = matches.filter(dropped.is_null()).drop("dropped").collect()
    triples = merge_bronze(mined)
    counts = matches.drop_nulls("dropped").group_by(dropped).len().sort(dropped).collect()
    drop_counts: dict[str, int] = dict(counts.iter_rows())
    if len(mined) > len(triples):
        drop_counts[MatchDropReason.DUPLICATE.value] = len(mined) - len(triples)
    return triples, MatchCounts(len(triples), drop_counts)


def compute_triple_id(*sentences: str | None) -> str:
    """Return a 16-digit hex ID that depends only on the non-null `sentences`."""
    return blake2b("\n".join(filter(None, sentences)).encode(), digest_size=8).hexdigest()


def mine_shard(
    shard: pl.DataFrame, lexicon: pl.DataFrame, packs: Path, limits: SentenceLimits
) -> tuple[pl.DataFrame, MatchCounts]:
    """Mine the books of one shard.

    Args:
        shard: A table that `shard_books` wrote.
        lexicon: A table with the schema `LEXICON`.
        packs: The directory of the pack files.
        limits: The bounds on the length of a mined sentence.

    Returns:
        The distinct triples, sorted by ID, and the counts of kept and dropped matches.
    """
    miner = Miner(lexicon, limits)
    return select_triples(pl.concat(map(miner.find_matches, read_shard(shard, packs))).lazy())


def merge_bronze(mined: pl.DataFrame) -> pl.DataFrame:
    """Deduplicate `mined` and sort it by ID. The result does not depend on the row order."""
    ordered = mined.sort("id", "book", "previous", "next", "idiom", "sense", nulls_last=True)
    return ordered.filter(pl.col("id").is_first_distinct())
