"""The preconditions of a hypothesis, and the caveats on its verdict."""

from collections.abc import Mapping
from itertools import pairwise
from statistics import fmean

from ncssb.evaluation.result import ExperimentResult
from ncssb.experiments.differences import Difference
from ncssb.experiments.hypotheses import Hypothesis
from ncssb.training.stats import EmptyStats

# The largest difference of step counts that counts as equal, as a fraction of the larger count.
_STEP_TOLERANCE = 0.05


def check_preconditions(
    hypothesis: Hypothesis, differences: list[Difference], results: Mapping[str, ExperimentResult]
) -> str | None:
    """Return a description of the first precondition that fails, or None."""
    if not differences:
        return "its experiments were not built"
    for names in pairwise(hypothesis.ascending_size):
        if any(name not in results for name in names):
            return "the sizes that it rests on are unknown"
        smaller, larger = (results[name].data for name in names)
        if larger.row_count <= smaller.row_count:
            return (
                f"{larger.name} has {larger.row_count:,} rows, {smaller.name} {smaller.row_count:,}"
            )
    if hypothesis.requires_equal_steps:
        for difference in differences:
            if failure := _check_step_counts([results[name] for name in difference.experiments]):
                return failure
    return None


def list_caveats(
    hypothesis: Hypothesis, differences: list[Difference], results: Mapping[str, ExperimentResult]
) -> list[str]:
    """Return the distinct caveats, which do not change the verdict."""
    caveats = []
    if 0 < len(differences) < len(hypothesis.differences):
        caveats.append(
            f"{len(differences)} of {len(hypothesis.differences)} comparisons were built"
        )
    for plus, minus in differences:
        if len(knowledge_sources := {results[name].knew for name in plus + minus}) > 1:
            caveats.append(
                f"not on equal terms: they knew {' and '.join(sorted(knowledge_sources))}"
            )
        tables = [results[name].data for name in plus + minus]
        if hypothesis.assumes_equal_size and len({table.row_count for table in tables}) > 1:
            sizes = ", ".join(f"{table.name} has {table.row_count:,}" for table in tables)
            caveats.append(f"the row counts differ after decontamination: {sizes}")
    return list(dict.fromkeys(caveats))


def _check_step_counts(results: list[ExperimentResult]) -> str | None:
    """Compare the optimizer steps of `results`, as means over seeds."""
    step_counts = {}
    for result in results:
        stats = [run.training for run in result.runs]
        counts = [s.step_count for s in stats if s is not None and not isinstance(s, EmptyStats)]
        if not counts:
            return f"{result.experiment} has no step count"
        step_counts[result.experiment] = fmean(counts)
    largest = max(step_counts.values())
    if largest - min(step_counts.values()) <= _STEP_TOLERANCE * largest:
        return None
    listed = ", ".join(f"{name} took {count:,.0f}" for name, count in step_counts.items())
    return f"the step counts differ by more than {_STEP_TOLERANCE:.0%}: {listed}"
