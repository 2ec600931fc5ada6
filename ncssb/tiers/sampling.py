"""Selecting a data set's rows: the top of a ranking, a random control, or a union."""

from hashlib import blake2b
from pathlib import Path

import polars as pl

from ncssb.errors import InputError
from ncssb.sources.semeval import read_example_rows, read_similarities
from ncssb.storage.provenance import DatasetSummary
from ncssb.storage.schemas import ROLES, TRIPLES
from ncssb.tiers.decontamination import drop_evaluation_sentences


def take_top(
    triples: pl.DataFrame, ranking: pl.DataFrame, percent: int, base_table: pl.LazyFrame
) -> pl.DataFrame:
    """Select the highest-scoring triples. Ties are broken by ID, so smaller tiers are subsets.

    Args:
        triples: The rows to select from.
        ranking: A table with the schema `RANKING`.
        percent: The size of the result, as a percentage of the rows of `base_table`, rounded down.
        base_table: The table that `percent` refers to, normally Bronze.

    Returns:
        The selected rows by descending score.
    """
    row_count = base_table.select(pl.len()).collect().item() * percent // 100
    ranked = ranking.join(triples.select("id"), on="id", how="semi")
    best = ranked.sort("score", "id", descending=[True, False]).head(row_count)
    return best.select("id").join(triples, on="id", maintain_order="left")


def draw_random(bronze: pl.DataFrame, reference: pl.DataFrame, name: str) -> pl.DataFrame:
    """Return a deterministic random sample of `bronze`, with as many rows as `reference`.

    Raises:
        InputError: `bronze` has too few rows. The message names the data set `name`.
    """
    _check_row_count(bronze, len(reference), name)
    return _shuffle(bronze).head(len(reference))


def draw_matched(bronze: pl.DataFrame, reference: pl.DataFrame, name: str) -> pl.DataFrame:
    """Return a random sample of `bronze` with the size and idiom distribution of `reference`.

    If `bronze` has too few rows of an idiom, the other idioms of `reference` fill the difference,
    so that both data sets train for the same number of steps. The sample is deterministic.

    Raises:
        InputError: `bronze` has too few rows of these idioms for the data set `name`.
    """
    pool = _shuffle(bronze.join(reference.group_by("idiom").len("quota"), on="idiom"))
    missing = reference.join(bronze, on="idiom", how="anti")["idiom"].drop_nulls().unique().sort()
    if len(pool) < len(reference) and len(missing):
        raise InputError(
            f"{name} needs {len(reference)} rows, but Bronze has {len(pool)} for these idioms. "
            f"It lacks {len(missing)} of the {reference['idiom'].n_unique()} idioms, such as "
            f"'{missing[0]}'. Add books, or use the control `random`, which draws from any idiom."
        )
    _check_row_count(pool, len(reference), name)
    quota_fraction = pl.int_range(1, pl.len() + 1).over("idiom") / pl.col("quota")
    return pool.sort(quota_fraction, maintain_order=True).head(len(reference)).drop("quota")


def _check_row_count(pool: pl.DataFrame, row_count: int, name: str) -> None:
    if len(pool) < row_count:
        raise InputError(
            f"{name} needs {row_count} rows, but Bronze has {len(pool)} to draw from. Add books."
        )


def _shuffle(triples: pl.DataFrame) -> pl.DataFrame:
    # IDs are hashed again because rankings break ties by ID, and a control must be independent.
    keys = [blake2b(key.encode(), digest_size=8).digest() for key in triples["id"]]
    return triples.sort(pl.Series(keys, dtype=pl.Binary))


def select_data(
    tiers: list[pl.DataFrame], pairs: pl.DataFrame, name: str
) -> tuple[pl.DataFrame, DatasetSummary]:
    """Build a training set. All training triples pass through this function.

    Args:
        tiers: The tables of triples to combine. A union of several is deduplicated.
        pairs: The evaluation pairs, whose sentences are removed.
        name: The data set's name.

    Returns:
        The triples, and a summary with the number of rows that were removed.

    Raises:
        InputError: `tiers` is not empty, but no triple remains.
    """
    union = pl.concat([pl.DataFrame(schema=TRIPLES), *tiers])
    if len(tiers) > 1:
        union = union.unique(ROLES, keep="first", maintain_order=True)
    decontaminated = drop_evaluation_sentences(union, pairs, ROLES)
    if tiers and decontaminated.is_empty():
        raise InputError(f"The data set {name} is empty. Add books, or take a larger percentage.")
    return decontaminated, DatasetSummary(
        name=name, evaluation_rows_removed=len(union) - len(decontaminated)
    )


def select_examples(path: Path, pairs: pl.DataFrame) -> pl.DataFrame:
    """Read the examples at `path`, without those that contain a sentence of `pairs`."""
    return drop_evaluation_sentences(read_example_rows(path), pairs, ROLES)


def select_sts(sts: Path, pairs: pl.DataFrame) -> pl.DataFrame:
    """Read the STS Benchmark file `sts`, without the rows that contain a sentence of `pairs`."""
    return drop_evaluation_sentences(read_similarities(sts), pairs, ["first", "second"])
