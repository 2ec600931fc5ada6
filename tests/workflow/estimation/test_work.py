import json
from itertools import count
from types import SimpleNamespace

import pytest

from ncssb.experiments.names import Context
from ncssb.workflow.estimation import calibration
from ncssb.workflow.estimation.costs.context import estimate_context_tokens
from ncssb.workflow.estimation.models import read_model_size
from ncssb.workflow.estimation.rates import CpuRates, GpuEncoderRates, load_rates
from ncssb.workflow.estimation.work import ModelPass, estimate_cpu_seconds, estimate_gpu_seconds

RATES = load_rates()
MBERT_NAME = "google-bert/bert-base-multilingual-cased"
MBERT = RATES.models[MBERT_NAME]
MBERT_WEIGHT_COUNT = 84_934_656  # 12 layers of 4 x 768 x 768 and 2 x 768 x 3072


@pytest.mark.parametrize("operation", ["training", "inference", "half_inference", "optimizer"])
def test_calibration_divides_the_clock_by_the_operation_count(monkeypatch, operation):
    monkeypatch.setattr(calibration, "time", SimpleNamespace(process_time=count().__next__))
    token_count = 1 if operation == "optimizer" else 512
    expected_seconds = 1 / (12 * 16 * 16 * token_count)
    assert calibration.measure_cpu_seconds(operation, 16) == pytest.approx(expected_seconds)


def test_cpu_training_time_adds_tokens_and_optimizer_steps():
    factors = CpuRates(
        training_factor=2, optimizer_factor=3, inference_factor=1, generation_factor=1
    )
    speeds = {("training", 768): 1e-10, ("optimizer", 768): 1e-9}
    seconds = estimate_cpu_seconds(
        ModelPass(MBERT, "training", tokens=1_000, steps=10),
        RATES.model_copy(update={"cpu": factors}),
        lambda *key: speeds[key],
    )
    assert seconds == pytest.approx(MBERT_WEIGHT_COUNT * (2e-7 + 3e-8))


@pytest.mark.parametrize(
    "layer_count, tokens, expected_seconds", [(12, 1_000, 5), (12, 100_000, 100), (6, 100_000, 50)]
)
def test_gpu_training_is_limited_by_steps_or_by_tokens(layer_count, tokens, expected_seconds):
    speed = GpuEncoderRates(
        seconds_per_step=0.5, training_tokens_per_second=1_000, inference_tokens_per_second=1
    )
    gpu = RATES.gpu.model_copy(update={"encoders": {MBERT_NAME: speed}})
    work = ModelPass(MBERT.keep_layers(layer_count), "training", tokens, steps=10)
    seconds = estimate_gpu_seconds(work, RATES.model_copy(update={"gpu": gpu}))
    assert seconds == pytest.approx(expected_seconds)


@pytest.mark.parametrize(
    "context, is_pairs, expected_tokens",
    [
        ("sentence", False, 0),
        ("paragraph-paracomet5", False, 60),
        ("paragraph-paracomet5", True, 20),
        ("gloss2", False, 45),
        ("gloss2", True, 22.5),
        ("gloss100", False, 60),
    ],
)
def test_context_tokens(context, is_pairs, expected_tokens):
    text = RATES.text.model_copy(
        update={
            "paragraph_tokens": 40,
            "tokens_per_inference": 4,
            "tokens_by_gloss_count": {1: 30, 3: 60},
            "glossed_pair_share": 0.5,
        }
    )
    assert estimate_context_tokens(Context.parse(context), text, is_pairs) == expected_tokens


@pytest.mark.parametrize(
    "config, expected_weight_count",
    [
        ({"num_hidden_layers": 2, "hidden_size": 10, "intermediate_size": 20}, 1_600),
        ({"n_layer": 1, "n_embd": 10, "n_inner": None}, 1_200),
        ({"n_layers": 1, "dim": 10, "hidden_dim": 5}, 500),
        ({"model_type": "static"}, None),
        ([], None),
    ],
)
def test_model_size_is_read_from_each_config_format(tmp_path, config, expected_weight_count):
    (tmp_path / "config.json").write_text(json.dumps(config))
    size = read_model_size(tmp_path)
    assert (size and size.weight_count) == expected_weight_count
