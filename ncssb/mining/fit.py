"""How well a substituted phrase fits the rest of its sentence, by a language model."""

import logging
from collections.abc import Callable, Sequence
from itertools import batched

import numpy as np
import polars as pl
from numpy.typing import NDArray
from tqdm import tqdm

from ncssb.detection.usage.inputs import crop_window
from ncssb.text.alignment import find_idiom_span
from ncssb.text.spans import SpanContext

logger = logging.getLogger(__name__)

LANGUAGE_MODEL = "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b"
_WINDOW_WORDS = 16
_SPANS_PER_CALL = 512

type SpanScorer = Callable[[Sequence[SpanContext]], NDArray[np.float64]]
"""Returns the log-probability of each span in its context."""


def compute_fits(contexts: Sequence[SpanContext], score_spans: SpanScorer) -> list[float]:
    """Return the pointwise mutual information of each span and its context, in nats.

    It is log p(span | window) - log p(span | previous word). The second term cancels the effect of
    the span's length and frequency. A progress bar is shown if standard error is a terminal.
    """
    fits: list[float] = []
    progress = tqdm(contexts, "Scoring", unit="row", disable=None)
    for chunk in batched(progress, _SPANS_PER_CALL, strict=False):
        windows = [crop_window(context, _WINDOW_WORDS) for context in chunk]
        baselines = [window._replace(after="").crop(1) for window in windows]
        fits += (score_spans(windows) - score_spans(baselines)).tolist()
    return fits


def compute_idiom_fits(triples: pl.DataFrame, score_spans: SpanScorer) -> pl.Series:
    """Return the fit of each row's idiom in `idiomatic`, or null if the idiom is not found."""
    contexts = {
        index: SpanContext.from_span(text, span)
        for index, (idiom, text) in enumerate(triples["idiom", "idiomatic"].iter_rows())
        if (span := find_idiom_span(idiom, text))
    }
    fits = dict(zip(contexts, compute_fits(list(contexts.values()), score_spans), strict=True))
    return pl.Series("fit", list(map(fits.get, range(len(triples)))), dtype=pl.Float64)


def filter_by_idiom_fit(
    triples: pl.DataFrame, score_spans: SpanScorer, min_fit: float
) -> pl.DataFrame:
    """Keep the `triples` whose idiom has a fit of at least `min_fit`, and log the counts."""
    fits = compute_idiom_fits(triples, score_spans)
    kept = triples.filter(fits >= min_fit)
    unscored = f"; {fits.null_count():,} could not be scored" if fits.null_count() else ""
    logger.warning(
        "%s of %s triples reach a fit of %g%s.",
        f"{len(kept):,}",
        f"{len(triples):,}",
        min_fit,
        unscored,
    )
    return kept
