"""The tasks of rules/detection.smk."""

import logging
from pathlib import Path
from typing import Annotated

from pydantic import TypeAdapter
lazy import polars as pl

from ncssb.errors import InputError
from ncssb.modeling.training_config import Checkpoint, TrainingConfig
from ncssb.storage.hashing import hash_path
from ncssb.storage.provenance import ModelReference
from ncssb.workflow.signatures import Input, JobCheckpoint, Output
from ncssb.workflow.tasks.tables import read_table
lazy from ncssb.detection.models import DetectorModels
lazy from ncssb.detection.usage import datasets, training
lazy from ncssb.detection.usage.inputs import ClassifierConfig, LabeledUsage
lazy from ncssb.evaluation import detection_run
lazy from ncssb.evaluation.detection_result import (
    DetectionDescription,
    DetectionResult,
    ModelReferences,
)
lazy from ncssb.modeling.devices import choose_device, get_device_name
lazy from ncssb.modeling.embedding import load_encoder
lazy from ncssb.sources.idiolink import read_retrieval_texts
lazy from ncssb.sources.magpie import fetch_magpie
lazy from ncssb.sources.semeval.usages import read_subtask_a
lazy from ncssb.sources.usage_table import read_usage_table

logger = logging.getLogger(__name__)


def import_magpie(source: Input[Path | None], usages: Output[Path], mirror: Path | None) -> None:
    """Convert the table `source` to Parquet. Without one, fetch MAGPIE."""
    (read_usage_table(source) if source else fetch_magpie(mirror)).write_parquet(usages)


def import_subtask_a(
    train: Input[Path], dev: Input[Path], dev_labels: Input[Path], usages: Output[Path]
) -> None:
    """Convert Subtask A's training and dev files to one table."""
    pl.concat([read_subtask_a(train), read_subtask_a(dev, dev_labels)]).write_parquet(usages)


def import_idiolink(
    query_source: Input[Path],
    document_source: Input[Path],
    queries: Output[Path],
    documents: Output[Path],
) -> None:
    """Convert IdioLink's queries and documents to Parquet."""
    read_retrieval_texts(query_source).write_parquet(queries)
    read_retrieval_texts(document_source).write_parquet(documents)


def select_usage_examples(
    magpie: Input[Path],
    subtask_a: Input[Path],
    queries: Input[Path],
    documents: Input[Path],
    lexicon: Input[Path],
    pairs: Input[list[Path]],
    written_sentences: Input[Path | None],
    examples: Output[Path],
) -> None:
    """Write the classifier's training examples, without those of any evaluation idiom."""
    magpie_rows, compound_rows = read_table(magpie), read_table(subtask_a)
    candidates = [
        *datasets.list_magpie_examples(magpie_rows.filter(split="train")),
        *datasets.list_compound_examples(compound_rows.filter(split="train"), read_table(lexicon)),
        *(datasets.list_written_examples(written_sentences) if written_sentences else []),
    ]
    evaluation_tables = (
        magpie_rows.filter(split="dev"),
        compound_rows.filter(split="dev"),
        read_table(pairs),
        read_table([queries, documents]),
    )
    idioms = {idiom for table in evaluation_tables for idiom in table["idiom"].drop_nulls()}
    selected = datasets.exclude_idioms(candidates, idioms)
    logger.info("Kept %d of %d examples.", len(selected), len(candidates))
    if not selected:
        raise InputError(
            "The usage classifier has no training examples: every idiom in the train split of "
            "`detection.magpie` is also an evaluation idiom."
        )
    examples.write_bytes(TypeAdapter(list[LabeledUsage]).dump_json(selected))


def train_usage_classifier(
    examples: Input[Path],
    encoder: Input[Path],
    classifier: Output[Path],
    architecture: ClassifierConfig,
    schedule: TrainingConfig,
    max_examples_per_label: int,
    balance: float,
    seed: int,
    device: str,
    checkpoint: Annotated[Checkpoint, JobCheckpoint()],
) -> None:
    """Train an adapter and a head on `encoder`, and calibrate them."""
    training.train_usage_classifier(
        TypeAdapter(list[LabeledUsage]).validate_json(examples.read_bytes()),
        architecture,
        encoder,
        schedule,
        classifier,
        device,
        checkpoint,
        max_examples_per_label=max_examples_per_label,
        balance=balance,
        seed=seed,
    )


def evaluate_detection(
    magpie: Input[Path],
    subtask_a: Input[Path],
    queries: Input[Path],
    documents: Input[Path],
    lexicon: Input[Path],
    builtin_lexicon: Input[Path],
    classifier: Input[Path],
    classifier_encoder: Input[Path],
    sense_encoder: Input[Path],
    encoder: Input[Path],
    model_references: Input[list[Path]],
    result: Output[Path],
    description: DetectionDescription,
    device: str,
) -> None:
    """Score `classifier` on the dev usages, and `encoder` on retrieval with and without it."""
    models = DetectorModels(device, classifier, classifier_encoder, sense_encoder)
    magpie_dev, subtask_a_dev = (
        read_table(path).filter(split="dev") for path in (magpie, subtask_a)
    )
    references = zip(ModelReferences.model_fields, model_references, strict=True)
    hashed_inputs = {
        "magpie": magpie,
        "subtask_a": subtask_a,
        "queries": queries,
        "documents": documents,
        "lexicon": lexicon,
        "builtin_lexicon": builtin_lexicon,
        "classifier": classifier,
    }
    DetectionResult(
        **dict(description),
        detection=detection_run.score_benchmarks(
            models, magpie_dev, subtask_a_dev, read_table(lexicon)
        ),
        retrieval=detection_run.score_encoders(
            models, load_encoder(encoder, device), read_table(queries), read_table(documents)
        ),
        classifier_config=models.classifier.config,
        models=ModelReferences(**{name: ModelReference.read(path) for name, path in references}),
        inputs={name: hash_path(path) for name, path in hashed_inputs.items()},
        device=get_device_name(choose_device(device)),
    ).write(result)
