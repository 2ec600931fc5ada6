"""The method `distill`: a plain encoder, fine-tuned to imitate the contextual one."""

from collections.abc import Sequence
from pathlib import Path

from ncssb.experiments.methods.base import EncoderMethod
from ncssb.experiments.methods.contextual import ContextualMethod
from ncssb.modeling.training_config import TrainingConfig
lazy from ncssb.detection.models import DetectorModels
lazy from ncssb.evaluation.run import CardWriter, TrainingMethod
lazy from ncssb.training.distillation.method import train_by_distillation, write_experiment_card


class DistillMethod(EncoderMethod):
    name: str = "distill"
    schedule: TrainingConfig

    reads_context = False
    uses_detector = True
    model_keys = ContextualMethod.model_keys

    def check_knowledge(self, knows: Sequence[str], has_data: bool) -> str | None:
        return ContextualMethod().check_knowledge(knows, has_data)

    def build_trainer(self, sources: Sequence[Path], models: Sequence[Path]) -> TrainingMethod:
        classifier_encoder, sense_encoder, classifier = models
        detector_models = DetectorModels("auto", classifier, classifier_encoder, sense_encoder)
        return lambda model, inputs: train_by_distillation(
            model, inputs, self.schedule, detector_models
        )

    def get_card_writer(self) -> CardWriter:
        return write_experiment_card
