from datetime import UTC, datetime

import polars as pl
import pytest

from ncssb.evaluation.result import ExperimentDescription, RunRecord
from ncssb.evaluation.scoring import score_experiment
from ncssb.storage.provenance import DatasetSummary, ModelReference
from ncssb.storage.version import __version__
from tests.tables import make_pairs, make_triples

PAIRS = make_pairs(
    *(
        {"kind": "idiom", "idiom": idiom, "label": label}
        for idiom in ("top dog", "bad egg")
        for label in (0.0, 1.0)
    ),
    {"kind": "preference", "idiom": "top dog", "other": "0"},
)
DESCRIPTION = ExperimentDescription(
    experiment="gold_paracomet5",
    study="test",
    notice="",
    knew="nothing",
    knew_all=["nothing"],
    setting="pre_train",
    settings={"method": "paper"},
    generator={"name": "prompt"},
)


def test_result_has_means_over_seeds_and_subset_scores():
    # Seed 1 ranks both idioms correctly, and seed 2 reverses "bad egg".
    predictions = {1: [0.2, 0.8, 0.2, 0.8, 0.9], 2: [0.2, 0.8, 0.8, 0.2, 0.1]}
    start_date = datetime.now(UTC).date()
    result, replicates = score_experiment(
        pairs=PAIRS,
        similarities=[PAIRS.with_columns(similarity=pl.Series(p)) for p in predictions.values()],
        runs=[RunRecord(seed=seed, device="cpu") for seed in predictions],
        triples=make_triples("The {} won.", "The {} lost."),
        data=DatasetSummary(name="gold", evaluation_rows_removed=0),
        inputs=[],
        description=DESCRIPTION,
        replicates=10,
        generator_model=ModelReference(name="t5", revision="abc"),
    )
    expected = {"all": 0.5, "idiom": 0.5, "sts": None, "preference": 0.5, "sense": None}
    assert result.scores["dev"] == pytest.approx(expected)
    per_seed = {seed: scores["idiom"] for seed, scores in result.scores_per_seed["dev"].items()}
    assert per_seed == pytest.approx({"1": 1, "2": 0})
    by_exposure = {name: scores.idiom for name, scores in result.scores_by_exposure["dev"].items()}
    assert by_exposure == pytest.approx({"seen": 1, "unseen": 0})
    assert result.scores_per_idiom["dev"]["top dog"].pair_count == 2
    assert (result.data.row_count, result.data.idiom_count) == (2, 1)
    assert result.generator == {"name": "prompt", "model": {"name": "t5", "revision": "abc"}}
    assert result.ncssb_version == __version__
    assert start_date <= result.date <= datetime.now(UTC).date()
    assert replicates["split"].to_list() == ["dev"] * 10
