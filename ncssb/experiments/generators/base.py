"""The interface of `inference.generator`."""

from pathlib import Path
from typing import ClassVar, Literal

from ncssb.experiments.specs import Spec
lazy from ncssb.context.stories import Generator


class GeneratorSpec(Spec):
    """A source of commonsense inferences. Its fields are keys of `inference`, or `device`.

    Attributes:
        uses_model: Whether it runs a model that is based on `inference.model`.
        source_keys: Config keys of the sources that it is made from.
        loads: What `load_generator` reads: `inference.model`, `inference.file`, or the directory
            `generators/<name>`, which a rule writes.
    """

    uses_model: ClassVar[bool] = True
    source_keys: ClassVar[tuple[str, ...]] = ()
    loads: ClassVar[Literal["model", "file", "rule_output"]]

    def load_generator(self, path: Path) -> Generator:
        """Load the generator from the file or directory that `loads` selects."""
        raise NotImplementedError
