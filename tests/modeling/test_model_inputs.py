import numpy as np
import pytest
from sentence_transformers import SentenceTransformer

from ncssb.context.transforms import add_context
from ncssb.errors import InputError
from ncssb.evaluation.prediction import predict_similarities
from ncssb.evaluation.run import train_and_predict
from ncssb.modeling.embedding import (
    embed_sequences,
    load_encoder,
    tokenize_for_model,
    tokenize_texts,
)
from ncssb.modeling.idiom_tokens import add_idiom_tokens
from ncssb.modeling.model_inputs import accepts_token_ids
from ncssb.text.spans import SpanContext
from ncssb.training.inputs import TrainingInputs
from tests.modeling.encoders import TEXT_KINDS, TOKEN_ID_KINDS, save_tiny_encoder
from tests.tables import make_lexicon, make_pairs, make_triples

TEXTS = ["The end.", "He was the top dog there.", "She said so", "the end and " * 40]
PAIRS = add_context(
    make_pairs({"first": TEXTS[0], "second": TEXTS[1]}, {"first": TEXTS[2], "second": TEXTS[3]}),
    [],
    None,
)


def compute_expected_similarities(model, **options):
    vectors = model.encode(TEXTS, normalize_embeddings=True, **options)
    return (vectors[0::2] * vectors[1::2]).sum(1)


@pytest.mark.parametrize("kind", TOKEN_ID_KINDS + TEXT_KINDS)
def test_prediction_and_training_use_the_vectors_of_encode(tiny_encoder, tmp_path, kind):
    model = load_encoder(save_tiny_encoder(kind, tiny_encoder, tmp_path), "cpu")
    assert accepts_token_ids(model) == (kind in TOKEN_ID_KINDS)

    table, truncated = predict_similarities(model, PAIRS)
    np.testing.assert_allclose(table["similarity"], compute_expected_similarities(model), atol=1e-5)
    assert truncated.target_count == (kind != "static")

    # Left padding shifts BERT's positions, so its vectors are equal only within one batch.
    texts = TEXTS[:3] if kind == "left_padding" else TEXTS
    vectors = embed_sequences(model, tokenize_texts(model, texts))
    assert vectors.requires_grad
    expected = model.encode(texts, normalize_embeddings=True)
    np.testing.assert_allclose(vectors.detach(), expected, atol=1e-5)


def test_overridden_encode_is_scored(tiny_encoder):
    class LengthEncoder(SentenceTransformer):
        def encode(self, inputs, **options):
            return np.array([[1.0, 0.0] if len(text) < 30 else [0.0, 2.0] for text in inputs])

    table, _ = predict_similarities(LengthEncoder(str(tiny_encoder)), PAIRS)
    assert table["similarity"].to_list() == [1, 0]


def test_text_input_keeps_target_and_nearest_context(tiny_encoder, tmp_path):
    model = load_encoder(save_tiny_encoder("chat_template", tiny_encoder, tmp_path), "cpu")
    model.max_seq_length = 11  # the template has 5 tokens
    passage = SpanContext("and " * 20, "the end", " so" * 20)
    inputs, truncated = tokenize_for_model(model, [passage])
    assert inputs[passage] == "and and the end so so"
    assert (truncated.context_count, truncated.target_count) == (1, 0)


def test_named_prompt_is_used_and_saved(tiny_encoder, tmp_path):
    base = save_tiny_encoder("plain", tiny_encoder, tmp_path / "base")
    arguments = (base, TrainingInputs(make_triples(), make_lexicon(), 1), PAIRS, None, "cpu")
    table, _ = train_and_predict(*arguments, tmp_path / "saved", prompt_name="query")
    expected = compute_expected_similarities(load_encoder(base), prompt_name="query")
    np.testing.assert_allclose(table["similarity"], expected, atol=1e-5)
    assert load_encoder(tmp_path / "saved").default_prompt_name == "query"
    with pytest.raises(InputError, match="Did you mean 'query'"):
        train_and_predict(*arguments, prompt_name="qery")


@pytest.mark.parametrize("kind", ["router", "static"])
def test_idiom_tokens_reject_encoder_without_leading_transformer(tiny_encoder, tmp_path, kind):
    model = load_encoder(save_tiny_encoder(kind, tiny_encoder, tmp_path), "cpu")
    with pytest.raises(InputError, match="first module is a Transformer"):
        add_idiom_tokens(model, ["top dog"])
