"""Training with cosine loss: the STS stage, and the task's baseline method."""

from pathlib import Path
from typing import NamedTuple

import polars as pl
import torch
from sentence_transformers import SentenceTransformer

from ncssb.modeling.devices import choose_device
from ncssb.modeling.embedding import (
    compute_cosine_similarities,
    embed_sequences,
    load_encoder,
    tokenize_texts,
)
from ncssb.modeling.embedding_subset import restrict_embeddings_to
from ncssb.modeling.idiom_tokens import add_idiom_tokens, save_encoder
from ncssb.modeling.seeding import seeded_rng
from ncssb.modeling.tokenization import ModelInput
from ncssb.modeling.training_config import Checkpoint, TrainingConfig
from ncssb.modeling.training_loop import Objective, train_objectives
from ncssb.training.inputs import TrainingInputs
from ncssb.training.losses import compute_cosine_loss
from ncssb.training.stats import TrainingStats
from ncssb.training.triples import tokenize_triples

_STS_SEED = 0  # all runs on one encoder share its STS stage, whatever their own seeds


class _LabeledPair(NamedTuple):
    first: ModelInput
    second: ModelInput
    label: float


def train_on_sts(
    base_directory: Path,
    sts: pl.DataFrame,
    output_directory: Path,
    schedule: TrainingConfig,
    device: str,
    checkpoint: Checkpoint | None,
) -> None:
    """Fine-tune a model on STS pairs, and save it. The arguments are `prepare_encoder`'s."""
    with seeded_rng(_STS_SEED, choose_device(device)):  # loading initializes any missing weights
        model = load_encoder(base_directory, device)
    first, second = (tokenize_texts(model, sts[name].to_list()) for name in ("first", "second"))
    pairs = [_LabeledPair(*row) for row in zip(first, second, sts["label"], strict=True)]
    _train_on_pairs(model, pairs, schedule, _STS_SEED, checkpoint)
    save_encoder(model, output_directory)


def train_by_cosine(
    model: SentenceTransformer, inputs: TrainingInputs, schedule: TrainingConfig
) -> TrainingStats:
    """Add idiom tokens to `model`, and fine-tune it with cosine loss.

    The label of (E, E_c) is 1, and the label of (E, E_i) is the initial model's sim(E_c, E_i).

    Args:
        model: The encoder to train in place.
        inputs: With no triples, the tokens are added but nothing is trained.
        schedule: The hyperparameters.

    Returns:
        The numbers of steps and of truncated passages, and the loss curve.
    """
    add_idiom_tokens(model, inputs.idioms)
    triples, truncated = tokenize_triples(model, inputs.triples)
    if not triples:
        return TrainingStats(step_count=0, truncated=truncated)
    pairs = [_LabeledPair(triple.idiomatic, triple.correct, 1.0) for triple in triples]
    if complete_triples := [(t.idiomatic, t.correct, t.incorrect) for t in triples if t.incorrect]:
        labels = compute_cosine_similarities(
            model, [(correct, incorrect) for _, correct, incorrect in complete_triples]
        )
        pairs += [
            _LabeledPair(idiomatic, incorrect, label)
            for (idiomatic, _, incorrect), label in zip(complete_triples, labels, strict=True)
        ]
    losses = _train_on_pairs(model, pairs, schedule, inputs.seed, inputs.checkpoint)
    return TrainingStats.from_losses(losses, truncated)


def _train_on_pairs(
    model: SentenceTransformer,
    pairs: list[_LabeledPair],
    schedule: TrainingConfig,
    seed: int,
    checkpoint: Checkpoint | None,
) -> dict[str, list[float]]:
    def compute_loss(batch: list[_LabeledPair]) -> torch.Tensor:
        first_ids, second_ids, labels = zip(*batch, strict=True)
        first, second = embed_sequences(model, first_ids + second_ids).chunk(2)
        return compute_cosine_loss(first, second, torch.tensor(labels, device=model.device))

    with restrict_embeddings_to(model, (ids for p in pairs for ids in (p.first, p.second))):
        return train_objectives(
            model, [Objective("cosine", pairs, compute_loss)], schedule, seed, checkpoint
        )
