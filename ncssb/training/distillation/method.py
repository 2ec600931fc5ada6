"""Distillation as an experiment's method, on the sentences of its data set."""

from pathlib import Path

import polars as pl
from sentence_transformers import SentenceTransformer

from ncssb.detection.models import DetectorModels
from ncssb.mining.natural import classify_candidates, find_candidates, merge_candidates
from ncssb.modeling.model_card import ModelCardInfo
from ncssb.modeling.training_config import TrainingConfig
from ncssb.training.contextual_method import build_study_pipeline
from ncssb.training.distillation.card import write_distilled_card
from ncssb.training.distillation.examples import build_distillation_set
from ncssb.training.distillation.settings import choose_uses_per_idiom
from ncssb.training.distillation.student import compute_teacher_vectors, train_student
from ncssb.training.inputs import TrainingInputs
from ncssb.training.stats import DistillationStats


def train_by_distillation(
    model: SentenceTransformer,
    inputs: TrainingInputs,
    schedule: TrainingConfig,
    models: DetectorModels,
) -> DistillationStats:
    """Fine-tune `model` in place to imitate the contextual encoder of the study's lexicon.

    Args:
        model: The base encoder.
        inputs: The detector labels each E of `triples`. Their E_c and E_i are plain text.
        schedule: The hyperparameters.
        models: The detector's models.

    Returns:
        The run's counts, and the idioms that have template sentences alone.
    """
    models.device = model.device.type
    pipeline = build_study_pipeline(inputs, models)
    idiom_count = sum(bool(entry.senses) for entry in pipeline.entries)
    cap = choose_uses_per_idiom(max(1, idiom_count))
    sentences = inputs.triples.select(text="idiomatic", book=pl.lit("")).with_row_index("position")
    candidates = merge_candidates(find_candidates(sentences, pipeline, cap).lazy(), cap)
    uses = classify_candidates(candidates, pipeline)
    plain = pl.concat([inputs.triples["correct"], inputs.triples["incorrect"]]).drop_nulls()
    plain_sentences = plain.unique(maintain_order=True).to_list()
    examples, missing = build_distillation_set(uses, plain_sentences, pipeline, cap, inputs.seed)
    vectors = compute_teacher_vectors(model, examples)
    step_count = train_student(model, examples, vectors, schedule, inputs.seed, inputs.checkpoint)
    return DistillationStats(
        idiom_count=idiom_count,
        use_count=len(uses),
        example_count=len(examples),
        step_count=step_count,
        template_idioms=missing,
    )


def write_experiment_card(
    model_directory: Path, info: ModelCardInfo, model: SentenceTransformer
) -> None:
    """Write the card of an encoder that an experiment distilled."""
    lines = [f"base: {info.base}", f"experiment: {info.method}", f"knew: {', '.join(info.knew)}"]
    write_distilled_card(model_directory, {"Settings": lines}, info.notice)
