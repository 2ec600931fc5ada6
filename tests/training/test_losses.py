import math

import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import losses as reference_losses

from ncssb.training.losses import compute_cosine_loss, compute_ranking_loss, compute_triplet_loss


@pytest.fixture(scope="module")
def model(tiny_encoder):
    """The reference losses require a model, but do not call it when given embeddings."""
    return SentenceTransformer(str(tiny_encoder), device="cpu")


@pytest.fixture
def embeddings():
    """Three matrices of 16 unit vectors."""
    vectors = torch.randn(3, 16, 8, generator=torch.Generator().manual_seed(0))
    return list(torch.nn.functional.normalize(vectors, dim=-1))


def test_ranking_loss_matches_sentence_transformers(model, embeddings):
    reference = reference_losses.MultipleNegativesRankingLoss(model)
    expected = reference.compute_loss_from_embeddings(embeddings[:2], None)
    torch.testing.assert_close(compute_ranking_loss(*embeddings[:2], torch.arange(16)), expected)


def test_triplet_loss_matches_sentence_transformers(model, embeddings):
    distance = reference_losses.TripletDistanceMetric.COSINE
    reference = reference_losses.TripletLoss(model, distance, triplet_margin=0.1)
    expected = reference.compute_loss_from_embeddings(embeddings, None)
    torch.testing.assert_close(compute_triplet_loss(*embeddings, 0.1), expected)


def test_cosine_loss_matches_sentence_transformers(model, embeddings):
    labels = torch.linspace(0, 1, 16)
    reference = reference_losses.CosineSimilarityLoss(model)
    expected = reference.compute_loss_from_embeddings(embeddings[:2], labels)
    torch.testing.assert_close(compute_cosine_loss(*embeddings[:2], labels), expected)


@pytest.mark.parametrize(("group_ids", "expected"), [([0, 1], math.log(2)), ([0, 0], 0)])
def test_ranking_loss_masks_rows_of_same_group(group_ids, expected):
    vectors = torch.tensor([[1.0, 0.0]] * 2)
    loss = compute_ranking_loss(vectors, vectors, torch.tensor(group_ids))
    assert loss.item() == pytest.approx(expected)


def test_triplet_loss_is_zero_without_rows():
    assert compute_triplet_loss(*torch.empty(3, 0, 8), 0.1).item() == 0
