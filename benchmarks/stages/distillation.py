"""The training step of `ncssb distill` against SentenceTransformerTrainer with an MSE loss.

Both embed their targets with the base model, and then train on the same texts with the same
schedule and precision, without dropout and with the token embeddings frozen.
"""

import json
import tempfile
from pathlib import Path
from random import Random

import polars as pl
lazy from datasets import Dataset
lazy from sentence_transformers import SentenceTransformer, SentenceTransformerTrainer
lazy from sentence_transformers.sentence_transformer.losses import MSELoss

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    BASE_MODEL,
    build_call_command,
    measure_command,
    print_comparison,
    time_computation,
)
from ncssb.modeling.training_config import TrainingConfig
from ncssb.sources.models import download_model
lazy from benchmarks.stages.training import build_trainer_arguments
lazy from ncssb.detection.lexicon import load_builtin_lexicon
lazy from ncssb.detection.models import DetectorModels
lazy from ncssb.detection.pipeline import DetectionPipeline
lazy from ncssb.mining.natural import NATURAL_USES
lazy from ncssb.modeling.embedding import load_encoder
lazy from ncssb.training.distillation.examples import DistillationExample, build_distillation_set
lazy from ncssb.training.distillation.student import compute_teacher_vectors, train_student

EXAMPLE_COUNTS = (320, 1_600)
SCHEDULE = TrainingConfig(epochs=2, batch_size=32, learning_rate=3e-4)
_IDIOM_COUNT, _USES_PER_IDIOM = 60, 48


def run_benchmark(context: BenchmarkContext) -> None:
    sentences = json.loads(context.write_sentences(10_000).read_text())
    entries = Random(0).sample(load_builtin_lexicon(), _IDIOM_COUNT)
    pipeline = DetectionPipeline(entries, [], DetectorModels())
    no_uses = pl.DataFrame(schema=NATURAL_USES)  # every idiom gets template sentences
    examples = build_distillation_set(no_uses, sentences, pipeline, _USES_PER_IDIOM, 0).examples
    base, path = download_model(BASE_MODEL), context.temporary_directory / "examples.json"
    for count in EXAMPLE_COUNTS:
        path.write_text(json.dumps(Random(0).sample(examples, count)))
        ours, reference = (
            measure_command(build_call_command(function, base, path))
            for function in (distill_with_ncssb, distill_with_reference)
        )
        print_comparison("Distillation", f"{count:,} examples", "library", ours, reference)


def distill_with_ncssb(base: str, path: str) -> None:
    examples = [DistillationExample(*fields) for fields in json.loads(Path(path).read_text())]
    model = load_encoder(base)
    with time_computation():
        train_student(model, examples, compute_teacher_vectors(model, examples), SCHEDULE, 1)


def distill_with_reference(base: str, path: str) -> None:
    texts, targets, *_ = map(list, zip(*json.loads(Path(path).read_text()), strict=True))
    no_dropout = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    model = SentenceTransformer(base, config_kwargs=no_dropout)
    model[0].auto_model.get_input_embeddings().requires_grad_(False)
    with tempfile.TemporaryDirectory() as directory:
        arguments = build_trainer_arguments(directory, SCHEDULE, model.device.type)
        trainer_class, dataset_class = SentenceTransformerTrainer, Dataset  # imported here, untimed
        with time_computation():
            dataset = dataset_class.from_dict({"text": texts, "label": model.encode(targets)})
            trainer_class(model, arguments, train_dataset=dataset, loss=MSELoss(model)).train()
