"""Scoring an encoder on retrieval by an expression's meaning."""

import polars as pl
from sentence_transformers import SentenceTransformer
from sklearn.metrics import ndcg_score

_CUTOFF = 10


def score_retrieval(
    model: SentenceTransformer, queries: pl.DataFrame, documents: pl.DataFrame
) -> float:
    """Return the mean nDCG@10 of ranking `documents` by cosine, for each of `queries`.

    Both tables have the schema `RETRIEVAL_TEXTS`. The model sees their `text` alone.
    """
    options = {"normalize_embeddings": True, "show_progress_bar": False}
    query_vectors = model.encode_query(queries["text"].to_list(), **options)
    document_vectors = model.encode_document(documents["text"].to_list(), **options)
    same_idiom, same_usage = (
        queries[column].to_numpy()[:, None] == documents[column].to_numpy()
        for column in ("idiom", "is_literal")
    )
    similarities = query_vectors @ document_vectors.T
    return float(ndcg_score(same_idiom & same_usage, similarities, k=_CUTOFF))
