import json

import pytest

from ncssb.errors import InputError
from ncssb.evaluation.detection_result import DetectionResult
from tests.report.results import make_detection_result


def test_result_round_trips_with_format_as_its_first_key(tmp_path):
    result, path = make_detection_result(notice="Sample data."), tmp_path / "detection.json"
    result.write(path)
    stored = json.loads(path.read_text())
    assert next(iter(stored.items())) == ("format", 1)
    assert stored["detection"]["subtask_a"]["macro_f1"] == 0.93
    assert DetectionResult.read(path) == result


def test_unknown_format_is_rejected(tmp_path):
    path = tmp_path / "detection.json"
    path.write_text(json.dumps(make_detection_result().model_dump() | {"format": 2}))
    with pytest.raises(InputError, match=r"detection\.json: .*\(format: Input should be 1\)"):
        DetectionResult.read(path)
