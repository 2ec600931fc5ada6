"""The paper's recipe against SentenceTransformerTrainer: the same triples, losses, batch size and
precision. Run as a script, it scores both on dev to compare the trained models."""

import os
import sys
import tempfile
from pathlib import Path

import polars as pl
lazy from sentence_transformers import SentenceTransformer, SentenceTransformerTrainingArguments

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    build_call_command,
    measure_command,
    print_comparison,
    time_computation,
)
from benchmarks.stages.evaluation import ENCODERS
from ncssb.modeling.training_config import TrainingConfig
from ncssb.storage.schemas import LEXICON, ROLES

SIZES = {"MiniLM": (320, 1_600), "mBERT": (96, 384)}
TRAINING_CONFIG = TrainingConfig(epochs=1, batch_size=32, learning_rate=2e-5)
TRIPLET_MARGIN = 0.1


def run_benchmark(context: BenchmarkContext, name: str = "MiniLM") -> None:
    files = ("framed/silver10_sentence", "framed/pairs_sentence", "idioms")
    all_triples, pairs, idioms = context.build_laptop_files(
        *(f"work/{name}.parquet" for name in files)
    )
    triples = context.temporary_directory / "triples.parquet"
    small_pairs = context.temporary_directory / "pairs.parquet"
    pl.read_parquet(pairs).head(2).write_parquet(small_pairs)
    encoder = ENCODERS[name]
    for size in SIZES[name]:
        pl.read_parquet(all_triples).sample(size, seed=0).write_parquet(triples)
        ours, reference = (
            measure_command(build_call_command(f, encoder, triples))
            for f in (train_with_ncssb, train_with_reference)
        )
        print_comparison(f"Training, {name}", f"{size:,} triples", "library", ours, reference)
        existing_files = {
            "work/framed/gold_sentence.parquet": triples,
            "work/framed/pairs_sentence.parquet": small_pairs,
            "work/idioms.parquet": idioms,
            _get_encoder_path(encoder): _download_encoder(encoder),
        }
        config = {"training": {"encoder": encoder}}
        # With SemEval's pairs the job gets every core, but with `small_pairs` it would get one.
        threads = f"train_and_predict={os.process_cpu_count()}"
        rule_options = ("--allowed-rules", "train_and_predict", "--set-threads", threads)
        workflow = context.measure_workflow(
            "work/runs/gold_sentence/seed1.json", config, existing_files, *rule_options
        )
        print_comparison(f"Training, {name}", f"{size:,} triples", "Snakemake", workflow, reference)


def run_mbert_benchmark(context: BenchmarkContext) -> None:
    run_benchmark(context, "mBERT")


def _get_encoder_path(encoder: str) -> str:
    from ncssb.workflow.sources import make_slug

    return f"work/encoders/if-bare/{make_slug(encoder)}"


def _download_encoder(encoder: str) -> Path:
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(encoder, allow_patterns=["*.json", "*.txt", "model.safetensors"]))


def train_with_ncssb(encoder: str, triples: str, seed: int = 1) -> SentenceTransformer:
    import torch

    from ncssb.modeling.embedding import load_encoder
    from ncssb.training.inputs import TrainingInputs
    from ncssb.training.paper import train_by_paper

    torch.manual_seed(seed)
    model = load_encoder(encoder)
    inputs = TrainingInputs(pl.read_parquet(triples), pl.DataFrame(schema=LEXICON), seed)
    with time_computation():
        train_by_paper(model, inputs, TRAINING_CONFIG, TRIPLET_MARGIN)
    return model


def build_trainer_arguments(
    directory: str, schedule: TrainingConfig, device: str, **options: object
) -> SentenceTransformerTrainingArguments:
    """Return the reference trainer's arguments for `schedule`, at the precision that ncssb uses."""
    import torch

    from ncssb.modeling.devices import get_training_dtype

    return SentenceTransformerTrainingArguments(
        directory,
        num_train_epochs=schedule.epochs,
        per_device_train_batch_size=schedule.batch_size,
        learning_rate=schedule.learning_rate,
        warmup_steps=schedule.warmup,
        bf16=get_training_dtype(device) == torch.bfloat16,
        use_cpu=device == "cpu",
        save_strategy="no",
        report_to="none",
        **options,
    )


def train_with_reference(encoder: str, triples: str, seed: int = 1) -> SentenceTransformer:
    import torch
    from datasets import Dataset
    from sentence_transformers import SentenceTransformerTrainer
    from sentence_transformers.sentence_transformer import losses

    from ncssb.modeling.idiom_tokens import add_idiom_tokens

    torch.manual_seed(seed)
    torch.backends.cuda.enable_cudnn_sdp(False)  # as in ncssb, since it is slow on varying shapes
    model, table = SentenceTransformer(encoder), pl.read_parquet(triples)
    with time_computation(), tempfile.TemporaryDirectory() as directory:
        add_idiom_tokens(model, sorted(set(table["idiom"])))
        columns = {"ranking": table[ROLES[:2]], "triplet": table[ROLES].drop_nulls()}
        arguments = build_trainer_arguments(
            directory, TRAINING_CONFIG, model.device.type, seed=seed, batch_sampler="no_duplicates"
        )
        SentenceTransformerTrainer(
            model,
            arguments,
            train_dataset={
                n: Dataset.from_dict(t.to_dict(as_series=False)) for n, t in columns.items()
            },
            loss={
                "ranking": losses.MultipleNegativesRankingLoss(model),
                "triplet": losses.TripletLoss(
                    model, losses.TripletDistanceMetric.COSINE, TRIPLET_MARGIN
                ),
            },
        ).train()
    return model


def compare_scores(triples: str, pairs: str, gold: str, encoder: str = ENCODERS["MiniLM"]) -> None:
    """python -m benchmarks.stages.training TRIPLES.parquet PAIRS.csv GOLD.csv"""
    import ncssb

    for train_function in (train_with_ncssb, train_with_reference):
        for seed in (1, 2, 3):
            scores = ncssb.evaluate(train_function(encoder, triples, seed), pairs, gold)
            print(train_function.__name__, seed, scores, flush=True)


if __name__ == "__main__":
    compare_scores(*sys.argv[1:])
