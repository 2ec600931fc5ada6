"""Scoring a detector on labeled sentences, from raw text."""

import numpy as np
import polars as pl
from sklearn.metrics import brier_score_loss, f1_score, roc_auc_score

from ncssb.detection.detections import FIGURATIVE_THRESHOLD
from ncssb.detection.lexicon import build_entry_key
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.evaluation.detection_result import DetectionScores

_CALIBRATION_BINS = 10


def predict_usages(pipeline: DetectionPipeline, usages: pl.DataFrame) -> pl.Series:
    """Return each row's probability of being figurative, or null where nothing is matched.

    The detector sees the text alone. A row's match is the first that overlaps its labeled span or,
    for a row with no span, the first of its idiom.
    """
    texts, selected = usages["text"].to_list(), []
    for idiom, text, start, end in usages["idiom", "text", "start", "end"].iter_rows():
        matches = pipeline.matcher.find_matches(text)
        if start is None:
            key = build_entry_key(idiom)
            matches = [
                m for m in matches if build_entry_key(pipeline.entries[m.entry_index].idiom) == key
            ]
        else:
            matches = [m for m in matches if m.start < end and m.end > start]
        selected.append(matches[:1])
    detections = pipeline.classify(texts, selected)
    return pl.Series(
        [found[0].probability if found else None for found in detections], dtype=pl.Float64
    )


def score_detector(pipeline: DetectionPipeline, usages: pl.DataFrame) -> DetectionScores:
    """Score `pipeline` on a `USAGES` table. A sentence with no match counts as literal."""
    predicted = predict_usages(pipeline, usages)
    probabilities, labels = predicted.fill_null(0.0).to_numpy(), usages["is_figurative"].to_numpy()
    is_matched = predicted.is_not_null().to_numpy()
    bins = np.minimum(probabilities * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    has_both_labels = len(set(labels)) == 2
    return DetectionScores(
        sentence_count=len(usages),
        idiom_count=usages["idiom"].n_unique(),
        match_recall=float(is_matched[labels].mean()) if labels.any() else None,
        macro_f1=float(f1_score(labels, probabilities >= FIGURATIVE_THRESHOLD, average="macro")),
        auc=float(roc_auc_score(labels, probabilities)) if has_both_labels else None,
        brier=float(brier_score_loss(labels, probabilities, pos_label=True)),
        calibration_error=float(
            np.abs(np.bincount(bins, probabilities - labels)).sum() / len(bins)
        ),
    )
