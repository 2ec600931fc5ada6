import json
from pathlib import Path

import pytest

from ncssb.errors import InputError
from ncssb.evaluation.detection_result import DetectionResult
from ncssb.evaluation.result import ExperimentResult, RunRecord
from ncssb.training.stats import TrainingStats
from tests.paths import ROOT

# A released result, with `scores_per_idiom` reduced to two idioms per split. Do not regenerate it.
RELEASED_RESULT = Path(__file__).parent / "data/result_format1.json"


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def test_released_result_round_trips(tmp_path):
    result = ExperimentResult.read(RELEASED_RESULT)
    result.write(tmp_path / "copy.json")
    expected = read_json(RELEASED_RESULT)
    assert read_json(tmp_path / "copy.json") == expected
    assert result.data.row_count == expected["data"]["rows"]
    assert result.runs[0].training.step_count == expected["runs"][0]["training"]["steps"]


def test_all_reference_results_round_trip(tmp_path):
    paths = sorted((ROOT / "results/reference").rglob("*_*.json"))
    assert paths
    for path in paths:
        ExperimentResult.read(path).write(tmp_path / path.name)
        assert read_json(tmp_path / path.name) == read_json(path), path.name


def test_loss_curve_has_interval_means_and_round_trips(tmp_path):
    losses = {"ranking": range(21), "triplet": [0.5, float("nan")]}
    stats = TrainingStats.from_losses(losses, {"contexts": 0, "targets": 0})
    RunRecord(seed=1, device="cpu", training=stats).write(tmp_path / "run.json")
    assert RunRecord.read(tmp_path / "run.json").training.loss_curves == {
        "ranking": {step: step - 1.5 for step in range(2, 21, 2)} | {21: 20},
        "triplet": {1: 0.5, 2: None},
    }


def test_other_format_is_reported_before_missing_fields(tmp_path):
    path = tmp_path / "future.json"
    path.write_text('{"format": 2, "metrics": {}}')
    with pytest.raises(InputError, match=r"future\.json: .*reads format 1, not format 2"):
        ExperimentResult.read(path)


def test_reference_detection_result_opens_whole():
    path = ROOT / "results/reference/detection.json"
    assert DetectionResult.read(path).model_dump(mode="json") == json.loads(path.read_bytes())
