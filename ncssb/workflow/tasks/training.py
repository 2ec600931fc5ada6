"""The tasks of rules/training.smk."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from ncssb.experiments.methods import METHODS
from ncssb.experiments.methods.base import BaselineMethod, EncoderMethod
from ncssb.modeling.training_config import Checkpoint, TrainingConfig
from ncssb.workflow.signatures import Input, JobCheckpoint, Output
from ncssb.workflow.tasks.tables import read_optional_table, read_table
lazy from ncssb.evaluation import baselines, run
lazy from ncssb.modeling.model_card import ModelCardInfo
lazy from ncssb.tiers import sampling
lazy from ncssb.training import sts_stage
lazy from ncssb.training.inputs import TrainingInputs


def select_sts(source: Input[Path], pairs: Input[list[Path]], selected: Output[Path]) -> None:
    """Write the STS training pairs that contain no evaluation sentence."""
    sampling.select_sts(source, read_table(pairs)).write_parquet(selected)


def select_examples(source: Input[Path], pairs: Input[list[Path]], selected: Output[Path]) -> None:
    """Write the example rows that contain no evaluation sentence."""
    sampling.select_examples(source, read_table(pairs)).write_parquet(selected)


def prepare_encoder(
    base: Input[Path],
    sts: Input[Path | None],
    encoder: Output[Path],
    always: bool,
    schedule: TrainingConfig,
    device: str,
    checkpoint: Annotated[Checkpoint, JobCheckpoint()],
) -> None:
    """Run the STS stage on `base` if it is not yet a sentence encoder, or if `always` is set."""
    table = read_optional_table(sts)
    sts_stage.prepare_encoder(base, table, encoder, always, schedule, device, checkpoint)


def train_and_predict(
    encoder: Input[Path],
    triples: Input[Path],
    pairs: Input[Path],
    lexicon: Input[Path],
    examples: Input[Path | None],
    wordnet: Input[Path | None],
    method_sources: Input[list[Path]],
    method_models: Input[list[Path]],
    similarities: Output[Path],
    run_record: Output[Path],
    method: Annotated[EncoderMethod, BeforeValidator(METHODS.parse_spec)],
    seed: int,
    device: str,
    card: ModelCardInfo,
    checkpoint: Annotated[Checkpoint, JobCheckpoint()],
    model_directory: Output[Path | None] = None,
) -> None:
    """Train `encoder` with `method`, predict `pairs`, and save it if `model_directory` is set."""
    inputs = _read_training_inputs(triples, lexicon, seed, wordnet, checkpoint, examples)
    trainer = method.build_trainer(method_sources, method_models)
    card_writer = method.get_card_writer()
    table, record = run.train_and_predict(
        encoder,
        inputs,
        read_table(pairs),
        trainer,
        device,
        model_directory,
        card,
        card_writer,
        method.prompt,
    )
    table.write_parquet(similarities)
    record.write(run_record)


def train_model(
    encoder: Input[Path],
    triples: Input[Path],
    pairs: Input[Path],
    lexicon: Input[Path],
    examples: Input[Path | None],
    wordnet: Input[Path | None],
    method_sources: Input[list[Path]],
    method_models: Input[list[Path]],
    model_directory: Output[Path],
    method: Annotated[EncoderMethod, BeforeValidator(METHODS.parse_spec)],
    seed: int,
    device: str,
    card: ModelCardInfo,
    checkpoint: Annotated[Checkpoint, JobCheckpoint()],
) -> None:
    """Train as `train_and_predict` does, and write only the model."""
    inputs = _read_training_inputs(triples, lexicon, seed, wordnet, checkpoint, examples)
    trainer = method.build_trainer(method_sources, method_models)
    card_writer = method.get_card_writer()
    first_pair = read_table(pairs).head(1)
    run.train_and_predict(
        encoder,
        inputs,
        first_pair,
        trainer,
        device,
        model_directory,
        card,
        card_writer,
        method.prompt,
    )


def predict_by_rule(
    pairs: Input[list[Path]],
    lexicon: Input[Path],
    similarities: Output[Path],
    run_record: Output[Path],
    method: Annotated[BaselineMethod, BeforeValidator(METHODS.parse_spec)],
) -> None:
    """Predict `pairs` with a baseline that loads no model."""
    scorer = method.get_scorer()
    table, record = baselines.predict_by_rule(read_table(pairs), read_table(lexicon), scorer)
    table.write_parquet(similarities)
    record.write(run_record)


def _read_training_inputs(
    triples: Path,
    lexicon: Path,
    seed: int,
    wordnet: Path | None,
    checkpoint: Checkpoint,
    examples: Path | None,
) -> TrainingInputs:
    tables = read_table(triples), read_table(lexicon)
    return TrainingInputs(*tables, seed, wordnet, checkpoint, read_optional_table(examples))
