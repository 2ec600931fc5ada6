"""The authors' objective, compared with sentence-transformers' losses and a plain training loop."""

from contextlib import nullcontext
from copy import deepcopy

import polars as pl
import pytest
import torch
from sentence_transformers.sentence_transformer import losses, modules

from ncssb.context.transforms import add_context
from ncssb.errors import InputError
from ncssb.modeling import training_loop
from ncssb.modeling.embedding import load_encoder
from ncssb.modeling.idiom_tokens import add_idiom_tokens
from ncssb.modeling.training_config import ObjectiveConfig, TrainingConfig
from ncssb.training.inputs import TrainingInputs
from ncssb.training.objectives import build_objectives
from ncssb.training.paper import train_by_paper
from ncssb.training.triples import tokenize_triples
from tests.tables import make_lexicon, make_triples

AUTHORS = ObjectiveConfig("euclidean", True, weight_decay=0.01, mask_duplicates=False)
ROLES = ("idiomatic", "correct", "incorrect")
TRIPLES = add_context(make_triples("and the {}", "but a {}", "so {} then", "and the {}"), [], None)


@pytest.fixture
def model(tiny_encoder, monkeypatch):
    """An encoder with idiom tokens that trains in float32 without dropout."""
    monkeypatch.setattr(training_loop, "training_context", lambda device: nullcontext())
    torch.manual_seed(0)
    encoder = load_encoder(tiny_encoder, "cpu")
    add_idiom_tokens(encoder, ["top dog"])
    for module in encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    return encoder


def build_authors_objectives(model, table):
    return build_objectives(model, table, tokenize_triples(model, table)[0], 5.0, AUTHORS)


def compute_reference_loss(model, name):
    """Return the library's loss with its defaults: Euclidean distance and a margin of 5."""
    loss_class, roles = {
        "ranking": (losses.MultipleNegativesRankingLoss, ROLES[:2]),
        "triplet": (losses.TripletLoss, ROLES),
    }[name]
    return loss_class(model)([model.preprocess(TRIPLES[role].to_list()) for role in roles], None)


def test_losses_match_sentence_transformers(model):
    objectives = build_authors_objectives(model, TRIPLES)
    assert [objective.name for objective in objectives] == ["ranking", "triplet"]
    for name, examples, compute_loss in objectives:
        torch.testing.assert_close(compute_loss(examples), compute_reference_loss(model, name))


def test_training_matches_alternating_adamw_and_bypasses_normalization(model):
    # Distances do not depend on this bias, so AdamW would amplify its gradient's rounding errors.
    model[0].auto_model.encoder.layer[-1].output.LayerNorm.bias.requires_grad_(False)
    reference = deepcopy(model)
    parameters = dict(reference.named_parameters())
    exempt = {name for name in parameters if "bias" in name or "LayerNorm" in name}
    optimizers = {
        loss_name: torch.optim.AdamW(
            {"params": [parameter], "weight_decay": 0.0 if name in exempt else 0.5}
            for name, parameter in parameters.items()
        )
        for loss_name in ("ranking", "triplet")
    }
    for learning_rate in (1e-2, 1e-2, 5e-3):  # one warm-up step, then linear decay
        for loss_name, optimizer in optimizers.items():
            for group in optimizer.param_groups:
                group["lr"] = learning_rate
            compute_reference_loss(reference, loss_name).backward()
            torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()

    model.append(modules.Normalize())
    objective = ObjectiveConfig("euclidean", True, weight_decay=0.5, mask_duplicates=False)
    inputs = TrainingInputs(TRIPLES, make_lexicon(), seed=1)
    stats = train_by_paper(model, inputs, TrainingConfig(3, 4, 1e-2), 5.0, objective)
    assert stats.step_count == 6
    texts = TRIPLES["idiomatic"].to_list()
    expected = reference.encode(texts, convert_to_tensor=True, normalize_embeddings=True)
    actual = model.encode(texts, convert_to_tensor=True)
    torch.testing.assert_close(actual, expected, atol=1e-4, rtol=0)


def test_ranking_loss_skips_gold_triples_that_have_an_incorrect_sentence(model):
    table = TRIPLES.with_columns(
        id=pl.Series(["gold:1", "gold:1~spelling", "gold:2", "semeval:1"]),
        incorrect=pl.Series(["a hound", "a hound", None, "the hound"]),
    )
    first, copy, incomplete, semeval = tokenize_triples(model, table)[0]
    ranking, triplet = build_authors_objectives(model, table)
    assert (ranking.examples, triplet.examples) == ([incomplete, semeval], [first, copy, semeval])


def test_alternating_losses_require_rows_for_both(model):
    table = TRIPLES.with_columns(incorrect=pl.lit(None, pl.String))
    with pytest.raises(InputError, match="none of the 4 triples is for the triplet loss"):
        build_authors_objectives(model, table)
