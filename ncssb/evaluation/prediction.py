"""Predicting the similarities of evaluation pairs with an encoder."""

import polars as pl
from sentence_transformers import SentenceTransformer

from ncssb.modeling.embedding import compute_cosine_similarities, tokenize_for_model
from ncssb.modeling.tokenization import TruncationCounts
from ncssb.training.inputs import list_passages


def predict_similarities(
    model: SentenceTransformer, pairs: pl.DataFrame
) -> tuple[pl.DataFrame, TruncationCounts]:
    """Compute the cosine similarity of each pair.

    Args:
        model: An encoder in evaluation mode.
        pairs: Evaluation pairs with their context columns, as `add_context` returns them.

    Returns:
        A table of `split`, `id` and `similarity`, and the numbers of truncated passages.
    """
    first, second = list_passages(pairs, "first"), list_passages(pairs, "second")
    ids, truncated = tokenize_for_model(model, first + second)
    cosines = compute_cosine_similarities(
        model, [(ids[a], ids[b]) for a, b in zip(first, second, strict=True)]
    )
    return pairs.select("split", "id", similarity=pl.Series(cosines, dtype=pl.Float64)), truncated
