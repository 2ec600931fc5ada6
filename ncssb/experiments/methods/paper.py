"""The method `paper`: idiom tokens, the ranking loss and the triplet loss."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from ncssb.experiments.methods.base import EncoderMethod
from ncssb.modeling.training_config import ObjectiveConfig, TrainingConfig, TripletDistance
lazy from ncssb.evaluation.run import TrainingMethod
lazy from ncssb.training.paper import train_by_paper


class PaperMethod(EncoderMethod):
    name: str = "paper"
    schedule: TrainingConfig
    triplet_margin: float
    # Defaults are not serialized, so that equal objectives have equal `settings` in all results.
    triplet_distance: TripletDistance = Field("cosine", exclude_if=lambda name: name == "cosine")
    alternate_losses: bool = Field(False, exclude_if=lambda is_set: not is_set)
    weight_decay: float = Field(0.0, exclude_if=lambda decay: decay == 0)
    mask_duplicates: bool = Field(True, exclude_if=lambda is_set: is_set)

    def build_trainer(self, sources: Sequence[Path], models: Sequence[Path]) -> TrainingMethod:
        objective = ObjectiveConfig(
            self.triplet_distance, self.alternate_losses, self.weight_decay, self.mask_duplicates
        )
        return lambda model, inputs: train_by_paper(
            model, inputs, self.schedule, self.triplet_margin, objective
        )
