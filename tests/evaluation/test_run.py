from functools import partial

import pytest
import torch
from huggingface_hub import ModelCard

from ncssb.context.transforms import add_context
from ncssb.evaluation.prediction import predict_similarities
from ncssb.evaluation.run import train_and_predict
from ncssb.modeling.embedding import load_encoder
from ncssb.modeling.model_card import ModelCardInfo
from ncssb.modeling.training_config import TrainingConfig
from ncssb.training.inputs import TrainingInputs
from ncssb.training.paper import train_by_paper
from tests.tables import make_lexicon, make_pairs, make_triples

PAIRS = add_context(make_pairs({"first": "the top dog", "second": "the end"}), [], None)
TRIPLES = add_context(make_triples("and the {}", "but a {}"), [], None)
INPUTS = TrainingInputs(TRIPLES, make_lexicon(), seed=3)
METHOD = partial(train_by_paper, schedule=TrainingConfig(2, 2, 1e-3), triplet_margin=0.1)


def test_saved_model_reproduces_predictions_and_has_card(tiny_encoder, tmp_path):
    info = ModelCardInfo("tiny", "gold_sentence", ["examples"], "Sample data.")
    similarities, run = train_and_predict(
        tiny_encoder, INPUTS, PAIRS, METHOD, "cpu", tmp_path, info
    )
    reloaded, _ = predict_similarities(load_encoder(tmp_path, "cpu"), PAIRS)
    assert reloaded["similarity"].item() == pytest.approx(similarities["similarity"].item())
    training = run.model_dump()["training"]
    assert list(training.pop("loss_curves")["joint"]) == [1, 2]
    assert training == {"steps": 2, "truncated": {"contexts": 0, "targets": 0}}
    card = ModelCard.load(tmp_path / "README.md")
    assert card.data.library_name == "sentence-transformers"
    assert "\n**Sample data.**\n\nMade with" in card.text
    assert '\n      "steps": 2,' in card.text and '"seed": 3' in card.text


def test_run_depends_on_its_seed_only_and_restores_global_rng(tiny_encoder):
    predictions = []
    for global_seed in (1, 2):
        expected_state = torch.manual_seed(global_seed).get_state()
        predictions.append(train_and_predict(tiny_encoder, INPUTS, PAIRS, METHOD, "cpu")[0])
        assert torch.equal(torch.get_rng_state(), expected_state)
    assert predictions[0].equals(predictions[1])
