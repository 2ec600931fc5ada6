"""The interface of a recipe's `method`."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from ncssb.experiments.specs import Spec
lazy from ncssb.evaluation.baselines import SimilarityRule
lazy from ncssb.evaluation.run import CardWriter, TrainingMethod


class MethodSpec(Spec):
    """A way to compute pair similarities. Its fields are keys of the recipe, or `schedule`.

    Attributes:
        uses_model: Whether it loads the recipe's encoder.
        learns: Whether it trains, and so accepts a data set and runs once per seed.
        reads_context: Whether it accepts a context other than `sentence`.
        uses_detector: Whether it loads the usage classifier that `detection.classifier` selects.
        source_keys: Config keys of the sources that it reads besides those that `knows` selects.
        model_keys: Config keys of the models that it loads besides the encoder.
        required_knowledge: The only value of `knows` that `check_knowledge` accepts by default.
    """

    uses_model: ClassVar[bool] = True
    learns: ClassVar[bool] = True
    reads_context: ClassVar[bool] = True
    uses_detector: ClassVar[bool] = False
    source_keys: ClassVar[tuple[str, ...]] = ()
    model_keys: ClassVar[tuple[str, ...]] = ()
    required_knowledge: ClassVar[tuple[str, ...]] = ()

    def check_knowledge(self, knows: Sequence[str], has_data: bool) -> str | None:
        """Return the requirement that `knows` violates, or None if it is valid.

        Args:
            knows: The recipe's `knows`.
            has_data: Whether the experiment's data set is other than `none`.
        """
        if tuple(knows) == self.required_knowledge:
            return None
        return f"requires knows={list(self.required_knowledge)}, got knows={list(knows)}"


class EncoderMethod(MethodSpec):
    """A method that the rule `train_and_predict` runs on an encoder."""

    prompt: str | None = Field(default=None, exclude_if=lambda name: name is None)

    def build_trainer(
        self, sources: Sequence[Path], models: Sequence[Path]
    ) -> TrainingMethod | None:
        """Return the function that modifies the encoder, or None to leave it unchanged.

        Args:
            sources: The path of each of `source_keys`.
            models: The directory of each of `model_keys` and then, with `uses_detector`, that of
                the usage classifier.
        """
        raise NotImplementedError

    def get_card_writer(self) -> CardWriter | None:
        """Return the function that writes a saved model's card, or None for the default card."""
        return None


class BaselineMethod(MethodSpec):
    """A method that the rule `predict_by_rule` runs without a model."""

    uses_model = False
    learns = False
    reads_context = False

    def get_scorer(self) -> SimilarityRule:
        """Return the function from pairs and a lexicon to similarities."""
        raise NotImplementedError
