"""Rule-based baselines, which use no model."""

from collections.abc import Callable

import numpy as np
import polars as pl
lazy from sklearn.feature_extraction.text import CountVectorizer

from ncssb.errors import InputError
from ncssb.evaluation.result import RunRecord
from ncssb.text.entries import PatternError, validate_entry
from ncssb.text.matching import find_idiom

type SimilarityRule = Callable[[pl.DataFrame, pl.DataFrame], list[float]]
"""A function from the pairs and the lexicon to one similarity per pair."""


def predict_by_rule(
    pairs: pl.DataFrame, lexicon: pl.DataFrame, rule: SimilarityRule
) -> tuple[pl.DataFrame, RunRecord]:
    """Apply `rule`, and return a table of `split`, `id` and `similarity`, and the run's record."""
    similarity = pl.Series(rule(pairs, lexicon), dtype=pl.Float64)
    return pairs.select("split", "id", similarity=similarity), RunRecord(seed=0, device="cpu")


def score_bag_of_words(pairs: pl.DataFrame, lexicon: pl.DataFrame) -> list[float]:
    """Return the cosine similarity of each pair's word counts, or 0 if a sentence has no words."""
    sentences = [*pairs["first"], *pairs["second"]]
    vectorizer = CountVectorizer(dtype=np.float64)
    if not any(map(vectorizer.build_analyzer(), sentences)):  # an empty vocabulary would raise
        return [0.0] * len(pairs)
    counts = vectorizer.fit_transform(sentences)
    first, second = counts[: len(pairs)], counts[len(pairs) :]
    # Normalizing the vectors first would round differently and break ties, which changes ranks.
    dot_products, first_squares, second_squares = (
        np.ravel(a.multiply(b).sum(axis=1))
        for a, b in [(first, second), (first, first), (second, second)]
    )
    return (dot_products / np.sqrt(np.maximum(first_squares * second_squares, 1))).tolist()


def score_odd_wording(pairs: pl.DataFrame, lexicon: pl.DataFrame) -> list[float]:
    """Return 0 where the second sentence contains a figurative idiom's literal phrase, else 1.

    The rule exploits an artifact of the data set, and outscores trained models on idiom pairs.

    Raises:
        InputError: A literal phrase can never match.
    """
    figurative = lexicon.filter(pl.col("senses").list.len() > 0).drop_nulls("literal")
    literal_by_idiom = dict(figurative["idiom", "literal"].rows())
    for idiom, literal in literal_by_idiom.items():
        try:
            validate_entry(literal)
        except PatternError as error:
            raise InputError(
                f"The literal meaning '{literal}' of '{idiom}' can never match: {error}."
            ) from error
    # A helper pair has no idiom, but shares its second sentence with a pair that has one.
    idiom_by_sentence = dict(pairs.drop_nulls("idiom")["second", "idiom"].rows())
    literals = (literal_by_idiom.get(idiom_by_sentence.get(second)) for second in pairs["second"])
    return [
        float(not literal or not find_idiom(literal, second))
        for literal, second in zip(literals, pairs["second"], strict=True)
    ]
