"""Text summaries of a table of triples."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ncssb.corpus.records import DEFAULT_TEXT_COLUMN
from ncssb.corpus.tabulation import tabulate_books
from ncssb.errors import InputError, format_suggestion
from ncssb.mining.bronze import MatchDropReason, Miner
from ncssb.mining.search import SentenceLimits
from ncssb.storage.schemas import ROLES


def describe_triples(triples: pl.DataFrame, sample_count: int, idiom: str | None = None) -> str:
    """Return a sample of the triples, followed by the row count of each idiom.

    Args:
        triples: A table with the schema `TRIPLES`.
        sample_count: The maximum number of triples to show.
        idiom: If it is given, only this idiom's rows are described.

    Raises:
        InputError: No triple has `idiom`.
    """
    if idiom is not None:
        if idiom not in triples["idiom"]:
            raise InputError(
                f"No triple has '{idiom}'. {format_suggestion(idiom, triples['idiom'].unique())}"
            )
        triples = triples.filter(idiom=idiom)
    lines = []
    for row in triples.sample(min(max(sample_count, 0), len(triples)), seed=0).iter_rows(
        named=True
    ):
        lines.append(
            f"{row['idiom']} ({row['origin']}{', book ' + row['book'] if row['book'] else ''})"
        )
        lines += [*(f"  {role:<10} {row[role]}" for role in ROLES if row[role]), ""]
    counts = triples.group_by("idiom").len().sort("len", "idiom", descending=[True, False])
    lines.append(f"{len(triples):,} triples of {len(counts)} idioms")
    return "\n".join(lines + [f"{count:>9,}  {name}" for name, count in counts.rows()])


def describe_gaps(
    triples: pl.DataFrame,
    lexicon: pl.DataFrame,
    books: Sequence[Path],
    text_column: str = DEFAULT_TEXT_COLUMN,
) -> str:
    """Return a list of the idioms that have no triples, each with the reason.

    Args:
        triples: A table with the schema `TRIPLES`.
        lexicon: A table with the schema `LEXICON`.
        books: Sources to search for the missing senses, which gives more specific reasons.
        text_column: The column or key that contains the text of a record in `books`.
    """
    missing = lexicon.join(triples, on="idiom", how="anti", maintain_order="left")
    outcomes = _find_match_outcomes(missing, books, text_column)
    lines = [f"\n{len(missing)} idioms of the lexicon have no rows"]
    for idiom, literal, senses in missing.rows():
        quoted = " or ".join(f"'{sense}'" for sense in senses)
        if not senses:
            reason = "the lexicon gives it no sense to search for"
        elif {sense.lower() for sense in senses} <= {idiom.lower(), (literal or "").lower()}:
            reason = (
                "its sense is the idiom or its literal meaning, so the sentences would not differ"
            )
        elif not books:
            reason = f"no sentence with {quoted} was mined or chosen (--books tells which)"
        elif None in outcomes[idiom]:
            reason = "the books give triples for it, but this table took none"
        elif outcomes[idiom] & {MatchDropReason.TOO_LONG, MatchDropReason.TOO_SHORT}:
            reason = f"{quoted} occurs only in sentences that are too long or too short"
        elif outcomes[idiom]:
            reason = f"{quoted} occurs only where substituting the idiom would change nothing"
        else:
            reason = f"the books never say {quoted}"
        lines.append(f"  {idiom}: {reason}")
    return "\n".join(lines)


def _find_match_outcomes(
    lexicon: pl.DataFrame, books: Sequence[Path], text_column: str
) -> defaultdict[str, set[str | None]]:
    """Return the drop reasons of each idiom's matches, with None for each triple."""
    outcomes: defaultdict[str, set[str | None]] = defaultdict(set)
    if books and lexicon["senses"].list.len().sum():
        miner = Miner(lexicon, SentenceLimits())
        with tabulate_books(books, miner.find_matches, text_column) as matches:
            for idiom, reason in matches.select("idiom", "dropped").unique().collect().rows():
                outcomes[idiom].add(reason)
    return outcomes
