import polars as pl
import pytest

from ncssb.evaluation.bootstrap import compute_interval, resample_metrics
from tests.tables import make_pairs

PAIRS = make_pairs(*({"kind": "preference", "idiom": idiom} for idiom in "ab" * 50))


def make_run(correct_idioms):
    """Return scored pairs whose preference is correct for exactly these idioms."""
    is_correct = pl.col("idiom").is_in(pl.Series(correct_idioms, dtype=pl.String).implode())
    return PAIRS.with_columns(similarity=is_correct * 1.0, reference_similarity=0.5)


def test_replicates_sample_whole_idioms():
    replicates = resample_metrics([make_run(["a"])], 200)["preference"]
    assert set(replicates) == {0, 0.5, 1}


def test_replicates_are_paired_across_experiments_with_different_seed_counts():
    first = resample_metrics([make_run(["a"])], 200)["preference"]
    second = resample_metrics([make_run(["b"])] * 3, 200)["preference"]
    assert set(first + second) == {1}


def test_replicates_sample_seeds_with_replacement():
    # Idioms do not differ within a run, so all variance comes from sampling the two seeds.
    replicates = resample_metrics([make_run(["a", "b"]), make_run([])], 1000)["preference"]
    frequencies = {value: (replicates == value).mean() for value in set(replicates)}
    assert frequencies == pytest.approx({0: 0.25, 0.5: 0.5, 1: 0.25}, abs=0.05)


def test_interval_spans_central_95_percent_and_ignores_nulls():
    assert compute_interval(pl.Series([*range(201), None])) == pytest.approx((5, 195))


def test_interval_is_undefined_if_half_of_replicates_are_null():
    assert compute_interval(pl.Series([0.1, 0.2, None, None])) is None
