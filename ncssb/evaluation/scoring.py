"""Scoring the runs of one experiment."""

from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean

import polars as pl

from ncssb.evaluation.bootstrap import compute_interval, resample_metrics
from ncssb.evaluation.metrics import attach_similarities, build_metric_expressions, compute_metrics
from ncssb.evaluation.result import (
    FORMAT_VERSION,
    ExperimentDescription,
    ExperimentResult,
    MetricValues,
    RunRecord,
    SubsetScores,
    TrainingDataSummary,
)
from ncssb.storage.enums import PairKind
from ncssb.storage.hashing import hash_path
from ncssb.storage.provenance import (
    AnnotatorAgreement,
    CorpusSummary,
    DatasetSummary,
    ModelReference,
)
from ncssb.storage.version import __version__


def score_experiment(
    pairs: pl.DataFrame,
    similarities: list[pl.DataFrame],
    runs: list[RunRecord],
    triples: pl.DataFrame,
    data: DatasetSummary,
    inputs: list[Path],
    description: ExperimentDescription,
    replicates: int,
    model: ModelReference | None = None,
    generator_model: ModelReference | None = None,
    corpus: CorpusSummary | None = None,
    review: AnnotatorAgreement | None = None,
) -> tuple[ExperimentResult, pl.DataFrame]:
    """Score every run on every split.

    Args:
        pairs: The evaluation pairs of all splits.
        similarities: Each run's predictions: `split`, `id` and `similarity`.
        runs: The runs, in the order of `similarities`.
        triples: The training data, which determines the idioms that count as seen.
        data: The training data's summary.
        inputs: The files whose hashes the result records.
        description: The experiment's name and settings.
        replicates: The number of bootstrap replicates.
        model: The base encoder, if one was used.
        generator_model: The inference generator's model, if one was used.
        corpus: The book counts, if the data was mined.
        review: The reviewers' agreement, if the data was reviewed.

    Returns:
        The result, and the bootstrap replicates with one column per metric and `split`.

    Raises:
        InputError: A run has no similarity for a pair.
    """
    splits = sorted(set(pairs["split"]))
    runs_by_split = {split: _select_split(pairs, similarities, split) for split in splits}
    draws = {split: resample_metrics(runs_by_split[split], replicates) for split in splits}
    if generator_model:
        generator = (description.generator or {}) | {"model": generator_model.model_dump()}
        description = description.model_copy(update={"generator": generator})
    training_idioms = set(triples["idiom"])
    result = ExperimentResult(
        format=FORMAT_VERSION,
        **dict(description),
        scores={split: _average_metrics(runs_by_split[split]) for split in splits},
        intervals={
            split: {column.name: compute_interval(column) for column in draws[split].iter_columns()}
            for split in splits
        },
        scores_per_seed={split: _score_per_seed(runs_by_split[split], runs) for split in splits},
        scores_by_exposure={
            split: _score_by_exposure(runs_by_split[split], training_idioms) for split in splits
        },
        scores_per_idiom={split: _score_per_idiom(runs_by_split[split]) for split in splits},
        data=TrainingDataSummary(
            **dict(data), row_count=len(triples), idiom_count=len(training_idioms)
        ),
        model=model,
        corpus=corpus,
        review=review,
        inputs={f"{path.parent.name}/{path.name}": hash_path(path) for path in inputs},
        runs=runs,
        ncssb_version=__version__,
        date=datetime.now(UTC).date(),
    )
    return result, pl.concat(draws[split].with_columns(split=pl.lit(split)) for split in splits)


def _select_split(
    pairs: pl.DataFrame, similarities: list[pl.DataFrame], split: str
) -> list[pl.DataFrame]:
    """Return the split's pairs with their similarities, for each run."""
    split_pairs = pairs.filter(split=split)
    return [attach_similarities(split_pairs, table.filter(split=split)) for table in similarities]


def _average_metrics(scored_runs: list[pl.DataFrame]) -> MetricValues:
    """Return each metric's mean over runs, or None if it is undefined in any run."""
    expressions = build_metric_expressions()
    metrics_per_run = [compute_metrics(run, expressions) for run in scored_runs]
    means: MetricValues = {}
    for name in expressions:
        values = [value for metrics in metrics_per_run if (value := metrics[name]) is not None]
        means[name] = fmean(values) if len(values) == len(scored_runs) else None
    return means


def _score_per_seed(
    scored_runs: list[pl.DataFrame], runs: list[RunRecord]
) -> dict[str, MetricValues]:
    return {
        str(run.seed): _average_metrics([scored_pairs])
        for run, scored_pairs in zip(runs, scored_runs, strict=True)
    }


def _score_by_exposure(
    scored_runs: list[pl.DataFrame], training_idioms: set[str]
) -> dict[str, SubsetScores]:
    is_seen = pl.col("idiom").is_in(list(training_idioms))
    return {
        "seen": _score_subset(scored_runs, is_seen),
        "unseen": _score_subset(scored_runs, ~is_seen),
    }


def _score_per_idiom(scored_runs: list[pl.DataFrame]) -> dict[str, SubsetScores]:
    idioms = scored_runs[0].filter(kind=PairKind.IDIOM)["idiom"].drop_nulls().unique().sort()
    return {idiom: _score_subset(scored_runs, pl.col("idiom") == idiom) for idiom in idioms}


def _score_subset(scored_runs: list[pl.DataFrame], predicate: pl.Expr) -> SubsetScores:
    subsets = [run.filter(predicate, pl.col("kind") != PairKind.STS) for run in scored_runs]
    means = _average_metrics(subsets)
    idiom_pairs = subsets[0].filter(kind=PairKind.IDIOM)
    return SubsetScores(
        idiom_count=idiom_pairs["idiom"].n_unique(),
        pair_count=len(idiom_pairs),
        idiom=means["idiom"],
        preference=means["preference"],
        sense=means["sense"],
    )
