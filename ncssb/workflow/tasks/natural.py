"""The tasks of rules/natural.smk."""

import logging
import sys
from pathlib import Path

from ncssb.workflow.signatures import Input, Output
from ncssb.workflow.tasks.tables import read_table, scan_table
lazy from ncssb.detection.detector import convert_lexicon
lazy from ncssb.detection.lexicon import load_builtin_lexicon
lazy from ncssb.detection.models import DetectorModels
lazy from ncssb.detection.pipeline import DetectionPipeline
lazy from ncssb.mining.coverage import natural
lazy from ncssb.mining.coverage.sense_fit import add_sense_fit
lazy from ncssb.mining.natural import classify_candidates, merge_candidates
lazy from ncssb.mining.search import SentenceLimits
lazy from ncssb.modeling.masked_language_model import MaskedLanguageModel

logger = logging.getLogger(__name__)


def find_uses(
    shard: Input[Path],
    lexicon: Input[Path | None],
    candidates: Output[Path],
    pack_directory: Path,
    limits: SentenceLimits,
    max_rows_per_idiom: int,
) -> None:
    """Match the idioms of `lexicon`, or of the built-in lexicon, in one shard of books."""
    pipeline = _build_pipeline(lexicon, DetectorModels())
    natural.find_shard_uses(
        read_table(shard), pack_directory, pipeline, limits, max_rows_per_idiom
    ).write_parquet(candidates)


def merge_uses(
    candidates: Input[list[Path]], merged: Output[Path], max_rows_per_idiom: int
) -> None:
    """Merge the candidates of all shards, and cap the rows of each idiom."""
    merge_candidates(scan_table(candidates), max_rows_per_idiom).write_parquet(merged)


def classify_uses(
    candidates: Input[Path],
    lexicon: Input[Path | None],
    classifier: Input[Path],
    classifier_encoder: Input[Path],
    sense_encoder: Input[Path],
    uses: Output[Path],
    shard_index: int,
    shard_count: int,
    device: str,
) -> None:
    """Classify and rewrite one shard of `candidates`."""
    models = DetectorModels(device, classifier, classifier_encoder, sense_encoder)
    rows = natural.select_shard(read_table(candidates), shard_index, shard_count)
    table = classify_candidates(rows, _build_pipeline(lexicon, models), show_progress=False)
    table.write_parquet(uses)


def score_senses(
    uses: Input[Path],
    language_model: Input[Path | None],
    scored: Output[Path],
    min_probability: float,
    device: str,
) -> None:
    """Score the fit of each sense in the `uses` that reach `min_probability`."""
    scorer = MaskedLanguageModel(language_model, device).score_spans if language_model else None
    add_sense_fit(read_table(uses), scorer, min_probability).write_parquet(scored)


def select_natural(
    scored: Input[list[Path]],
    tier: Output[Path],
    uses: Output[Path],
    min_probability: float,
    min_sense_fit: float | None,
) -> None:
    """Write all classified uses to `uses`, and the triples of the figurative ones to `tier`."""
    table = read_table(scored).sort("idiom", "priority")
    triples = natural.build_natural_triples(table, min_probability, min_sense_fit)
    summary = (
        f"Of {len(table)} uses, {table['is_figurative'].sum()} are figurative, and {len(triples)} "
        f"give a triple at natural.min_probability={min_probability} and "
        f"natural.min_sense_fit={min_sense_fit}."
    )
    logger.info(summary)
    if triples.is_empty():  # not an error, since `extended` has other rows
        advice = "Add books, or lower these settings."
        print(f"Warning: The data set natural is empty. {summary} {advice}", file=sys.stderr)
    table.write_parquet(uses)
    triples.write_parquet(tier)


def _build_pipeline(lexicon: Path | None, models: DetectorModels) -> DetectionPipeline:
    entries = convert_lexicon(read_table(lexicon)) if lexicon else load_builtin_lexicon()
    return DetectionPipeline(entries, [], models)
