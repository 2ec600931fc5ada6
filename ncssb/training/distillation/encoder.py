"""Distilling a plain encoder from books: the steps of `ncssb distill`."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import polars as pl
from sentence_transformers import SentenceTransformer
from tqdm import tqdm

from ncssb.detection.card import describe_entry
from ncssb.detection.detector import IdiomDetector
from ncssb.detection.encoder import get_idiom_reader
from ncssb.detection.models import BUILTIN_CLASSIFIER
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.errors import InputError
from ncssb.mining.natural import NATURAL_USES, classify_candidates
from ncssb.modeling.devices import choose_device
from ncssb.modeling.embedding import load_encoder
from ncssb.modeling.idiom_tokens import save_encoder
from ncssb.modeling.seeding import seeded_rng
from ncssb.modeling.training_config import Checkpoint
from ncssb.storage.atomic import write_atomically
from ncssb.storage.hashing import hash_path, hash_value
from ncssb.storage.permissions import apply_umask
from ncssb.training.distillation.card import write_distilled_card
from ncssb.training.distillation.corpus import scan_books
from ncssb.training.distillation.estimate import (
    estimate_classification_seconds,
    estimate_training_seconds,
    format_duration,
)
from ncssb.training.distillation.examples import build_distillation_set
from ncssb.training.distillation.settings import DistillationOptions, choose_uses_per_idiom
from ncssb.training.distillation.state import ResumeState, fingerprint_books, fingerprint_model
from ncssb.training.distillation.student import compute_teacher_vectors, train_student
from ncssb.training.inputs import TeachingFiles

logger = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 60.0
_USES_PER_FILE = 1_024
_MAX_LOGGED_IDIOMS = 50


def distill_encoder(
    books: Sequence[Path],
    base: str,
    files: TeachingFiles,
    output_directory: Path,
    options: DistillationOptions,
) -> SentenceTransformer:
    """Fine-tune `base` on the idioms in `books`, and save it atomically as `output_directory`.

    Raises:
        InputError: An input is missing or invalid, `base` is contextual, or no idiom has a sense.
    """
    books_key = fingerprint_books(books)
    with write_atomically(output_directory) as temporary_path:
        temporary_path.mkdir()  # fails now rather than after training, if it is not permitted
        temporary_path.rmdir()
        detector = IdiomDetector(
            files.lexicon, files.examples, options.device, wordnet=files.wordnet
        )
        pipeline = detector.pipeline
        if not (entries := [entry for entry in pipeline.entries if entry.senses]):
            raise InputError(
                f"{files.lexicon}: no idiom has a figurative sense. Add a column 'sense'."
            )
        model = _load_student(base, options)
        schedule = options.build_schedule(model[0].auto_model.get_input_embeddings().embedding_dim)
        cap = options.uses_per_idiom or choose_uses_per_idiom(len(entries))
        state = ResumeState(output_directory)

        scan_key = hash_value([books_key, options.text_column, pipeline.entries, cap])
        rows = state.get_table(
            scan_key, lambda: scan_books(books, pipeline, cap, options.text_column)
        )
        candidates = rows.drop_nulls("idiom")
        build_set = partial(
            build_distillation_set,
            plain_sentences=rows.filter(pl.col("idiom").is_null())["text"].to_list(),
            pipeline=pipeline,
            uses_per_idiom=cap,
            seed=options.seed,
        )
        # The numbers and lengths of the examples hardly depend on their labels.
        provisional = build_set(_label_provisionally(candidates))
        _log_missing_idioms(provisional.missing_idioms)
        seconds = estimate_classification_seconds(candidates, pipeline)
        seconds += estimate_training_seconds(model, provisional.examples, schedule)
        logger.info(
            "Sampled %s uses. Distilling takes %s in all. If it is interrupted, the same command "
            "resumes from %s.",
            f"{len(candidates):,}",
            format_duration(seconds),
            state.directory,
        )

        uses = _classify_resumably(candidates, pipeline, state, scan_key)
        examples, missing_idioms = build_set(uses)
        teacher_key = hash_value([examples, fingerprint_model(model)])
        vectors = state.get_tensor(teacher_key, lambda: compute_teacher_vectors(model, examples))
        training_key = [teacher_key, asdict(schedule), options.seed, model.device.type]
        checkpoint = Checkpoint(state.get_path(training_key), CHECKPOINT_SECONDS)
        step_count = train_student(model, examples, vectors, schedule, options.seed, checkpoint)

        figurative_count = int(uses["is_figurative"].sum())
        settings = {
            "base": base,
            "figurative uses": figurative_count,
            "literal uses": len(uses) - figurative_count,
            "uses per idiom": cap,
            "training examples": len(examples),
            **asdict(schedule),
            "steps": step_count,
            "seed": options.seed,
        }
        save_encoder(model, temporary_path)
        sections = {
            "Settings": [f"{name}: {value}" for name, value in settings.items()],
            "Idioms": list(map(describe_entry, entries)),
            "Idioms learned from template sentences alone": missing_idioms,
        }
        write_distilled_card(temporary_path, sections)
        apply_umask(temporary_path)
    state.delete()
    logger.info("Distilled %s idioms into %s.", f"{len(entries):,}", output_directory)
    return model


def _load_student(base: str, options: DistillationOptions) -> SentenceTransformer:
    with seeded_rng(options.seed, choose_device(options.device)):  # for any missing weights
        model = load_encoder(base, options.device)
    if get_idiom_reader(model):
        raise InputError(
            f"{base}: is a contextual encoder. Give the plain model that it was taught from, with "
            "the same lexicon and examples."
        )
    return model


def _label_provisionally(candidates: pl.DataFrame) -> pl.DataFrame:
    """Label all `candidates` as figurative, with a rewrite that is one character longer."""
    rewritten = pl.col("text").str.head(pl.col("start")) + "_"
    rewritten += pl.col("text").str.slice(pl.col("start"))
    return candidates.with_columns(
        is_figurative=True, sense="idiom", correct=rewritten, rewritten=rewritten
    )


def _classify_resumably(
    candidates: pl.DataFrame, pipeline: DetectionPipeline, state: ResumeState, scan_key: str
) -> pl.DataFrame:
    key = hash_value([scan_key, pipeline.examples, hash_path(BUILTIN_CLASSIFIER)])
    tables = [pl.DataFrame(schema=NATURAL_USES)]
    with tqdm(total=len(candidates), desc="Classifying", unit="use", disable=None) as progress:
        for index, rows in enumerate(candidates.iter_slices(_USES_PER_FILE)):
            classify = partial(classify_candidates, rows, pipeline, show_progress=False)
            tables.append(state.get_table([key, index], classify))
            progress.update(len(rows))
    return pl.concat(tables)


def _log_missing_idioms(idioms: Sequence[str]) -> None:
    if idioms:
        lines = [f"Idioms that the books lack, which get template sentences: {len(idioms):,}"]
        lines += idioms[:_MAX_LOGGED_IDIOMS]
        if len(idioms) > _MAX_LOGGED_IDIOMS:
            lines.append(f"and {len(idioms) - _MAX_LOGGED_IDIOMS:,} more, listed in README.md")
        logger.info("%s", "\n  ".join(lines))
