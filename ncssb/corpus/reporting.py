"""Counting and describing the files and documents that were left out of a corpus."""

from collections.abc import Mapping

import polars as pl

from ncssb.storage.enums import DropReason

_MAX_NAMES_PER_REASON = 5
_REASON = pl.col("dropped").str.extract("^([^:]+)")


def describe_drops(catalogue: pl.DataFrame) -> str:
    """Return a line for each of the first few books dropped for each reason, then the counts.

    A *document* is one record of a file, such as a row of a table.
    """
    dropped = catalogue.drop_nulls("dropped")
    named = dropped.group_by(_REASON.alias("reason"), maintain_order=True).head(
        _MAX_NAMES_PER_REASON
    )
    lines = [f"Skipped {file}: {reason}." for file, reason in named["file", "dropped"].rows()]
    is_document = pl.col("file").str.contains(r":\d+$")
    counts = [
        format_counts(noun, count_drops(rows))
        for noun, rows in [
            ("file", dropped.filter(~is_document)),
            ("document", dropped.filter(is_document)),
        ]
        if len(rows)
    ]
    kept = f"Kept {len(catalogue) - len(dropped):,} of {len(catalogue):,} books"
    return "\n".join([*lines, f"{kept}; left out {' and '.join(counts) or 'none'}."])


def count_drops(catalogue: pl.DataFrame) -> dict[str, int]:
    """Return the number of dropped books for each `DropReason` value that occurs, sorted by key."""
    counts = catalogue.drop_nulls("dropped").group_by(_REASON).len().sort("dropped")
    return {DropReason(reason).value: count for reason, count in counts.rows()}


def format_counts(noun: str, counts: Mapping[str, int], plural_suffix: str = "s") -> str:
    """Return the total of `counts` and its parts, such as "3 files (2 copy, 1 empty)"."""
    total = sum(counts.values())
    parts = ", ".join(f"{count:,} {reason}" for reason, count in counts.items())
    return f"{total:,} {noun}{plural_suffix * (total != 1)}" + (f" ({parts})" if parts else "")
