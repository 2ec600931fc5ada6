import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr

import ncssb
from ncssb.evaluation.metrics import attach_similarities, build_accuracy_expressions, score_pairs
from ncssb.sources.pairs import add_probes
from ncssb.sources.semeval import read_examples, read_pairs, read_similarities
from tests.paths import MINILM
from tests.tables import make_pairs

PAIRS = make_pairs(
    {
        "kind": "idiom",
        "idiom": "top dog",
        "first": "A top dog won.",
        "second": "A leader won.",
        "label": 1.0,
    },
    {
        "kind": "idiom",
        "idiom": "top dog",
        "first": "A top dog won.",
        "second": "A best dog won.",
        "other": "2",
    },
    {"kind": "helper", "first": "A leader won.", "second": "A best dog won."},
    {
        "kind": "idiom",
        "idiom": "bad egg",
        "first": "The bad egg ran.",
        "second": "The rogue ran.",
        "label": 1.0,
    },
    *({"kind": "sts", "first": "a", "second": "b", "label": x} for x in (0.1, 0.5, 0.7)),
)


def make_similarities(table, values):
    return table.select("id", similarity=pl.Series(values, dtype=pl.Float64))


def test_unlabeled_pair_uses_predicted_similarity_of_its_helper_as_label():
    predicted, labels = [0.9, 0.8, 0.3, 0.7, 0.2, 0.6, 0.4], [1, 0.3, 1, 0.1, 0.5, 0.7]
    scored = np.delete(predicted, 2)
    assert score_pairs(PAIRS, make_similarities(PAIRS, predicted)) == pytest.approx(
        {
            "all": spearmanr(labels, scored)[0],
            "idiom": spearmanr(labels[:3], scored[:3])[0],
            "sts": 0.5,
        }
    )


def test_probes_measure_preference_and_sense():
    pairs_with_probes = add_probes(PAIRS)
    assert pairs_with_probes[7:]["kind", "second"].rows() == [
        ("preference", "A leader won."),
        ("decoy", "A rogue won."),
        ("decoy", "The leader ran."),
    ]
    scored = attach_similarities(
        pairs_with_probes,
        make_similarities(pairs_with_probes, [0.9, 0.8, 0, 0.7, 0, 0, 0, 0.9, 0.5, 0.7]),
    )
    assert scored.select(**build_accuracy_expressions()).row(0) == (1.0, 0.75)


def test_authors_submission_matches_official_scores(mirror):
    scores = ncssb.score(
        mirror / "ncssb/gold_global_global_results.csv", mirror / "semeval/dev.gold.csv"
    )
    assert scores == pytest.approx(
        {"all": 0.6790780632, "idiom": 0.5093580856, "sts": 0.6426752590}, abs=1e-9
    )


def test_pretrained_minilm_matches_reference_scores(mirror):
    scores = ncssb.evaluate(MINILM, mirror / "semeval/dev.csv", mirror / "semeval/dev.gold.csv")
    assert scores == pytest.approx({"all": 0.719, "idiom": 0.023, "sts": 0.855}, abs=1e-3)


@pytest.mark.parametrize("split", ["dev", "eval"])
def test_derived_labels_equal_the_label_files(mirror, split):
    sts = pl.concat(
        read_similarities(mirror / f"stsb/stsb-en-{p}.csv") for p in ("train", "dev", "test")
    )
    path = mirror / f"semeval/{split}.csv"
    derived, expected = (
        read_pairs(path, labels).with_columns(pl.col("label").round(9))
        for labels in (sts, path.with_suffix(".gold.csv"))
    )
    assert derived.equals(expected)


@pytest.mark.parametrize(
    ("file", "is_gold", "row_count", "null_incorrect_count"),
    [("semeval/train_data.csv", False, 2696, 910), ("ncssb/gold_dataset.csv", True, 1540, 673)],
)
def test_gold_and_semeval_are_read_despite_their_column_orders(
    mirror, file, is_gold, row_count, null_incorrect_count
):
    table = read_examples(mirror / file, correct_first=is_gold)
    assert (len(table), table["incorrect"].null_count()) == (row_count, null_incorrect_count)
    contains_idiom = (
        pl.col("idiomatic", "correct")
        .str.to_lowercase()
        .str.contains(pl.col("idiom"), literal=True)
    )
    in_idiomatic, in_correct = table.select(contains_idiom.mean()).row(0)
    assert in_idiomatic > 0.95 and in_correct < 0.05
