"""The contextual encoder, with the built-in lexicon, against its base model."""

import json
from pathlib import Path

lazy from sentence_transformers import SentenceTransformer

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    BASE_MODEL,
    NCSSB,
    build_call_command,
    measure_command,
    print_comparison,
    time_computation,
)
from benchmarks.stages.commands import ONE_SENSE_TEXT, SEVERAL_SENSES_TEXT
from ncssb.sources.models import download_model

SENTENCE_COUNTS = (1_000, 5_000)


def run_benchmark(context: BenchmarkContext) -> None:
    base, contextual = download_model(BASE_MODEL), context.temporary_directory / "contextual"
    measure_command([*NCSSB, "teach", "--base", base, "-o", contextual])
    for count in SENTENCE_COUNTS:
        path = context.write_sentences(count)
        ours, reference = (
            measure_command(build_call_command(encode_texts, model, model == contextual, path))
            for model in (contextual, base)
        )
        print_comparison("Contextual encoding", f"{count:,} sentences", "library", ours, reference)


def encode_texts(model_directory: str, is_contextual: bool, path: str) -> None:
    texts = json.loads(Path(path).read_text())
    model = SentenceTransformer(model_directory, trust_remote_code=is_contextual)
    model.encode([ONE_SENSE_TEXT, SEVERAL_SENSES_TEXT])  # loads the detector's models
    with time_computation():
        model.encode(texts)
