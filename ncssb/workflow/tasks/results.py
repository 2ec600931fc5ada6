"""The tasks of rules/results.smk."""

from pathlib import Path

from ncssb.storage.provenance import (
    AnnotatorAgreement,
    CorpusSummary,
    DatasetSummary,
    ModelReference,
)
from ncssb.workflow.signatures import Input, Output
from ncssb.workflow.tasks.tables import read_table, scan_table
lazy from ncssb.evaluation import scoring
lazy from ncssb.evaluation.detection_result import DetectionResult
lazy from ncssb.evaluation.result import ExperimentDescription, ExperimentResult, RunRecord
lazy from ncssb.evaluation.submission import write_submission
lazy from ncssb.report import page as report_page


def score_experiment(
    pairs: Input[list[Path]],
    pair_sources: Input[list[Path]],
    similarities: Input[list[Path]],
    runs: Input[list[Path]],
    triples: Input[Path],
    dataset_summary: Input[Path],
    hashed_inputs: Input[list[Path]],
    encoder_reference: Input[Path | None],
    generator_reference: Input[Path | None],
    corpus_summary: Input[Path | None],
    agreement: Input[Path | None],
    result: Output[Path],
    replicates: Output[Path],
    submissions: Output[list[Path]],
    description: ExperimentDescription,
    replicate_count: int,
) -> None:
    """Write an experiment's result, its bootstrap replicates and one submission per split."""
    experiment_result, replicate_table = scoring.score_experiment(
        read_table(pairs),
        [read_table(path) for path in similarities],
        [RunRecord.read(path) for path in runs],
        read_table(triples),
        DatasetSummary.read(dataset_summary),
        hashed_inputs,
        description,
        replicate_count,
        ModelReference.read(encoder_reference) if encoder_reference else None,
        ModelReference.read(generator_reference) if generator_reference else None,
        CorpusSummary.read(corpus_summary) if corpus_summary else None,
        AnnotatorAgreement.read(agreement) if agreement else None,
    )
    experiment_result.write(result)
    replicate_table.write_parquet(replicates)
    first_run = read_table(similarities[0])
    splits = sorted(experiment_result.scores)
    for split, source, path in zip(splits, pair_sources, submissions, strict=True):
        write_submission(first_run.filter(split=split), source, description.setting, path)


def write_report(
    results: Input[list[Path]],
    replicates: Input[list[Path]],
    tiers: Input[list[Path]],
    detection: Input[Path | None],
    page: Output[Path],
    summary: Output[Path],
    findings: Output[Path],
    sizes: Output[Path],
    figures: Output[list[Path]],
    split: str,
    exhibits: list[str],
) -> None:
    """Write the report's page, its CSV files and one figure for each of `exhibits`."""
    report_page.write_report(
        [ExperimentResult.read(path) for path in results],
        [read_table(path) for path in replicates],
        [scan_table(path) for path in tiers],
        split,
        exhibits,
        page,
        summary,
        findings,
        sizes,
        figures,
        DetectionResult.read(detection) if detection else None,
    )
