"""Reading SemEval's evaluation pairs, labels and submissions."""

from pathlib import Path

import polars as pl

from ncssb.errors import InputError
from ncssb.sources.lexicon import raise_on_unmatchable_idioms
from ncssb.sources.semeval.rows import read_english_rows
from ncssb.sources.spreadsheet import (
    Column,
    parse_numbers,
    raise_on_invalid_rows,
)
from ncssb.storage.enums import PairKind
from ncssb.storage.schemas import PAIRS, conform_to_schema

_PAIR_COLUMNS = {
    "ID": Column("id"),
    "MWE1": Column("mwe1?|idiom", nullable=True),
    "sentence1": Column("sentence1"),
    "sentence2": Column("sentence2"),
}
_LABEL_COLUMNS = {
    "ID": Column("id"),
    "DataID": Column("dataid"),
    "sim": Column("sim", nullable=True),
    "otherID": Column("otherid", nullable=True),
}
_SUBMISSION_COLUMNS = {
    "ID": Column("id"),
    "Setting": Column("setting"),
    "Sim": Column("sim", nullable=True),
}


def _raise_on_duplicate_ids(path: Path, table: pl.DataFrame) -> None:
    raise_on_invalid_rows(
        path, table.filter(~pl.col("ID").is_first_distinct()), "the ID {ID} is used twice"
    )


def read_labels(path: Path) -> pl.DataFrame:
    """Read a label file.

    Returns:
        The columns `id`, `kind`, and either `label` or `other`, the ID of the pair whose predicted
        similarity is the label.

    Raises:
        InputError: The file is malformed, repeats an ID, or has a row with no label.
    """
    table = read_english_rows(path, _LABEL_COLUMNS)
    _raise_on_duplicate_ids(path, table)
    unlabeled = table.filter(pl.col("sim").is_null() & pl.col("otherID").is_null())
    raise_on_invalid_rows(path, unlabeled, "has neither sim nor otherID")
    is_sts = pl.col("DataID").str.to_lowercase().str.contains(r"^[^.]*\.[^.]*\.sts(\.|$)")
    return table.select(
        id="ID",
        kind=pl.when(is_sts).then(pl.lit(PairKind.STS)).otherwise(pl.lit(PairKind.IDIOM)),
        label=parse_numbers(table, "sim", path),
        other=pl.when(pl.col("sim").is_null()).then("otherID"),
    )


def read_pairs(path: Path, labels: Path | pl.DataFrame, split: str = "dev") -> pl.DataFrame:
    """Read evaluation pairs with their labels.

    Args:
        path: A file in the evaluation format.
        labels: A label file, or a `SIMILARITIES` table from which to derive the labels.
        split: The value for the column `split`.

    Returns:
        A table with the schema `PAIRS`. A pair without a label has the kind `PairKind.HELPER`.

    Raises:
        InputError: A file is malformed, or the pairs and the labels do not correspond.
    """
    table = read_english_rows(path, _PAIR_COLUMNS)
    _raise_on_duplicate_ids(path, table)
    pairs = table.select("row", id="ID", idiom="MWE1", first="sentence1", second="sentence2")
    if isinstance(labels, Path):
        label_table = read_labels(labels)
        if missing_ids := {*label_table["id"], *label_table["other"].drop_nulls()} - set(
            pairs["id"]
        ):
            raise InputError(f"{path}: lacks the pair {min(missing_ids)}, which {labels} names.")
    else:
        label_table = _derive_labels(pairs, labels, path)
    labeled = pairs.join(label_table, on="id", how="left", maintain_order="left")
    with_kinds = labeled.with_columns(
        pl.col("kind").fill_null(PairKind.HELPER), split=pl.lit(split)
    )
    return conform_to_schema(with_kinds, PAIRS)


def validate_pair_idioms(path: Path) -> None:
    """Raise an `InputError` if a file in the evaluation format has an idiom that cannot match."""
    raise_on_unmatchable_idioms(path, read_english_rows(path, _PAIR_COLUMNS), "MWE1")


def _derive_labels(pairs: pl.DataFrame, sts: pl.DataFrame, path: Path) -> pl.DataFrame:
    """Infer labels. A pair with no idiom is an STS pair, or the helper (E_c, E_i) of (E, E_i)."""
    sentences = ["first", "second"]
    scored = pairs.filter(pl.col("idiom").is_null()).join(
        sts.unique(sentences, keep="last"), on=sentences, how="left", maintain_order="left"
    )
    with_idiom = pairs.drop_nulls("idiom")
    helpers = scored.filter(pl.col("label").is_null())
    raise_on_invalid_rows(
        path,
        helpers.join(with_idiom, on="second", how="anti"),
        "the pair has no idiom or STS score, and no idiom pair has its sentence2. "
        "Supply a label file, or STS files that have the pair",
    )
    targets = helpers.unique("second", keep="first").select("second", other="id")
    idiom_labels = with_idiom.join(targets, on="second", how="left").select(
        "id",
        "other",
        kind=pl.lit(PairKind.IDIOM),
        label=pl.when(pl.col("other").is_null()).then(1.0),
    )
    sts_labels = scored.drop_nulls("label").select("id", "label", kind=pl.lit(PairKind.STS))
    return pl.concat([idiom_labels, sts_labels], how="diagonal")


def read_submission(path: Path, setting: str | None = None) -> pl.DataFrame:
    """Read the columns `id` and `similarity` from a file in the submission format.

    Args:
        path: The file to read.
        setting: The value of `Setting` to select. By default, the only one with similarities.

    Raises:
        InputError: The file is malformed, or the setting is ambiguous or has no similarities.
    """
    table = read_english_rows(path, _SUBMISSION_COLUMNS).drop_nulls("Sim")
    settings = table["Setting"].unique().sort().to_list()
    if setting is None and len(settings) > 1:
        raise InputError(f"{path}: fills in {' and '.join(settings)}. Choose one with --setting.")
    if setting is not None:
        table = table.filter(pl.col("Setting") == setting)
    if table.is_empty():
        raise InputError(f"{path}: has no English similarities for {setting or 'any setting'}.")
    _raise_on_duplicate_ids(path, table)
    return table.select(id="ID", similarity=parse_numbers(table, "Sim", path))
