"""How well a substituted sense fits the rest of its sentence.

The usage classifier judges whether a use is literal. It cannot tell that a use has a third meaning,
which is neither literal nor one of the lexicon's senses, as "box office" has in a theatre.
"""

import polars as pl

from ncssb.mining.fit import SpanScorer, compute_fits
from ncssb.text.spans import SpanContext

# A sense that fits fewer of its uses is probably not a meaning that the corpus has.
_MIN_FITTING_SHARE = 1 / 3


def add_sense_fit(
    uses: pl.DataFrame, score_spans: SpanScorer | None, min_probability: float
) -> pl.DataFrame:
    """Add the column `sense_fit`: the result of `compute_fits` for the sense in `correct`.

    Args:
        uses: A table with the schema `NATURAL_USES`.
        score_spans: The language model. With None, the column is null.
        min_probability: A use that is less likely to be figurative is not scored, and gets null.
    """
    fits: dict[int, float] = {}
    if score_spans:
        selected = uses.with_row_index().filter(
            pl.col("probability") >= min_probability, pl.col("correct").is_not_null()
        )
        contexts = [locate_sense(*r) for r in selected["text", "start", "end", "correct"].rows()]
        fits = dict(zip(selected["index"], compute_fits(contexts, score_spans), strict=True))
    column = pl.Series(list(map(fits.get, range(len(uses)))), dtype=pl.Float64)
    return uses.with_columns(sense_fit=column)


def filter_by_sense_fit(uses: pl.DataFrame, min_sense_fit: float) -> pl.DataFrame:
    """Keep a use if it reaches `min_sense_fit`, as do over a third of its sense's scored uses."""
    is_fitting = pl.col("sense_fit") >= min_sense_fit
    return uses.filter(is_fitting, is_fitting.mean().over("idiom", "sense") > _MIN_FITTING_SHARE)


def locate_sense(text: str, start: int, end: int, correct: str) -> SpanContext:
    """Split `correct` around the phrase that replaced `text[start:end]`.

    The phrase includes any word before the match that changed with it, such as "a" to "an".
    """
    while not correct.startswith(text[:start]):
        start = text.rfind(" ", 0, start - 1) + 1
    return SpanContext.from_span(correct, (start, len(correct) - len(text[end:])))
