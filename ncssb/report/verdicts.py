"""Evaluating hypotheses with paired bootstrap differences."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import polars as pl

from ncssb.evaluation.bootstrap import compute_interval
from ncssb.evaluation.result import ExperimentResult
from ncssb.experiments.differences import Difference
from ncssb.experiments.hypotheses import Hypothesis
from ncssb.report.conditions import Conditions, collect_conditions
from ncssb.report.preconditions import check_preconditions, list_caveats

FINDINGS = pl.Schema(
    {
        **dict.fromkeys(["exhibit", "claim", "measure", "verdict", "comparison"], pl.String),
        **dict.fromkeys(["difference", "low", "high"], pl.Float64),
        "note": pl.String,
        "margin": pl.Float64,
        **dict.fromkeys(["encoder", "epochs", "seeds", "ncssb_version"], pl.String),
    }
)


class Verdict(StrEnum):
    """The outcome of a hypothesis on one metric. Each value is the string in findings.csv."""

    HOLDS = "holds"
    REVERSED = "reversed"
    WITHIN_NOISE = "within noise"
    NOT_COMPARABLE = "not comparable"


class Estimate(NamedTuple):
    """A difference of scores with its 95% interval. The numbers are None if it is undefined."""

    comparison: str | None = None
    difference: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Finding:
    """The outcome of a hypothesis.

    Attributes:
        hypothesis: The hypothesis.
        verdicts: The verdict for each of its metrics.
        estimates: For each metric, one estimate per difference whose experiments were built.
        note: The failed precondition and any caveats, or the empty string.
        conditions: Those of the experiments in `estimates`.
    """

    hypothesis: Hypothesis
    verdicts: dict[str, Verdict]
    estimates: dict[str, list[Estimate]]
    note: str
    conditions: Conditions


def evaluate_hypothesis(
    hypothesis: Hypothesis,
    results: Mapping[str, ExperimentResult],
    replicates: Mapping[str, pl.DataFrame],
    split: str,
) -> Finding:
    """Estimate the differences of `hypothesis` and derive its verdict on each metric.

    It holds if every interval is above `-hypothesis.margin`, and is reversed if any is below that.
    It is not comparable if a precondition fails, an interval is undefined, or the results differ in
    encoder, epochs or ncssb version. Epochs may differ if `hypothesis.requires_equal_steps`.
    Otherwise it is within noise.

    Args:
        hypothesis: The hypothesis. Differences that need a missing experiment are skipped.
        results: The results, by experiment name.
        replicates: The bootstrap replicates, by experiment name. Their rows must be paired.
        split: The evaluation split.
    """
    differences = [d for d in hypothesis.differences if all(n in results for n in d.experiments)]
    conditions = collect_conditions(results[name] for d in differences for name in d.experiments)
    mismatch = conditions.find_mismatch(ignores_epochs=hypothesis.requires_equal_steps)
    failure = mismatch or check_preconditions(hypothesis, differences, results)
    estimates = {
        metric: [estimate_difference(d, metric, results, replicates, split) for d in differences]
        for metric in hypothesis.metrics
    }
    verdicts = {
        metric: Verdict.NOT_COMPARABLE
        if failure
        else _decide_verdict(estimates[metric], -hypothesis.margin)
        for metric in hypothesis.metrics
    }
    notes = [failure, *list_caveats(hypothesis, differences, results)]
    return Finding(hypothesis, verdicts, estimates, "; ".join(filter(None, notes)), conditions)


def tabulate_findings(findings: Iterable[Finding]) -> pl.DataFrame:
    """Return a `FINDINGS` table with a row per estimate, or one row for a metric that has none."""
    rows = [
        (
            f.hypothesis.exhibit,
            f.hypothesis.text,
            metric,
            verdict.value,
            *estimate,
            f.note,
            f.hypothesis.margin,
            *f.conditions.format_fields(),
        )
        for f in findings
        for metric, verdict in f.verdicts.items()
        for estimate in f.estimates[metric] or [Estimate()]
    ]
    return pl.DataFrame(rows, schema=FINDINGS, orient="row")


def _decide_verdict(estimates: list[Estimate], threshold: float) -> Verdict:
    intervals = [(e.low, e.high) for e in estimates if e.low is not None and e.high is not None]
    if len(intervals) < len(estimates):
        return Verdict.NOT_COMPARABLE
    if any(high < threshold for _, high in intervals):
        return Verdict.REVERSED
    return Verdict.HOLDS if all(low > threshold for low, _ in intervals) else Verdict.WITHIN_NOISE


def estimate_difference(
    difference: Difference,
    metric: str,
    results: Mapping[str, ExperimentResult],
    replicates: Mapping[str, pl.DataFrame],
    split: str,
) -> Estimate:
    """Return `difference` on `metric` with its paired interval. See `evaluate_hypothesis`."""
    signs = {**dict.fromkeys(difference.plus, 1), **dict.fromkeys(difference.minus, -1)}
    comparison = " − ".join([" + ".join(difference.plus), *difference.minus])
    signed_scores = [
        sign * score
        for name, sign in signs.items()
        if (score := results[name].scores[split][metric]) is not None
    ]
    terms = [replicates[name].filter(split=split)[metric] * sign for name, sign in signs.items()]
    interval = compute_interval(sum(terms[1:], terms[0]))
    if interval is None or len(signed_scores) < len(signs):
        return Estimate(comparison)
    return Estimate(comparison, sum(signed_scores), *interval)
