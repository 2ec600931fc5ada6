"""The method `contextual`: the unchanged encoder, on text whose idioms a detector paraphrases."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ncssb.experiments.methods.base import EncoderMethod
lazy from ncssb.evaluation.run import CardWriter, TrainingMethod
lazy from ncssb.training.contextual_method import attach_detector, write_experiment_card


class ContextualMethod(EncoderMethod):
    name: str = "contextual"
    # SemEval paraphrases literal uses too. This is a field so that the result's settings state it.
    paraphrases_literal_uses: Literal[True] = True

    learns = False
    reads_context = False
    uses_detector = True
    model_keys = ("detection.classifier_encoder", "detection.sense_encoder")

    def check_knowledge(self, knows: Sequence[str], has_data: bool) -> str | None:
        if set(knows) - {"examples"} == {"lexicon"}:
            return None
        return f"requires knows=['lexicon'] or ['lexicon', 'examples'], got knows={list(knows)}"

    def build_trainer(self, sources: Sequence[Path], models: Sequence[Path]) -> TrainingMethod:
        classifier_encoder, sense_encoder, classifier = models
        return lambda model, inputs: attach_detector(
            model, inputs, classifier, classifier_encoder, sense_encoder
        )

    def get_card_writer(self) -> CardWriter:
        return write_experiment_card
