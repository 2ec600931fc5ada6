"""Idiom tokens on each type of tokenizer, with real vocabularies and tiny random weights."""

import re

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from tokenizers import AddedToken, Regex, normalizers
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ncssb.errors import InputError
from ncssb.modeling.idiom_tokens import add_idiom_tokens, save_encoder

MODEL_NAMES = {
    "uncased": "sentence-transformers/all-MiniLM-L6-v2",
    "cased": "google-bert/bert-base-cased",
    "bpe": "FacebookAI/roberta-base",
    "unigram": "FacebookAI/xlm-roberta-base",
}
FORMS = ["guinea pig", "Guinea Pig", "GUINEA PIGS", "guinea-pigs", "_guinea pig_", "guinea\npig"]
TEXTS_WITHOUT_IDIOM = [
    "A guinea pigment, please.",
    "New Guinea's  pig",
    "Café – naïve 豚!",
    "aguinea pig",
    "",
]


def build_encoder(name, model_directory):
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = AutoConfig.from_pretrained(name, num_hidden_layers=1, **sizes)
    AutoModel.from_config(config).save_pretrained(model_directory)
    AutoTokenizer.from_pretrained(name).save_pretrained(model_directory)
    return SentenceTransformer(str(model_directory), device="cpu")


@pytest.fixture(params=MODEL_NAMES)
def any_model(request, tmp_path):
    return build_encoder(MODEL_NAMES[request.param], tmp_path / "base")


@pytest.fixture
def model(tmp_path):
    return build_encoder(MODEL_NAMES["uncased"], tmp_path / "base")


def tokenize(model, text):
    return model.tokenizer(text, add_special_tokens=False)["input_ids"]


def get_embedding_rows(model, ids):
    return model[0].auto_model.get_input_embeddings().weight[ids].detach().clone()


def test_every_form_maps_to_idiom_tokens_and_other_text_is_unchanged(any_model):
    original_ids, vocabulary_size = (
        tokenize(any_model, TEXTS_WITHOUT_IDIOM),
        len(any_model.tokenizer),
    )
    prefix_ids, suffix_ids = tokenize(any_model, "The"), tokenize(any_model, " ran")

    ids = add_idiom_tokens(any_model, ["guinea pig", "big fish"], tokens_per_idiom=2)["guinea pig"]

    for form in FORMS:
        assert [
            i for i in tokenize(any_model, f"The {form} ran.") if i >= vocabulary_size
        ] == ids, form
    assert tokenize(any_model, "The guinea pig ran") == prefix_ids + ids + suffix_ids
    assert tokenize(any_model, TEXTS_WITHOUT_IDIOM) == original_ids


def test_saved_encoder_has_equal_embeddings_and_accepts_more_idioms(any_model, tmp_path):
    texts = [f"The {form} ran." for form in FORMS] + TEXTS_WITHOUT_IDIOM
    first = add_idiom_tokens(any_model, ["guinea pig"])
    save_encoder(any_model, tmp_path / "saved")

    loaded = SentenceTransformer(str(tmp_path / "saved"), device="cpu")
    assert tokenize(loaded, texts) == tokenize(any_model, texts)
    second = add_idiom_tokens(loaded, ["big fish", "guinea pig"])

    np.testing.assert_array_equal(loaded.encode(texts), any_model.encode(texts))
    assert second["guinea pig"] == first["guinea pig"]
    assert tokenize(loaded, "Big fish") == second["big fish"]


def test_longer_idiom_takes_precedence_over_one_added_later(model):
    ids = add_idiom_tokens(model, ["big fish story"]) | add_idiom_tokens(model, ["big fish"])
    assert tokenize(model, "big fish story big fish") == ids["big fish story"] + ids["big fish"]


def test_spellings_of_one_idiom_share_tokens(model):
    ids = add_idiom_tokens(model, ["guinea pig", "Guinea-Pig "])
    assert ids["guinea pig"] == ids["Guinea-Pig "] == tokenize(model, "guinea pigs")


def test_raising_tokens_per_idiom_keeps_existing_token(model):
    [first] = add_idiom_tokens(model, ["guinea pig"])["guinea pig"]
    ids = add_idiom_tokens(model, ["guinea pig"], tokens_per_idiom=3)["guinea pig"]
    assert tokenize(model, "guinea pig") == ids == [first, first + 1, first + 2]


def test_new_rows_depend_on_seed_and_initializer_range(model, tmp_path):
    samples = []
    for encoder in (model, build_encoder(MODEL_NAMES["uncased"], tmp_path / "other")):
        torch.manual_seed(0)
        samples.append(
            get_embedding_rows(encoder, add_idiom_tokens(encoder, ["big fish"], 100)["big fish"])
        )
    assert torch.equal(*samples)
    assert samples[0].std() == pytest.approx(0.02, rel=0.1)


def test_blank_idiom_raises_input_error(model):
    with pytest.raises(InputError, match="no letters"):
        add_idiom_tokens(model, [" "])


def test_token_format_matches_saved_models(model):
    [token_id] = add_idiom_tokens(model, ["Cat’s-Paw"])["Cat’s-Paw"]
    # The length of "cat's paw", the start of its SHA-256, and the token's index.
    assert model.tokenizer.get_added_vocab()["[idiom009xff3a7e9ad6x0]"] == token_id


def test_model_with_released_rules_keeps_its_tokens_when_more_are_added(model, tmp_path):
    token = "[idiom009xff3a7e9ad6x0]"
    spellings = "|".join(rf"cat['’]s[\s\-‐‑]+{noun}" for noun in ("paws", "paw", "pawss"))
    rule = normalizers.Replace(Regex(rf"(?<![^\W_])(?i:{spellings})(?![^\W_])"), token)
    backend = model.tokenizer.backend_tokenizer
    backend.normalizer = normalizers.Sequence([rule, backend.normalizer])
    model.tokenizer.add_tokens([AddedToken(token, normalized=True, lstrip=True)])
    expected_ids = [model.tokenizer.convert_tokens_to_ids(token)]
    model[0].auto_model.resize_token_embeddings(len(model.tokenizer), mean_resizing=False)
    save_encoder(model, tmp_path / "saved")

    loaded = SentenceTransformer(str(tmp_path / "saved"), device="cpu")
    assert tokenize(loaded, "Cat’s-paws") == expected_ids
    ids = add_idiom_tokens(loaded, ["cat's paw story", "cat"])
    assert tokenize(loaded, "Cat’s-paws") == expected_ids
    assert tokenize(loaded, "cat's paw story") == ids["cat's paw story"]


def test_normalizer_step_count_does_not_grow_with_idioms(model):
    add_idiom_tokens(model, ["guinea pig"])
    step_count = len(model.tokenizer.backend_tokenizer.normalizer)
    ids = add_idiom_tokens(model, [f"big fish{index}" for index in range(200)])
    assert len(model.tokenizer.backend_tokenizer.normalizer) == step_count
    assert tokenize(model, list(ids)) == list(ids.values())


def test_unmatchable_idiom_raises_input_error(model):
    with pytest.raises(InputError, match=re.escape("'big (fish' can never match")):
        add_idiom_tokens(model, ["big (fish"])
