"""Estimating the duration of distillation from rates that are measured on small samples."""

import time
from collections.abc import Callable, Sequence
from random import Random

import polars as pl
from sentence_transformers import SentenceTransformer

from ncssb.detection.pipeline import DetectionPipeline
from ncssb.mining.natural import classify_candidates
from ncssb.modeling.devices import training_context
from ncssb.modeling.embedding import embed_sequences, tokenize_texts
from ncssb.modeling.training_config import TrainingConfig
from ncssb.training.distillation.examples import DistillationExample
from ncssb.training.distillation.student import compute_teacher_vectors, freeze_token_embeddings

_SAMPLE_SIZE = 64


def estimate_classification_seconds(candidates: pl.DataFrame, pipeline: DetectionPipeline) -> float:
    """Return the expected duration of `classify_candidates`."""
    if candidates.is_empty():
        return 0.0
    sample = candidates.sample(min(len(candidates), _SAMPLE_SIZE), seed=0)
    seconds = _measure_seconds(lambda: classify_candidates(sample, pipeline, show_progress=False))
    return seconds * len(candidates) / len(sample)


def estimate_training_seconds(
    model: SentenceTransformer, examples: Sequence[DistillationExample], schedule: TrainingConfig
) -> float:
    """Return the expected duration of `compute_teacher_vectors` and `train_student`.

    The weights of `model` do not change. The optimizer's share of a step is not measured.
    """
    sample = Random(0).sample(examples, min(len(examples), schedule.batch_size))
    sequences = tokenize_texts(model, [example.text for example in sample])

    def run_step() -> None:
        with training_context(model.device.type):
            loss = embed_sequences(model, sequences).sum()
        loss.backward()
        loss.item()  # waits for a GPU
        model.zero_grad()

    with freeze_token_embeddings(model):
        seconds = schedule.epochs * _measure_seconds(run_step)
    seconds += _measure_seconds(lambda: compute_teacher_vectors(model, sample, show_progress=False))
    return seconds * len(examples) / len(sample)


def format_duration(seconds: float) -> str:
    """Return a duration at the precision of an estimate, such as "about 12 minutes"."""
    if seconds < 90:
        return "a minute or less" if seconds <= 60 else "about a minute"
    minutes = seconds / 60
    return f"about {minutes:.0f} minutes" if minutes < 100 else f"about {minutes / 60:.1f} hours"


def _measure_seconds(function: Callable[[], object]) -> float:
    function()  # the first call loads models and compiles kernels
    start_time = time.perf_counter()
    function()
    return time.perf_counter() - start_time
