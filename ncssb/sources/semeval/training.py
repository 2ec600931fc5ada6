"""Reading training data: SemEval's format, which Gold shares, and the STS Benchmark's."""

from pathlib import Path

import polars as pl

from ncssb.errors import InputError
from ncssb.sources.lexicon import raise_on_unmatchable_idioms
from ncssb.sources.semeval.rows import read_english_rows
from ncssb.sources.spreadsheet import (
    Column,
    optional,
    parse_numbers,
    raise_on_invalid_rows,
    read_headerless,
)
from ncssb.storage.enums import Origin
from ncssb.storage.schemas import SIMILARITIES, TRIPLES, conform_to_schema
from ncssb.text.matching import find_idiom

_EXAMPLE_COLUMNS = {
    "id": optional("id"),
    "MWE1": Column("mwe1?|idiom"),
    "sentence_1": Column("sentence1"),
    "sentence_2": Column("sentence2"),
    "sim": Column("sim", nullable=True),
    "alternative_1": optional("alternative1"),
    "previous": optional("sentenceprevious"),
    "next": optional("sentencenext"),
}


def read_example_rows(path: Path, correct_first: bool = False) -> pl.DataFrame:
    """Read one triple for each English row of a file in the training format.

    Where `sim` is 1, SemEval writes E and then E_c, and Gold the reverse. The sentence with more
    occurrences of the idiom is taken to be E.

    Args:
        path: The file to read.
        correct_first: Whether `sentence_1` is E_c when the numbers of occurrences are equal.

    Returns:
        A table with the schema `TRIPLES`.

    Raises:
        InputError: The file is malformed, has no English rows, or has an idiom that can never
            match.
    """
    table = read_english_rows(path, _EXAMPLE_COLUMNS)
    sim = pl.col("sim")
    table = table.with_columns(sim.replace({"none": None, "nan": None, "NaN": None}))
    table = table.with_columns(parse_numbers(table, "sim", path))
    raise_on_invalid_rows(path, table.filter(sim != 1), "sim is {sim}, but must be 1 or None")
    raise_on_invalid_rows(
        path,
        table.filter(sim.is_null() & pl.col("alternative_1").is_null()),
        "sim is None, so alternative_1 must contain the correct paraphrase",
    )
    raise_on_unmatchable_idioms(path, table, "MWE1")
    rows = []
    for row in table.iter_rows(named=True):
        first, second = row["sentence_1"], row["sentence_2"]
        if row["sim"] is None:
            sentences = {"idiomatic": first, "correct": row["alternative_1"], "incorrect": second}
        else:
            first_count, second_count = (len(find_idiom(row["MWE1"], s)) for s in (first, second))
            if second_count + correct_first > first_count:
                first, second = second, first
            sentences = {"idiomatic": first, "correct": second, "incorrect": None}
        rows.append(row | sentences | {"idiom": row["MWE1"], "id": row["id"] or str(row["row"])})
    return conform_to_schema(pl.DataFrame(rows, infer_schema_length=None), TRIPLES)


def read_examples(
    path: Path, correct_first: bool = False, origin: str = Origin.SEMEVAL
) -> pl.DataFrame:
    """Read a file like `read_example_rows`, and merge the rows that have the same E and E_c.

    `origin` is stored in the column of that name, and is the prefix of each unique `id`.
    """
    rows = read_example_rows(path, correct_first)
    merged = rows.group_by("idiom", "idiomatic", "correct", maintain_order=True).agg(
        pl.col("id").first(), pl.col("incorrect", "previous", "next").drop_nulls().first()
    )
    duplicate_index = pl.int_range(pl.len()).over("id")
    unique_id = (
        pl.when(duplicate_index == 0)
        .then("id")
        .otherwise(pl.format("{}.{}", "id", duplicate_index))
    )
    with_ids = merged.with_columns(id=f"{origin}:" + unique_id, origin=pl.lit(origin))
    return conform_to_schema(with_ids, TRIPLES)


def read_candidates(gold: Path, candidates: Path) -> pl.DataFrame:
    """Read the reviewed rows of `candidates`, with a column `accepted` for those in `gold`.

    The file does not record which rows were reviewed, so this returns all rows up to the last
    accepted one.

    Raises:
        InputError: A file is malformed, or the two files have no ID in common.
    """
    accepted = pl.col("id").is_in(read_example_rows(gold, True)["id"].implode())
    rows = read_example_rows(candidates, True).with_columns(accepted=accepted)
    if not rows["accepted"].any():
        raise InputError(f"{candidates}: shares no ID with {gold}.")
    return rows.head(rows["accepted"].arg_true()[-1] + 1)


def read_similarities(path: Path) -> pl.DataFrame:
    """Read an STS Benchmark file into `SIMILARITIES`, scaling scores from [0, 5] to [0, 1].

    Raises:
        InputError: A row does not consist of two sentences and a score from 0 to 5.
    """
    table = read_headerless(path, ["first", "second", "score"])
    table = table.with_columns(label=parse_numbers(table, "score", path) / 5)
    raise_on_invalid_rows(
        path, table.filter(~pl.col("label").is_between(0, 1)), "{score} is not from 0 to 5"
    )
    return conform_to_schema(table, SIMILARITIES)
