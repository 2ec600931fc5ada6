"""The paper's method and the cosine method, with the training loop that they share."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np
import pytest
import torch

from ncssb.context.transforms import add_context
from ncssb.modeling import training_loop
from ncssb.modeling.embedding import embed_sequences, load_encoder
from ncssb.modeling.training_config import Checkpoint, TrainingConfig
from ncssb.training import objectives, paper
from ncssb.training.cosine import train_by_cosine
from ncssb.training.inputs import TrainingInputs
from tests.tables import make_lexicon, make_triples

WORDS = ["and", "but", "so", "then", "when", "if", "as", "for", "with", "from", "that", "this"]
TRIPLES = add_context(
    make_triples(*(f"{'the ' * index}{word} {{}}" for index, word in enumerate(WORDS))), [], None
)
CONFIG = TrainingConfig(epochs=4, batch_size=4, learning_rate=5e-3)
PAPER_METHOD = partial(paper.train_by_paper, triplet_margin=0.1)


def train_encoder(model_directory, method=PAPER_METHOD, config=CONFIG, seed=1, checkpoint=None):
    torch.manual_seed(0)  # the initial idiom embeddings are the same for every `seed`
    model = load_encoder(model_directory)
    method(model, TrainingInputs(TRIPLES, make_lexicon(), seed, checkpoint=checkpoint), config)
    return model


def flatten_weights(model):
    return torch.cat([parameter.flatten() for parameter in model.parameters()])


def compute_mean_similarity(model, role):
    """Return the mean cosine similarity of E and the column `role`."""
    idiomatic, other = (
        model.encode(TRIPLES[column].to_list(), normalize_embeddings=True)
        for column in ("idiomatic", role)
    )
    return (idiomatic * other).sum(axis=1).mean()


def test_paper_method_increases_margin_between_correct_and_incorrect(tiny_encoder):
    untrained_margin, trained_margin = (
        compute_mean_similarity(model, "correct") - compute_mean_similarity(model, "incorrect")
        for model in (train_encoder(tiny_encoder, config=replace(CONFIG, epochs=n)) for n in (0, 4))
    )
    assert trained_margin > untrained_margin + 0.02


def test_cosine_method_increases_similarity_to_correct(tiny_encoder):
    untrained = train_encoder(tiny_encoder, train_by_cosine, replace(CONFIG, epochs=0))
    trained = train_encoder(tiny_encoder, train_by_cosine)
    assert compute_mean_similarity(trained, "correct") > compute_mean_similarity(
        untrained, "correct"
    )


def test_seed_determines_weights(tiny_encoder):
    weights = [flatten_weights(train_encoder(tiny_encoder, seed=seed)) for seed in (1, 1, 2)]
    assert torch.equal(weights[0], weights[1]) and not torch.equal(weights[0], weights[2])


def test_embedding_subset_matches_training_whole_table(tiny_encoder, monkeypatch):
    monkeypatch.setattr(training_loop, "training_context", lambda device: nullcontext())
    texts = TRIPLES["idiomatic"].to_list()
    actual = train_encoder(tiny_encoder).encode(texts)
    monkeypatch.setattr(paper, "restrict_embeddings_to", lambda *_: nullcontext())
    np.testing.assert_allclose(actual, train_encoder(tiny_encoder).encode(texts), atol=1e-4)


def test_resumed_run_matches_uninterrupted_run(tiny_encoder, tmp_path, monkeypatch, caplog):
    expected = flatten_weights(train_encoder(tiny_encoder))
    checkpoint = Checkpoint(tmp_path / "state.pt", every_seconds=0)
    steps = count()

    def interrupt_after_five_steps(*arguments, **keywords):
        if next(steps) == 5:
            raise InterruptedError
        return embed_sequences(*arguments, **keywords)

    with monkeypatch.context() as patch, pytest.raises(InterruptedError):
        patch.setattr(objectives, "embed_sequences", interrupt_after_five_steps)
        train_encoder(tiny_encoder, checkpoint=checkpoint)
    with caplog.at_level("INFO", logger="ncssb"):
        resumed = train_encoder(tiny_encoder, checkpoint=checkpoint)
    assert torch.equal(flatten_weights(resumed), expected)
    assert "Resuming after step 5 of 12" in caplog.text
