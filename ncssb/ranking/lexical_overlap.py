"""The paper's Silver ranking: word-count cosine with SemEval's sentences for the same idiom."""

from collections.abc import Callable
from functools import cache

import numpy as np
import polars as pl
import spacy
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from ncssb.errors import InputError
from ncssb.storage.schemas import RANKING

type Lemmatizer = Callable[[str], list[str]]

_WORD = r"\p{L}+(?:'\p{L}+)*"
_BATCH_ROWS = 100_000


def rank_by_word_overlap(triples: pl.DataFrame, examples: pl.DataFrame) -> pl.DataFrame:
    """Score each triple by the highest cosine between its E and an example of its idiom.

    A sentence's vector has the counts of its lemmas, without stop words.

    Args:
        triples: A table with the columns `id`, `idiom` and `idiomatic`.
        examples: A table with the columns `idiom` and `idiomatic`.

    Returns:
        A `RANKING` table in the order of `triples`. An idiom without examples scores 0.

    Raises:
        InputError: No idiom in `triples` has an example.
    """
    if not set(triples["idiom"].unique()) & set(examples["idiom"]):
        raise InputError(
            "Silver ranks by similarity to example sentences, and `sources.examples` has none for "
            "the mined idioms. Supply some, or use `bronze` or `ranked<percent>`."
        )
    lemmatize = _load_lemmatizer()
    references = examples.select("idiom", "idiomatic").unique(maintain_order=True)
    reference_indices = _group_indices_by_idiom(references)
    scores = np.zeros(len(triples))
    for start in range(0, len(triples), _BATCH_ROWS):
        batch = triples.slice(start, _BATCH_ROWS)
        counts = _count_lemmas(pl.concat([batch["idiomatic"], references["idiomatic"]]), lemmatize)
        vectors = normalize(counts)
        for idiom, indices in _group_indices_by_idiom(batch).items():
            if idiom in reference_indices:
                cosines = vectors[indices] @ vectors[len(batch) + reference_indices[idiom]].T
                scores[start + indices] = cosines.toarray().max(axis=1)
    # Rounding makes equal cosines tie regardless of the order of summation.
    return pl.DataFrame({"id": triples["id"], "score": scores.round(12)}, schema=RANKING)


def _group_indices_by_idiom(table: pl.DataFrame) -> dict[str, np.ndarray]:
    groups = table.select("idiom").with_row_index().group_by("idiom").agg("index")
    return {idiom: indices.to_numpy() for idiom, indices in zip(*groups, strict=True)}


def _load_lemmatizer() -> Lemmatizer:
    """Return a cached function from a word to its lemmas, without stop words."""
    nlp = spacy.blank("en")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"})
    nlp.initialize()

    @cache
    def lemmatize(word: str) -> list[str]:
        return [token.lemma_ for token in nlp(word) if token.is_alpha and not token.is_stop]

    return lemmatize


def _count_lemmas(sentences: pl.Series, lemmatize: Lemmatizer) -> csr_array:
    """Return the matrix of lemma counts, with one row for each of `sentences`.

    CountVectorizer loops over tokens in Python, so it is given only the distinct words. The result
    is the product of the sentence-by-word matrix and its word-by-lemma matrix.
    """
    words = sentences.str.to_lowercase().str.replace_all("’", "'").str.extract_all(_WORD)
    tokens = words.to_frame("word").with_row_index("sentence_index").explode("word").drop_nulls()
    vocabulary = [word for word in tokens["word"].unique().sort() if lemmatize(word)]
    if not vocabulary:  # CountVectorizer raises on an empty vocabulary
        return csr_array((len(sentences), 1))
    word_table = pl.DataFrame({"word": vocabulary}).with_row_index("word_index")
    coordinates = tokens.join(word_table, on="word").select("sentence_index", "word_index")
    occurrences = csr_array(
        (np.ones(len(coordinates)), tuple(column.to_numpy() for column in coordinates)),
        shape=(len(sentences), len(vocabulary)),
    )
    return occurrences @ CountVectorizer(analyzer=lemmatize).fit_transform(vocabulary)
