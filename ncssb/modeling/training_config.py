"""The settings of the training loop. This module does not import torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

type TripletDistance = Literal["cosine", "euclidean"]


@dataclass(frozen=True)
class TrainingConfig:
    """Hyperparameters. `learning_rate` is the peak, and `warmup` is a fraction of all steps."""

    epochs: int
    batch_size: int
    learning_rate: float
    warmup: float = 0.1


@dataclass(frozen=True)
class ObjectiveConfig:
    """The variant of the paper's objective.

    Attributes:
        triplet_distance: `euclidean` is measured between embeddings that are not normalized.
        alternate_losses: Whether the two losses take alternate steps, rather than being added.
        weight_decay: AdamW's decay of weight matrices.
        mask_duplicates: Whether rows that share a sentence are excluded as each other's negatives.
    """

    triplet_distance: TripletDistance = "cosine"
    alternate_losses: bool = False
    weight_decay: float = 0.0
    mask_duplicates: bool = True

    @property
    def is_euclidean(self) -> bool:
        return self.triplet_distance == "euclidean"


@dataclass(frozen=True)
class Checkpoint:
    """Where and how often to save the training state.

    The loop resumes from any file at `path`, so the path must be unique to the settings, inputs
    and code.
    """

    path: Path
    every_seconds: float
