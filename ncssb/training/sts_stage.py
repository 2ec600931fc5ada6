"""The STS stage, which turns a pretrained transformer into a sentence encoder."""

import shutil
from pathlib import Path

import polars as pl

from ncssb.errors import InputError
from ncssb.modeling.training_config import Checkpoint, TrainingConfig
lazy from ncssb.training.cosine import train_on_sts  # copying an encoder needs no torch


def prepare_encoder(
    base_directory: Path,
    sts: pl.DataFrame | None,
    output_directory: Path,
    always_train: bool,
    schedule: TrainingConfig,
    device: str,
    checkpoint: Checkpoint | None = None,
) -> None:
    """Write the encoder that runs start from: the base model, trained on STS pairs if necessary.

    Args:
        base_directory: The base model. A sentence-transformers model is copied unchanged.
        sts: Sentence pairs: `first`, `second`, and a `label` from 0 to 1.
        output_directory: Where to write the encoder. It must not exist.
        always_train: Whether to train a sentence-transformers model too.
        schedule: The hyperparameters.
        device: `auto`, `cpu` or `cuda`.
        checkpoint: Where to save and resume the training state.

    Raises:
        InputError: The model needs training, and `sts` is None.
    """
    if (base_directory / "modules.json").exists() and not always_train:
        shutil.copytree(base_directory, output_directory, ignore=shutil.ignore_patterns(".*"))
        return
    if sts is None:
        raise InputError(f"{base_directory}: needs the STS stage, but `sources.sts` is not set.")
    train_on_sts(base_directory, sts, output_directory, schedule, device, checkpoint)
