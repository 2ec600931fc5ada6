"""The tasks of rules/context.smk."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from ncssb.experiments.contexts import CONTEXT_STEPS, ContextStep
from ncssb.experiments.generators import GENERATORS
from ncssb.experiments.generators.base import GeneratorSpec
from ncssb.modeling.training_config import Checkpoint, TrainingConfig
from ncssb.workflow.signatures import Input, JobCheckpoint, Output, SharedStore
from ncssb.workflow.tasks.tables import read_optional_table, read_table
lazy from ncssb.context import generation, transforms
lazy from ncssb.context import glossary as glossary_reader
lazy from ncssb.context import stories as story_builder
lazy from ncssb.context.generators import paracomet, training


def read_glossary(source: Input[Path], glossary: Output[Path]) -> None:
    """Convert a glossary file to Parquet."""
    glossary_reader.read_glossary(source).write_parquet(glossary)


def look_up_glosses(table: Input[list[Path]], wordnet: Input[Path], glossary: Output[Path]) -> None:
    """Write WordNet's glosses for the words of the phrases in `table`."""
    glossary_reader.look_up_glosses(read_table(table), wordnet).write_parquet(glossary)


def train_generator(
    base: Input[Path],
    inferences: Input[Path],
    atomic: Input[Path],
    pairs: Input[list[Path]],
    generator: Output[Path],
    schedule: TrainingConfig,
    device: str,
    checkpoint: Annotated[Checkpoint, JobCheckpoint()],
) -> None:
    """Fine-tune `base` on `inferences` and `atomic`, excluding the sentences of `pairs`."""
    training.train_generator(
        base, inferences, atomic, read_table(pairs), generator, schedule, device, checkpoint
    )


def convert_paracomet(base: Input[Path], weights: Input[Path], generator: Output[Path]) -> None:
    """Save ParaCOMET's released `weights` as a model directory."""
    paracomet.convert_paracomet(base, weights, generator)


def list_stories(table: Input[list[Path]], stories: Output[Path], each: bool, wide: bool) -> None:
    """Write the generator's distinct inputs for `table`. The flags are the context's suffixes."""
    story_builder.list_stories(read_table(table), each, wide).write_parquet(stories)


def generate_inferences(
    stories: Input[Path],
    model: Input[Path],
    inferences: Output[Path],
    generator: Annotated[GeneratorSpec, BeforeValidator(GENERATORS.parse_spec)],
    shard_index: int,
    shard_count: int,
    store: Annotated[Path, SharedStore(key_inputs=("model",))],
) -> None:
    """Write the inferences for one shard of `stories`, generating those that `store` lacks."""
    generation.generate_inferences(
        read_table(stories), model, generator.load_generator, shard_index, shard_count, store
    ).write_parquet(inferences)


def add_context(
    table: Input[list[Path]],
    lookup: Input[list[Path]],
    transformed: Output[Path],
    steps: list[Annotated[ContextStep, BeforeValidator(CONTEXT_STEPS.parse_spec)]],
) -> None:
    """Apply `steps` to `table`. `lookup` is the glossary, the inferences, or empty."""
    functions = [step.transform_table for step in steps]
    result = transforms.add_context(read_table(table), functions, read_optional_table(lookup))
    result.write_parquet(transformed)
