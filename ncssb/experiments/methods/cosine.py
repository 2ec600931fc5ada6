"""The method `cosine`: the SemEval baseline's regression on cosine similarity."""

from collections.abc import Sequence
from pathlib import Path

from ncssb.experiments.methods.base import EncoderMethod
from ncssb.modeling.training_config import TrainingConfig
lazy from ncssb.evaluation.run import TrainingMethod
lazy from ncssb.training.cosine import train_by_cosine


class CosineMethod(EncoderMethod):
    name: str = "cosine"
    schedule: TrainingConfig

    def build_trainer(self, sources: Sequence[Path], models: Sequence[Path]) -> TrainingMethod:
        return lambda model, inputs: train_by_cosine(model, inputs, self.schedule)
