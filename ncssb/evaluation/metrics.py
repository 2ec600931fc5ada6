"""The task's Spearman correlations, and the preference and sense accuracies."""

import math
from typing import TypedDict

import polars as pl

from ncssb.errors import InputError
from ncssb.storage.enums import PairKind


class Scores(TypedDict):
    """Spearman correlations over all pairs, idiom pairs and STS pairs. None means undefined."""

    all: float | None
    idiom: float | None
    sts: float | None


def attach_similarities(pairs: pl.DataFrame, similarities: pl.DataFrame) -> pl.DataFrame:
    """Join predicted similarities to `pairs`.

    Args:
        pairs: A table with the columns `id`, `label` and `other`.
        similarities: A table with the columns `id` and `similarity`.

    Returns:
        `pairs` with `similarity`, and `reference_similarity`, which is the similarity of the pair
        that `other` names. A null `label` is replaced by `reference_similarity`.

    Raises:
        InputError: A pair has no similarity. The caller prefixes the message with a file name.
    """
    references = similarities.select(other="id", reference_similarity="similarity")
    joined = pairs.join(
        similarities["id", "similarity"], on="id", how="left", maintain_order="left"
    ).join(references, on="other", how="left", maintain_order="left")
    missing_ids = [
        *joined.filter(pl.col("similarity").is_null())["id"],
        *joined.filter(pl.col("reference_similarity").is_null())["other"].drop_nulls(),
    ]
    if missing_ids:
        raise InputError(
            f"has no similarity for {len(missing_ids)} pairs, such as ID {missing_ids[0]}."
        )
    return joined.with_columns(label=pl.coalesce("label", "reference_similarity"))


def score_pairs(pairs: pl.DataFrame, similarities: pl.DataFrame) -> Scores:
    """Return the task's three scores. The arguments and errors are `attach_similarities`'s."""
    scored_pairs = attach_similarities(pairs, similarities)
    values = compute_metrics(scored_pairs, build_correlation_expressions())
    return Scores(all=values["all"], idiom=values["idiom"], sts=values["sts"])


def compute_metrics(
    scored_pairs: pl.DataFrame, expressions: dict[str, pl.Expr]
) -> dict[str, float | None]:
    """Evaluate `expressions` on the output of `attach_similarities`, with None in place of NaN."""
    values = scored_pairs.select(**expressions).row(0, named=True)
    return {name: None if x is None or math.isnan(x) else x for name, x in values.items()}


def build_metric_expressions() -> dict[str, pl.Expr]:
    """Return an expression for every metric of a result file."""
    return build_correlation_expressions() | build_accuracy_expressions()


def build_correlation_expressions() -> dict[str, pl.Expr]:
    """Return the Spearman correlations of `label` and `similarity`: `all`, `idiom` and `sts`."""
    return {
        "all": _build_spearman_expression(PairKind.IDIOM, PairKind.STS),
        "idiom": _build_spearman_expression(PairKind.IDIOM),
        "sts": _build_spearman_expression(PairKind.STS),
    }


def build_accuracy_expressions() -> dict[str, pl.Expr]:
    """Return the accuracies `preference` and `sense`. A tie counts as half correct.

    A preference pair is correct if its similarity is above its reference similarity, and a
    distractor pair if it is below.
    """
    is_above = ((pl.col("similarity") - pl.col("reference_similarity")).sign() + 1) / 2
    return {
        "preference": is_above.filter(pl.col("kind") == PairKind.PREFERENCE).mean(),
        "sense": 1 - is_above.filter(pl.col("kind") == PairKind.DISTRACTOR).mean(),
    }


def _build_spearman_expression(*kinds: PairKind) -> pl.Expr:
    mask = pl.col("kind").is_in([kind.value for kind in kinds])
    label, similarity = pl.col("label").filter(mask), pl.col("similarity").filter(mask)
    return pl.corr(label, similarity, method="spearman")
