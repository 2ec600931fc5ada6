import numpy as np
from transformers import AutoModel
from transformers.utils import logging as transformers_logging

from ncssb.modeling.embedding import embed_sequences, load_encoder, tokenize_texts
from ncssb.modeling.loading import load_transformer


def test_length_sorted_batches_match_sentence_transformers_encode(tiny_encoder):
    model = load_encoder(tiny_encoder)
    texts = ["the " * count + "end" for count in (50, 1, 30, 1, 2, 49, 3, 4, 5)]
    actual = embed_sequences(model, tokenize_texts(model, texts)).detach().cpu().numpy()
    np.testing.assert_allclose(actual, model.encode(texts, normalize_embeddings=True), atol=1e-5)


def test_loading_disables_hub_kernels(tiny_encoder):
    assert not load_encoder(tiny_encoder)[0].auto_model.use_kernels
    assert not load_transformer(AutoModel, tiny_encoder, "cpu").use_kernels


def test_loading_keeps_transformers_verbosity(tiny_encoder, caplog):
    with caplog.at_level("CRITICAL", logger="transformers"):
        load_encoder(tiny_encoder)
        assert transformers_logging.get_verbosity() == transformers_logging.CRITICAL
