"""Inserting and replacing words with nlpaug's TF-IDF model, which favors uninformative words."""

from collections.abc import Callable
from itertools import accumulate
from random import Random

import polars as pl
from nlpaug.model.word_stats import TfIdf

from ncssb.augmentation.edits import Editor, compute_uniform_weights
from ncssb.storage.schemas import TFIDF

# nlpaug gives the rarest word probability 0, but still edits it when no other word is left.
_MIN_WEIGHT = 1e-9
_MAX_SAMPLING_ATTEMPTS = 5


def fit_tfidf(corpus: pl.DataFrame) -> pl.DataFrame:
    """Fit TF-IDF on `corpus`, the output of `sample_corpus`.

    Returns:
        A `TFIDF` table: each word with its inverse document frequency and its sampling weight.
    """
    model = TfIdf()
    model.train(corpus["words"].to_list())
    rows = [(word, model.w2idf[word], float(score)) for word, score in model.w2tfidf.items()]
    return pl.DataFrame(rows, schema=TFIDF, orient="row")


def insert_by_tfidf(model: pl.DataFrame) -> Editor:
    """Return an editor that inserts words sampled from `model`, the output of `fit_tfidf`."""
    return Editor(compute_uniform_weights, _make_word_sampler(model), is_insertion=True)


def replace_by_tfidf(model: pl.DataFrame) -> Editor:
    """Return an editor that replaces low-TF-IDF words with words sampled from `model`.

    Args:
        model: The output of `fit_tfidf`. Words that are not in it are never replaced.
    """
    statistics = TfIdf()
    statistics.w2idf = dict(model["word", "idf"].rows())

    def compute_weights(words: list[str]) -> list[float]:
        indices = [i for i, word in enumerate(words) if word in statistics.w2idf]
        probabilities = statistics.cal_tfidf(indices, words) if indices else []
        weights = dict(zip(indices, probabilities, strict=False))
        return [weights.get(i, 0) + _MIN_WEIGHT * (i in indices) for i in range(len(words))]

    return Editor(compute_weights, _make_word_sampler(model))


def _make_word_sampler(model: pl.DataFrame) -> Callable[[str, Random], str]:
    words, cumulative_weights = model["word"].to_list(), list(accumulate(model["chance"]))

    def sample_word(word: str, rng: Random) -> str:
        candidates = rng.choices(words, cum_weights=cumulative_weights, k=_MAX_SAMPLING_ATTEMPTS)
        return next((candidate for candidate in candidates if candidate != word), word)

    return sample_word
