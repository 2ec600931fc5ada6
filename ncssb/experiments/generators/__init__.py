"""The registry of the values of `inference.generator`."""

from ncssb.experiments.generators.base import GeneratorSpec
from ncssb.experiments.generators.paracomet import ParacometGenerator, TrainedGenerator
from ncssb.experiments.generators.prompt import PromptGenerator
from ncssb.experiments.generators.table import TableGenerator
from ncssb.experiments.specs import SpecRegistry

GENERATORS: SpecRegistry[GeneratorSpec] = SpecRegistry(
    PromptGenerator,
    TrainedGenerator,
    ParacometGenerator,
    TableGenerator,
)
