"""The method `untouched`: the encoder without training."""

from collections.abc import Sequence
from pathlib import Path

from ncssb.experiments.methods.base import EncoderMethod


class UntouchedMethod(EncoderMethod):
    name: str = "untouched"

    learns = False

    def build_trainer(self, sources: Sequence[Path], models: Sequence[Path]) -> None:
        return None
