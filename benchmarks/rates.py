"""The model rates of `ncssb estimate`: python -m benchmarks.rates MIRROR [--device cuda]

On a GPU it prints the values of the section `gpu` of ncssb/workflow/estimation/rates.yaml. On a
CPU it also prints the calibration, to which the factors in the section `cpu` are relative.
"""

import argparse
import time
from collections.abc import Callable
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import torch
from sentence_transformers import SentenceTransformer

from ncssb.context.generators.paracomet import load_with_special_tokens, open_paracomet
from ncssb.modeling.devices import get_device_name, inference_context
from ncssb.modeling.embedding import embed_sequences, load_encoder, tokenize_texts
from ncssb.modeling.embedding_subset import restrict_embeddings_to
from ncssb.modeling.training_config import TrainingConfig
from ncssb.modeling.training_loop import run_training_loop
from ncssb.sources.models import download_model
from ncssb.sources.semeval import read_examples
from ncssb.text.spans import SpanContext
from ncssb.workflow.estimation.calibration import measure_cpu_seconds

ENCODERS = ("sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-multilingual-cased")
GENERATOR, BEAMS, MAX_TOKENS = "distilbert/distilgpt2", 10, 16
# Sequences in a step, and sentences in a sequence. The first is a step of the paper's STS stage.
CASES = {"cpu": [(8, 1), (40, 1), (8, 5)], "cuda": [(8, 1), (96, 1), (96, 5)]}
STEP_COUNT = {"cpu": 3, "cuda": 40}
WARMUP_STEP_COUNT = {"cpu": 1, "cuda": 10}
SENTENCE_COUNT = {"cpu": 60, "cuda": 2_400}
STORY_COUNT = {"cpu": 4, "cuda": 544}


def read_clock(device: str) -> float:
    if device == "cpu":
        return time.process_time()
    torch.cuda.synchronize()
    return time.perf_counter()


def time_call(function: Callable[[], object], device: str) -> float:
    if device == "cuda":
        function()  # loads kernels
    start_time = read_clock(device)
    function()
    return read_clock(device) - start_time


def time_training(
    model: SentenceTransformer, texts: list[str], batch_size: int, device: str
) -> tuple[float, float]:
    """Return the mean seconds and tokens of a step."""
    step_count, warmup_count = STEP_COUNT[device], WARMUP_STEP_COUNT[device]
    texts = (texts * step_count)[: batch_size * step_count]
    sequences = tokenize_texts(model, texts)
    token_counts: list[int] = []
    start_times: list[float] = []

    def compute_loss(batch: list) -> torch.Tensor:
        if len(token_counts) == warmup_count:
            start_times.append(read_clock(device))
        token_counts.append(sum(map(len, set(batch))))
        return embed_sequences(model, batch).sum()

    with restrict_embeddings_to(model, sequences):
        run_training_loop(model, sequences, compute_loss, TrainingConfig(1, batch_size, 1e-6), 0)
        seconds = read_clock(device) - start_times[0]
    timed_count = step_count - warmup_count
    return seconds / timed_count, sum(token_counts[warmup_count:]) / timed_count


def measure_encoder(name: str, sentences: list[str], device: str) -> None:
    print(name)
    model = load_encoder(name, device)
    for batch_size, sentence_count in CASES[device]:
        texts = [" ".join(group) for group in batched(sentences, sentence_count, strict=False)]
        seconds, tokens = time_training(model, texts, batch_size, device)
        print(
            f"  {batch_size} sequences of {tokens / batch_size:.0f} tokens:"
            f" {seconds:.4f} seconds per step, {tokens / seconds:.0f} training tokens per second"
        )
    sequences = tokenize_texts(model, sentences[: SENTENCE_COUNT[device]])
    with inference_context(device):
        seconds = time_call(lambda: embed_sequences(model, sequences), device)
    print(f"  {sum(map(len, sequences)) / seconds:.0f} inference tokens per second")
    if device == "cpu":
        width = model[0].auto_model.config.hidden_size
        for operation in ("training", "optimizer", "inference"):
            print(f"  calibration of {operation}: {measure_cpu_seconds(operation, width):.3g}")


def measure_generator(sentences: list[str], device: str) -> None:
    stories = [SpanContext("", text, "") for text in sentences[: STORY_COUNT[device]]]
    with TemporaryDirectory() as directory:
        for part in load_with_special_tokens(download_model(GENERATOR)):
            part.save_pretrained(directory)
        generate = open_paracomet(Path(directory), BEAMS, MAX_TOKENS, device)
        seconds = time_call(lambda: generate(stories), device)
    print(f"{GENERATOR}, {BEAMS} beams, {MAX_TOKENS} tokens")
    print(f"  {len(stories) / seconds:.3f} stories per second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path, help="a directory that holds the public data")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    options = parser.parse_args()
    if options.device == "cpu":
        torch.set_num_threads(1)
    examples: pl.DataFrame = read_examples(options.mirror / "semeval/train_data.csv")
    sentences = examples["idiomatic"].unique().sort().shuffle(seed=0).to_list()
    print(get_device_name(options.device))
    for name in ENCODERS:
        measure_encoder(name, sentences, options.device)
    measure_generator(sentences, options.device)


if __name__ == "__main__":
    main()
