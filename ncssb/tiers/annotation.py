"""Making a new Gold set: two reviewers label each candidate, and a third resolves disagreements.

A review is a directory with `candidates.parquet` and the sheets `first`, `second` and `third`.
No function here overwrites or deletes a sheet.
"""

from pathlib import Path

import polars as pl
import xlsxwriter
lazy from sklearn.metrics import cohen_kappa_score

from ncssb.errors import InputError
from ncssb.sources.spreadsheet import Column, raise_on_invalid_rows, read_table
from ncssb.storage.atomic import write_atomically
from ncssb.storage.enums import Origin
from ncssb.storage.provenance import AnnotatorAgreement
from ncssb.storage.schemas import ROLES, TRIPLES, conform_to_schema

_SUFFIXES = (".xlsx", ".xls", ".ods", ".csv", ".tsv", ".txt")
_VERDICTS = {
    **dict.fromkeys(["yes", "y", "1", "1.0", "true", "accept", "accepted"], True),
    **dict.fromkeys(["no", "n", "0", "0.0", "false", "reject", "rejected"], False),
}
# The prefix prevents a spreadsheet from parsing an ID such as 12e45 as a number.
_SHEET_ID = "c" + pl.col("id")


def export_review(candidates: pl.DataFrame, directory: Path) -> None:
    """Create a review of the triples `candidates` in `directory`, with two blank sheets.

    Raises:
        InputError: `directory` exists and is not empty.
    """
    if directory.exists() and any(directory.iterdir()):
        raise InputError(f"{directory}: is not empty. A review needs a directory of its own.")
    with write_atomically(directory) as temporary_path:
        temporary_path.mkdir()
        conform_to_schema(candidates, TRIPLES).write_parquet(temporary_path / "candidates.parquet")
        for name in ("first", "second"):
            _write_sheet(candidates, temporary_path / f"{name}.xlsx")


def compare_reviews(directory: Path) -> AnnotatorAgreement:
    """Compare the first two sheets of the review in `directory`.

    Any disagreements are written to `third.xlsx`, unless a third sheet exists.

    Returns:
        The observed agreement and Cohen's kappa.

    Raises:
        InputError: A file is missing, or a sheet lacks a valid verdict for a candidate.
    """
    annotated = _read_annotations(directory)
    disagreements = annotated.filter(pl.col("first") != pl.col("second"))
    if len(disagreements) and not _find_sheets(directory, "third"):
        with write_atomically(directory / "third.xlsx") as temporary_path:
            _write_sheet(disagreements, temporary_path)
    return _measure_agreement(annotated)


def import_review(directory: Path) -> tuple[pl.DataFrame, AnnotatorAgreement]:
    """Read the completed review in `directory`.

    Returns:
        The accepted triples, and the agreement between the first two reviewers.

    Raises:
        InputError: A file is missing, or a sheet lacks a valid verdict for a candidate.
    """
    annotated = _read_annotations(directory)
    agreed = pl.col("first") == pl.col("second")
    accepted = annotated.filter(agreed, "first")["id"].to_list()
    if len(disagreements := annotated.filter(~agreed)):
        accepted += disagreements.filter(_read_verdicts(directory, "third", disagreements))[
            "id"
        ].to_list()
    gold = annotated.filter(pl.col("id").is_in(accepted)).with_columns(
        origin=pl.lit(Origin.REVIEWED)
    )
    return conform_to_schema(gold, TRIPLES), _measure_agreement(annotated)


def _measure_agreement(annotated: pl.DataFrame) -> AnnotatorAgreement:
    first, second = annotated["first"].to_numpy(), annotated["second"].to_numpy()
    agreement_count = int((first == second).sum())
    # With a single label, chance agreement is 1 and kappa is undefined.
    has_both_labels = len({*first, *second}) == 2
    return AnnotatorAgreement(
        candidate_count=len(annotated),
        disagreement_count=len(annotated) - agreement_count,
        agreement=agreement_count / len(annotated),
        kappa=cohen_kappa_score(first, second) if has_both_labels else None,
    )


def _read_annotations(directory: Path) -> pl.DataFrame:
    if not (directory / "candidates.parquet").exists():
        raise InputError(
            f"{directory}: has no candidates.parquet. Make it with `ncssb review export`."
        )
    candidates = pl.read_parquet(directory / "candidates.parquet", glob=False)
    verdicts = {name: _read_verdicts(directory, name, candidates) for name in ("first", "second")}
    return candidates.with_columns(**verdicts)


def _find_sheets(directory: Path, name: str) -> list[Path]:
    return [
        path for path in sorted(directory.glob(f"{name}.*")) if path.suffix.lower() in _SUFFIXES
    ]


def _read_verdicts(directory: Path, name: str, candidates: pl.DataFrame) -> pl.Series:
    """Return the verdicts of the sheet `name`, in the order of `candidates`.

    A completed sheet that was saved in another format takes precedence over the blank original.
    """
    columns = {"id": Column("id"), "accept": Column("accept(ed)?", nullable=True)}
    if not (paths := _find_sheets(directory, name)):
        raise InputError(
            f"{directory}: has no sheet '{name}'. `ncssb review compare` writes 'third'."
        )
    sheets = {path: read_table(path, columns) for path in paths}
    completed_paths = [path for path in paths if sheets[path]["accept"].count()] or paths[:1]
    if len(completed_paths) > 1:
        raise InputError(
            f"{completed_paths[0]} and {completed_paths[1].name} are both filled in. Keep one here."
        )
    path = completed_paths[0]
    verdict = pl.col("accept").str.to_lowercase().replace_strict(_VERDICTS, default=None)
    sheet = sheets[path].with_columns(pl.col("id").str.to_lowercase(), verdict=verdict)
    raise_on_invalid_rows(
        path, sheet.filter(~pl.col("id").is_first_distinct()), "the ID {id} is used twice"
    )
    expected_ids = candidates.select(id=_SHEET_ID.str.to_lowercase())
    matched = expected_ids.join(sheet, on="id", how="left", maintain_order="left")
    if len(missing := matched.filter(pl.col("row").is_null())):
        raise InputError(f"{path}: lacks {len(missing)} candidates, such as {missing['id'][0]}.")
    raise_on_invalid_rows(
        path, matched.filter(pl.col("accept").is_null()), "has no verdict. Write yes or no"
    )
    raise_on_invalid_rows(
        path, matched.filter(pl.col("verdict").is_null()), "'{accept}' is neither yes nor no"
    )
    return matched["verdict"]


def _write_sheet(candidates: pl.DataFrame, path: Path) -> None:
    table = candidates.select(_SHEET_ID.alias("id"), pl.lit(None).alias("accept"), "idiom", *ROLES)
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet("review")
        text_format = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        sheet.set_column(0, 2, 18, text_format)
        sheet.set_column(3, 5, 50, text_format)
        sheet.freeze_panes(1, 0)
        sheet.data_validation(1, 1, len(table), 1, {"validate": "list", "source": ["yes", "no"]})
        for row, cells in enumerate([table.columns, *table.rows()]):
            for column, cell in enumerate(cells):
                if cell is not None:
                    # Unlike write(), this never interprets a leading "=" as a formula.
                    sheet.write_string(row, column, cell)
