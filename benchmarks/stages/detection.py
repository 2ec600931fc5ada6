"""`ncssb detect` against spaCy's Matcher and a transformers pipeline, in time and in F1."""

import re
from pathlib import Path

import polars as pl
lazy from sklearn.metrics import f1_score

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    NCSSB,
    build_call_command,
    count_bytes,
    measure_command,
    print_comparison,
    print_row,
    time_computation,
)
from ncssb.detection.detections import FIGURATIVE_THRESHOLD
from ncssb.sources.magpie import fetch_magpie
lazy from benchmarks.stages.reference_detector import ReferenceDetector
lazy from ncssb.corpus.gutenberg import split_boilerplate
lazy from ncssb.detection.detector import load_pipeline
lazy from ncssb.detection.models import DetectorModels
lazy from ncssb.evaluation.detection import score_detector

SMALL_BOOK_COUNT, LARGE_BOOK_COUNT = 10, 100
LABELED_SENTENCE_COUNT = 800


def run_benchmark(context: BenchmarkContext) -> None:
    small, large = map(context.select_books, (SMALL_BOOK_COUNT, LARGE_BOOK_COUNT))
    output = context.temporary_directory / "detections.parquet"
    reference = measure_command(build_call_command(detect_with_reference, small))
    ours = measure_command([*NCSSB, "detect", small, "-o", output])
    print_comparison("Detection", f"{SMALL_BOOK_COUNT} books", "command", ours, reference)
    counts = len(pl.read_parquet(output)), _parse_value("match_count", reference.output)
    print_row("Detection, number of matches", f"{SMALL_BOOK_COUNT} books", "", *counts)

    factor = count_bytes(large) / count_bytes(small)
    ours = measure_command([*NCSSB, "detect", large, "-o", output])
    size = f"{LARGE_BOOK_COUNT} books; the reference is timed on {1 / factor:.0%} of the bytes"
    print_comparison("Detection", size, "command", ours, reference.extrapolate(factor))

    usages = context.temporary_directory / "usages.parquet"
    dev = fetch_magpie(context.mirror).filter(split="dev")
    dev.sample(LABELED_SENTENCE_COUNT, seed=0).write_parquet(usages)
    scores = measure_command(build_call_command(score_detectors, usages)).output
    size = f"{LABELED_SENTENCE_COUNT} sentences of MAGPIE dev"
    for peer, name in (("reference", "the reference"), ("float32", "ours in float32")):
        values = (_parse_value(f"{key}_f1", scores) for key in ("command", peer))
        print_row(f"Detection, macro F1 against {name}", size, "", *values)


def _parse_value(name: str, output: str) -> str:
    return re.findall(rf"^{name} (\S+)", output, re.MULTILINE)[0]


def detect_with_reference(books: str) -> None:
    """Classify the matches in the paragraphs of each book's body."""
    detector, match_count = ReferenceDetector(), 0
    with time_computation():
        for path in sorted(Path(books).iterdir()):
            content = path.read_bytes()
            body = (split_boilerplate(content) or (b"", content))[1].decode(errors="replace")
            paragraphs = [" ".join(text.split()) for text in re.split(r"\n\s*\n", body)]
            match_count += sum(map(len, detector.detect(paragraphs)))
    print("match_count", match_count)


def score_detectors(path: str) -> None:
    """Print macro F1 from raw text. A sentence with no match at its label counts as literal."""
    usages = pl.read_parquet(path)
    for name, allow_bfloat16 in (("command", True), ("float32", False)):
        pipeline = load_pipeline(None, None, DetectorModels(allow_bfloat16=allow_bfloat16), None)
        print(f"\n{name}_f1 {score_detector(pipeline, usages).macro_f1:.4f}")
    detections = ReferenceDetector().detect(usages["text"].to_list())
    predictions = [
        next((p for m, p in found if m.start < end and m.end > start), 0) >= FIGURATIVE_THRESHOLD
        for found, (start, end) in zip(detections, usages["start", "end"].rows(), strict=True)
    ]
    print(f"\nreference_f1 {f1_score(usages['is_figurative'], predictions, average='macro'):.4f}")
