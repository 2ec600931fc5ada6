import os
import pickle
import stat

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Router, StaticEmbedding
from tokenizers import Tokenizer

import ncssb
from tests.paths import MINILM

FIGURATIVE, REWRITTEN = "He spilled the beans.", "He revealed the secret."
LITERAL = "She tied the box with red tape."


@pytest.fixture(scope="module")
def base():
    return SentenceTransformer(MINILM, device="cpu")


@pytest.fixture(scope="module")
def model_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("contextual") / "model"
    previous_umask = os.umask(0o027)
    try:
        ncssb.teach(MINILM, directory)
    finally:
        os.umask(previous_umask)
    return directory


@pytest.fixture(scope="module")
def model(model_directory):
    return SentenceTransformer(str(model_directory), device="cpu", trust_remote_code=True)


FRAGMENTS = [LITERAL, "tensions in the Red Sea", "The cup is on the table.", "Café 豚", "", "\n"]


@given(
    st.lists(st.lists(st.sampled_from(FRAGMENTS) | st.text(), max_size=3).map(" ".join), max_size=4)
)
def test_text_with_no_figurative_match_gets_exactly_the_base_vector(base, model, detector, texts):
    assume(not any(match.is_figurative for found in detector.detect(texts) for match in found))
    np.testing.assert_array_equal(model.encode(texts), base.encode(texts))


@pytest.mark.parametrize(
    "options", [{}, {"prompt": "query: "}, {"truncate_dim": 16}, {"precision": "binary"}]
)
def test_figurative_text_gets_the_vector_of_its_rewrite(base, model, options):
    expected = base.encode(REWRITTEN, **options)
    np.testing.assert_array_equal(model.encode(FIGURATIVE, **options), expected)
    np.testing.assert_array_equal(model.encode_query(FIGURATIVE, **options), expected)


def test_preprocess_rewrites_too_and_the_model_can_be_pickled(base, model):
    features = pickle.loads(pickle.dumps(model)).preprocess([FIGURATIVE])
    assert features["input_ids"].tolist() == base.preprocess([REWRITTEN])["input_ids"].tolist()


def test_saved_files_follow_the_umask_and_the_card_lists_the_idioms(model_directory):
    files = [path for path in model_directory.rglob("*") if path.is_file()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o640}
    assert "spill the beans: reveal the secret" in (model_directory / "README.md").read_text()


def test_teaching_a_taught_model_adds_idioms_and_sets_the_span_weight(
    base, detector, model_directory, write_table, tmp_path
):
    lexicon = write_table("idiom,sense\nred tape,paperwork\nblue wombat,rarity\n")
    taught = ncssb.teach(model_directory, tmp_path / "more", lexicon=lexicon, span_weight=0.5)
    senses = {entry.idiom: entry.senses for entry in taught[-1].pipeline.entries}
    assert (senses["red tape"], senses["blue wombat"]) == (("paperwork",), ("rarity",))
    # The classifier is sure of both uses, so neither match is a blend.
    texts = ["The exam was a piece of cake.", "Soak the peas in hot water.", "It rained."]
    [[match]] = detector.detect(texts[:1])
    parts = [*detector.rewrite(texts[:1]), match.sense, texts[1], "in hot water", texts[2]]
    sentence, sense, literal, own_words, plain = base.encode(parts)
    expected = np.stack([sentence + 0.5 * sense, literal + 0.5 * own_words, plain])
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    np.testing.assert_allclose(taught.encode(texts), expected, atol=1e-5)


def test_router_of_static_embeddings_keeps_its_routes_and_prompts(base, tmp_path):
    def build_route():
        tokenizer = Tokenizer.from_str(base.tokenizer.backend_tokenizer.to_str())
        return [StaticEmbedding(tokenizer, embedding_dim=8)]

    router = Router.for_query_document(build_route(), build_route())
    original = SentenceTransformer(modules=[router], prompts={"query": "find: "}, device="cpu")
    original.save(str(tmp_path / "base"), create_model_card=False)
    ncssb.teach(tmp_path / "base", tmp_path / "model")
    loaded = SentenceTransformer(str(tmp_path / "model"), device="cpu", trust_remote_code=True)
    for method in ("encode_query", "encode_document"):
        actual = getattr(loaded, method)([FIGURATIVE, LITERAL])
        np.testing.assert_array_equal(actual, getattr(original, method)([REWRITTEN, LITERAL]))


def test_saved_model_needs_no_download(model_directory, monkeypatch, base):
    monkeypatch.setattr("ncssb.detection.models.download_model", None)
    loaded = SentenceTransformer(str(model_directory), device="cpu", trust_remote_code=True)
    np.testing.assert_array_equal(loaded.encode(FIGURATIVE), base.encode(REWRITTEN))
    assert loaded[-1].pipeline.models.embed_texts(["a"]).shape == (1, 384)
