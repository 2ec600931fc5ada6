"""The method `teach`: idiom tokens trained to match their paraphrases."""

from collections.abc import Sequence
from pathlib import Path

from ncssb.experiments.methods.base import EncoderMethod
lazy from ncssb.evaluation.run import TrainingMethod
lazy from ncssb.training.teaching.method import train_by_teaching


class TeachMethod(EncoderMethod):
    name: str = "teach"

    reads_context = False

    def check_knowledge(self, knows: Sequence[str], has_data: bool) -> str | None:
        return None if knows or has_data else "requires a data set or a non-empty `knows`"

    def build_trainer(self, sources: Sequence[Path], models: Sequence[Path]) -> TrainingMethod:
        return train_by_teaching
