"""One run: train an encoder, then predict the evaluation pairs while it is still in memory."""

import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import polars as pl
import torch
from sentence_transformers import SentenceTransformer

from ncssb.evaluation.prediction import predict_similarities
from ncssb.evaluation.result import EvaluationStats, RunRecord
from ncssb.modeling.devices import choose_device, get_device_name, get_training_dtype
from ncssb.modeling.embedding import load_encoder
from ncssb.modeling.idiom_tokens import save_encoder
from ncssb.modeling.model_card import ModelCardInfo, write_model_card
from ncssb.modeling.model_inputs import set_default_prompt
from ncssb.modeling.seeding import seeded_rng
from ncssb.training.inputs import TrainingInputs
from ncssb.training.stats import EmptyStats, MethodStats

type TrainingMethod = Callable[[SentenceTransformer, TrainingInputs], MethodStats]
"""A function that trains a model in place."""

type CardWriter = Callable[[Path, ModelCardInfo, SentenceTransformer], None]
"""A function that writes the card of a model that is saved in the given directory."""

_RECORDED_LIBRARIES = ("torch", "transformers", "sentence-transformers")


def train_and_predict(
    encoder_directory: Path,
    inputs: TrainingInputs,
    pairs: pl.DataFrame,
    method: TrainingMethod | None,
    device: str,
    model_directory: Path | None = None,
    card: ModelCardInfo | None = None,
    card_writer: CardWriter | None = None,
    prompt_name: str | None = None,
) -> tuple[pl.DataFrame, RunRecord]:
    """Train an encoder, and predict the similarity of each pair.

    Args:
        encoder_directory: The encoder to start from.
        inputs: The training data and the seed.
        pairs: Evaluation pairs with their context columns. `method` does not receive them.
        method: The training method, or None to evaluate the encoder as it is.
        device: `auto`, `cpu` or `cuda`.
        model_directory: Where to save the trained encoder, if at all.
        card: The content of the saved encoder's model card. With None, no card is written.
        card_writer: Writes the card in place of `write_model_card`.
        prompt_name: The encoder's prompt for training and prediction. By default, its default one.

    Returns:
        A table of `split`, `id` and `similarity`, and the run's record.

    Raises:
        InputError: The encoder cannot be loaded or lacks the prompt, or `device` is unavailable.
    """
    start_time = time.monotonic()
    device = choose_device(device)
    with seeded_rng(inputs.seed, device):
        model = load_encoder(encoder_directory, device)
        if prompt_name:
            set_default_prompt(model, prompt_name)
        stats = method(model, inputs) if method else EmptyStats()
    similarities, truncated = predict_similarities(model, pairs)
    if model_directory:
        save_encoder(model, model_directory)
        if card and card_writer:
            card_writer(model_directory, card, model)
        elif card:
            write_model_card(
                model_directory, card, stats.model_dump(exclude={"loss_curves"}), inputs.seed
            )
    return similarities, RunRecord(
        seed=inputs.seed,
        training=stats,
        evaluation=EvaluationStats(truncated=truncated),
        device=get_device_name(device),
        threads=torch.get_num_threads(),
        training_precision=str(get_training_dtype(device)).removeprefix("torch."),
        versions={name: version(name) for name in _RECORDED_LIBRARIES},
        seconds=round(time.monotonic() - start_time, 1),
    )
