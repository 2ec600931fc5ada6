"""The tasks of rules/tiers.smk."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from ncssb.errors import InputError
from ncssb.experiments.datasets import CONTROLS, ControlSpec
from ncssb.workflow.signatures import Input, Output
from ncssb.workflow.tasks.tables import read_table, scan_table
lazy from ncssb.ranking import lexical_overlap
lazy from ncssb.tiers import annotation, holdout, sampling


def rank_by_word_overlap(
    triples: Input[Path], examples: Input[Path], ranking: Output[Path]
) -> None:
    """Score `triples` by their lexical overlap with `examples`."""
    scores = lexical_overlap.rank_by_word_overlap(read_table(triples), read_table(examples))
    scores.write_parquet(ranking)


def take_top(
    triples: Input[Path],
    ranking: Input[Path],
    bronze: Input[Path],
    tier: Output[Path],
    percent: int,
) -> None:
    """Select the best-ranked `triples`, as many as `percent` of the rows of `bronze`."""
    top = sampling.take_top(read_table(triples), read_table(ranking), percent, scan_table(bronze))
    top.write_parquet(tier)


def take_top_at_size(
    triples: Input[Path],
    ranking: Input[Path],
    reference: Input[Path],
    tier: Output[Path],
    name: str,
) -> None:
    """Select the best-ranked `triples`, as many as `reference` has rows."""
    reference_rows = scan_table(reference).select("id").collect()
    top = sampling.take_top(read_table(triples), read_table(ranking), 100, reference_rows.lazy())
    if len(top) < len(reference_rows):
        raise InputError(
            f"{name} needs {len(reference_rows)} rows, but its ranking has {len(top)}. Add books."
        )
    top.write_parquet(tier)


def draw_control(
    bronze: Input[Path],
    reference: Input[Path],
    tier: Output[Path],
    control: Annotated[ControlSpec, BeforeValidator(CONTROLS.parse_spec)],
    name: str,
) -> None:
    """Sample as many rows of `bronze` as `reference` has."""
    control.draw_sample(read_table(bronze), read_table(reference), name).write_parquet(tier)


def import_review(
    review_directory: Input[Path], triples: Output[Path], agreement: Output[Path]
) -> None:
    """Read the accepted triples and the annotator agreement from review sheets."""
    table, annotator_agreement = annotation.import_review(review_directory)
    table.write_parquet(triples)
    annotator_agreement.write(agreement)


def hold_out_idioms(triples: Input[Path], pairs: Input[list[Path]], tier: Output[Path]) -> None:
    """Remove the idioms of the evaluation pairs from `triples`."""
    holdout.hold_out_idioms(read_table(triples), read_table(pairs)).write_parquet(tier)


def select_data(
    tiers: Input[list[Path]],
    pairs: Input[list[Path]],
    data: Output[Path],
    summary: Output[Path],
    name: str,
) -> None:
    """Write the union of `tiers` without the rows that contain an evaluation sentence."""
    tables = [read_table(tier) for tier in tiers]
    table, dataset_summary = sampling.select_data(tables, read_table(pairs), name)
    table.write_parquet(data)
    dataset_summary.write(summary)
