"""The generators with ParaCOMET's input format."""

from pathlib import Path
from typing import ClassVar

from ncssb.experiments.generators.base import GeneratorSpec
lazy from ncssb.context.generators.paracomet import open_paracomet
lazy from ncssb.context.stories import Generator


class ParacometGenerator(GeneratorSpec):
    """The released weights, which the rule `convert_paracomet` converts."""

    name: str = "paracomet"
    beams: int
    max_tokens: int
    device: str

    source_keys: ClassVar[tuple[str, ...]] = ("inference.file",)
    loads = "rule_output"

    def load_generator(self, path: Path) -> Generator:
        return open_paracomet(path, self.beams, self.max_tokens, self.device)


class TrainedGenerator(ParacometGenerator):
    """The weights that the rule `train_generator` trains."""

    name: str = "trained"

    source_keys = ("inference.examples", "inference.atomic")
