"""A cluster bootstrap over idioms, since the pairs of one idiom are correlated."""

import numpy as np
import polars as pl

from ncssb.evaluation.metrics import build_metric_expressions
from ncssb.storage.enums import PairKind

CONFIDENCE_LEVEL = 0.95


def resample_metrics(runs: list[pl.DataFrame], replicate_count: int) -> pl.DataFrame:
    """Compute every metric on bootstrap replicates of one split.

    A replicate samples idioms, STS pairs and seeds with replacement. The idioms and STS pairs
    depend only on the split, so replicates with the same index in two experiments are paired.

    Args:
        runs: For each seed, the split's pairs as `attach_similarities` returns them.
        replicate_count: The number of replicates.

    Returns:
        One row per replicate and one column per metric, null where the metric is undefined.
    """
    rng = np.random.default_rng(0)
    samples = _sample_rows(runs[0], replicate_count, rng)
    expressions = build_metric_expressions()
    columns = [pl.col("kind").cast(pl.Categorical), "label", "similarity", "reference_similarity"]
    values_per_seed = [
        run.select(columns)[samples["row"]]
        .group_by(samples["replicate"])
        .agg(**expressions)
        .sort("replicate")
        .drop("replicate")
        .cast(pl.Float64)
        .to_numpy()
        for run in runs
    ]
    seed_indices = rng.integers(len(runs), size=(len(runs), replicate_count))
    means = np.stack(values_per_seed)[seed_indices, np.arange(replicate_count)].mean(axis=0)
    return pl.DataFrame(means, schema=list(expressions), orient="row").fill_nan(None)


def compute_interval(replicates: pl.Series) -> tuple[float, float] | None:
    """Return the percentile interval, or None if at least half of `replicates` are null."""
    values = replicates.drop_nulls().to_numpy()
    if len(values) <= len(replicates) / 2:
        return None
    low, high = np.quantile(values, [(1 - CONFIDENCE_LEVEL) / 2, (1 + CONFIDENCE_LEVEL) / 2])
    return float(low), float(high)


def _sample_rows(
    pairs: pl.DataFrame, replicate_count: int, rng: np.random.Generator
) -> pl.DataFrame:
    """Return `replicate` and `row` indices. STS pairs and idioms are separate strata."""
    is_sts = pl.col("kind") == PairKind.STS
    cluster_id = pl.when(~is_sts).then("idiom").fill_null(pl.col("id"))
    clusters = (
        pairs.with_row_index("row")
        .filter(pl.col("kind") != PairKind.HELPER)
        .select("row", is_sts=is_sts, cluster_id=cluster_id)
        .group_by("is_sts", "cluster_id", maintain_order=True)
        .agg("row")
    )
    samples = []
    for stratum in clusters.partition_by("is_sts", maintain_order=True):
        rows = stratum["row"].gather(
            rng.integers(len(stratum), size=replicate_count * len(stratum))
        )
        replicate_indices = np.arange(replicate_count).repeat(len(stratum))
        samples.append(pl.DataFrame({"replicate": replicate_indices, "row": rows}))
    return pl.concat(samples).explode("row")
