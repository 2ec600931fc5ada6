"""A ranker that predicts which triples reviewers accept. docs/better-data.md has its figures.

It is a logistic regression on the contextual vectors of the sense in E_c and the idiom in E, and on
their cosines with each other and with three *prototypes*: each phrase as a noun in a neutral
sentence, and the sense as the idiom's definition. The cosines generalize to unreviewed idioms.
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import polars as pl
from pydantic import Field
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from ncssb.errors import InputError
from ncssb.ranking.quality.span_encoder import SpanEncoder
from ncssb.ranking.quality.spans import find_span_contexts
from ncssb.storage.records import Record
from ncssb.storage.schemas import RANKING
from ncssb.text.spans import SpanContext

_PROTOTYPE_PREFIX = "They spoke of the "
_BATCH_ROWS = 8192


class QualityRanker(Record):
    """The statistics that standardize span vectors, and the logistic regression's parameters."""

    mean: Annotated[list[float], Field(alias="centre")]
    std: Annotated[list[float], Field(alias="spread")]
    weights: list[float]
    bias: float


def fit_quality_ranker(candidates: pl.DataFrame, model: Path, device: str) -> QualityRanker:
    """Fit a ranker to reviewed triples.

    Args:
        candidates: Triples with the boolean column `accepted`.
        model: The directory of a pre-trained text encoder.
        device: The device for `model`, or "auto".

    Raises:
        InputError: All candidates have the same value of `accepted`.
    """
    if candidates["accepted"].n_unique() < 2:
        raise InputError("The review candidates must contain both accepted and rejected rows.")
    vectors = encode_triples(candidates, SpanEncoder(model, device))
    return fit_span_vectors(vectors, candidates["accepted"].to_numpy())


def rank_by_quality(
    triples: pl.DataFrame, ranker: QualityRanker, model: Path, device: str
) -> pl.DataFrame:
    """Predict each triple's probability of being accepted.

    Args:
        triples: A table with the columns `id`, `idiom`, `idiomatic` and `correct`.
        ranker: The result of `fit_quality_ranker`.
        model: The encoder that `ranker` was fitted with.
        device: The device for `model`, or "auto".

    Returns:
        A `RANKING` table in the order of `triples`.
    """
    encoder = SpanEncoder(model, device)
    scores: list[float] = []
    for rows in triples.iter_slices(_BATCH_ROWS):
        scores += score_span_vectors(encode_triples(rows, encoder), ranker).tolist()
    return pl.DataFrame({"id": triples["id"], "score": scores}, schema=RANKING)


def encode_triples(triples: pl.DataFrame, encoder: SpanEncoder) -> np.ndarray:
    """Encode the sense, the idiom and the three prototypes of each triple.

    Returns:
        An array of shape (len(triples), 5, hidden size).
    """
    contexts = []
    for row in triples.select("idiom", "idiomatic", "correct").iter_rows():
        idiom, sense = find_span_contexts(*row)
        idiom_words, sense_words = idiom.text.lower(), sense.text.lower()
        contexts += [
            sense,
            idiom,
            SpanContext(_PROTOTYPE_PREFIX, sense_words, "."),
            SpanContext(_PROTOTYPE_PREFIX, idiom_words, "."),
            SpanContext(f"{_PROTOTYPE_PREFIX}{idiom_words}, that is, the ", sense_words, "."),
        ]
    return encoder.encode(contexts).reshape(len(triples), 5, -1)


def fit_span_vectors(vectors: np.ndarray, accepted: np.ndarray) -> QualityRanker:
    """Fit a ranker to `vectors` from `encode_triples` and the boolean labels `accepted`."""
    # Without standardization, a few outlier dimensions would dominate every cosine.
    mean, std = vectors[:, :2].mean(axis=(0, 1)), vectors[:, :2].std(axis=(0, 1)) + 1e-6
    features = _build_features((vectors - mean) / std)
    regression = LogisticRegression(alpha=1.0, max_iter=1000).fit(features, accepted)
    return QualityRanker(
        mean=mean.tolist(),
        std=std.tolist(),
        weights=regression.coef_[0].tolist(),
        bias=float(regression.intercept_[0]),
    )


def score_span_vectors(vectors: np.ndarray, ranker: QualityRanker) -> np.ndarray:
    """Return the probability of acceptance for each row of `vectors` from `encode_triples`."""
    features = _build_features((vectors - ranker.mean) / ranker.std)
    return expit((features * ranker.weights).sum(axis=1) + ranker.bias)


def _build_features(vectors: np.ndarray) -> np.ndarray:
    sense, idiom, sense_prototype, idiom_prototype, definition_prototype = map(
        normalize, vectors.swapaxes(0, 1)
    )
    pairs = [
        (sense, sense_prototype),
        (sense, idiom_prototype),
        (sense, definition_prototype),
        (sense, idiom),
        (idiom, idiom_prototype),
    ]
    return np.column_stack([sense, idiom, *((a * b).sum(axis=1) for a, b in pairs)])


def rank_shard(
    triples: pl.LazyFrame,
    ranker: QualityRanker,
    model: Path,
    shard_index: int,
    shard_count: int,
    device: str,
) -> pl.DataFrame:
    """Apply `rank_by_quality` to every `shard_count`-th triple, starting at `shard_index`."""
    rows = triples.gather_every(shard_count, offset=shard_index).collect()
    return rank_by_quality(rows, ranker, model, device)
