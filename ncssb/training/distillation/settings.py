"""The settings of distillation. This module does not import torch."""

from dataclasses import dataclass

from ncssb.errors import InputError
from ncssb.modeling.training_config import TrainingConfig

DEFAULT_EPOCHS = 2
_BATCH_SIZE = 32
# The rate was tuned at this width. A wider model gets a proportionally lower one.
_LEARNING_RATE, _REFERENCE_WIDTH = 3e-4, 384
_TOTAL_USES = 30_000
_MIN_USES_PER_IDIOM, _MAX_USES_PER_IDIOM = 12, 48


@dataclass(frozen=True)
class DistillationOptions:
    """The options of `ncssb.distill`, which documents them.

    Raises:
        InputError: A count is not positive, or the seed is negative.
    """

    uses_per_idiom: int | None
    epochs: int
    seed: int
    device: str
    text_column: str

    def __post_init__(self) -> None:
        for name, minimum in {"uses_per_idiom": 1, "epochs": 1, "seed": 0}.items():
            if (value := getattr(self, name)) is not None and value < minimum:
                raise InputError(f"{name} must be {minimum} or more, got {value}.")

    def build_schedule(self, width: int) -> TrainingConfig:
        """Return the hyperparameters for a model whose token embeddings have `width` dimensions."""
        learning_rate = _LEARNING_RATE * min(1, _REFERENCE_WIDTH / width)
        return TrainingConfig(self.epochs, _BATCH_SIZE, learning_rate)


def choose_uses_per_idiom(idiom_count: int) -> int:
    """Return the default cap, which shrinks for a large lexicon in order to bound the cost."""
    return max(_MIN_USES_PER_IDIOM, min(_MAX_USES_PER_IDIOM, _TOTAL_USES // idiom_count))
