import json

import numpy as np
import pytest

from ncssb.modeling.embedding import load_encoder
from ncssb.modeling.idiom_tokens import add_idiom_tokens, save_encoder
from tests.modeling.encoders import TEXT_KINDS, TOKEN_ID_KINDS, save_tiny_encoder

TEXTS = ["The end.", "He was the Top Dog there."]


@pytest.mark.parametrize("kind", TOKEN_ID_KINDS + TEXT_KINDS)
def test_saved_encoder_has_equal_embeddings(tiny_encoder, tmp_path, kind):
    model = load_encoder(save_tiny_encoder(kind, tiny_encoder, tmp_path / "base"), "cpu")
    if kind not in ("router", "static"):
        add_idiom_tokens(model, ["top dog"])
    save_encoder(model, tmp_path / "saved")
    loaded = load_encoder(tmp_path / "saved", "cpu")
    np.testing.assert_array_equal(loaded.encode(TEXTS), model.encode(TEXTS))


def test_configs_have_only_keys_that_older_libraries_read(tiny_encoder, tmp_path):
    model = load_encoder(save_tiny_encoder("dense", tiny_encoder, tmp_path / "base"), "cpu")
    save_encoder(model, tmp_path / "saved")

    def read_config(name):
        return json.loads((tmp_path / "saved" / name).read_text())

    assert [entry["type"] for entry in read_config("modules.json")] == [
        f"sentence_transformers.models.{name}"
        for name in ("Transformer", "Pooling", "Dense", "Normalize")
    ]
    assert read_config("sentence_bert_config.json") == {
        "max_seq_length": 64,
        "do_lower_case": False,
    }
    assert read_config("1_Pooling/config.json") == {
        "word_embedding_dimension": 32,
        "pooling_mode_cls_token": False,
        "pooling_mode_max_tokens": False,
        "pooling_mode_mean_tokens": True,
        "pooling_mode_mean_sqrt_len_tokens": False,
        "pooling_mode_weightedmean_tokens": False,
        "pooling_mode_lasttoken": False,
        "include_prompt": True,
    }
    expected_dense_keys = {"in_features", "out_features", "bias", "activation_function"}
    assert read_config("2_Dense/config.json").keys() == expected_dense_keys
