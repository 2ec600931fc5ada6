"""Evaluation against `encode` on both columns."""

from pathlib import Path

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    NCSSB,
    build_call_command,
    measure_command,
    print_comparison,
    time_computation,
)
from ncssb.sources.semeval import read_pairs

ENCODERS = {
    "MiniLM": "sentence-transformers/all-MiniLM-L6-v2",
    "mBERT": "google-bert/bert-base-multilingual-cased",
}


def run_benchmark(context: BenchmarkContext) -> None:
    pairs, gold = context.get_public_path("dev"), context.get_public_path("dev-labels")
    for name, encoder in ENCODERS.items():
        ours, reference = (
            measure_command(build_call_command(f, encoder, pairs, gold))
            for f in (evaluate_with_ncssb, evaluate_with_reference)
        )
        print_comparison(f"Evaluation, {name}", "SemEval dev", "library", ours, reference)
        command = measure_command([*NCSSB, "evaluate", encoder, "--pairs", pairs, "--gold", gold])
        print_comparison(f"Evaluation, {name}", "SemEval dev", "command", command, reference)


def evaluate_with_ncssb(encoder: str, pairs: str, gold: str) -> None:
    import ncssb
    from ncssb.modeling.embedding import load_encoder

    model = load_encoder(encoder)
    model.encode(["Warm up."])
    with time_computation():
        ncssb.evaluate(model, pairs, gold)


def evaluate_with_reference(encoder: str, pairs: str, gold: str) -> None:
    from sentence_transformers import SentenceTransformer

    model, table = SentenceTransformer(encoder), read_pairs(Path(pairs), Path(gold))
    model.encode(["Warm up."])
    with time_computation():
        model.similarity_pairwise(*(model.encode(table[c].to_list()) for c in ("first", "second")))
