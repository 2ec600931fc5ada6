"""The generator `table`: precomputed inferences."""

from pathlib import Path

from ncssb.experiments.generators.base import GeneratorSpec
lazy from ncssb.context.generators.table import open_table
lazy from ncssb.context.stories import Generator


class TableGenerator(GeneratorSpec):
    name: str = "table"

    uses_model = False
    source_keys = ("inference.file",)
    loads = "file"

    def load_generator(self, path: Path) -> Generator:
        return open_table(path)
