"""Inserting and replacing words with word2vec, as nlpaug's WordEmbsAug does.

gensim and nlpaug take seconds to import. They are imported lazily, since insertion needs neither.
"""

from functools import cache
from pathlib import Path
from typing import Any

import polars as pl
lazy from gensim.models import KeyedVectors, Word2Vec
lazy from nlpaug.model.word_embs import Word2vec

from ncssb.augmentation.edits import Editor, compute_uniform_weights
from ncssb.errors import InputError

_NEIGHBOR_COUNT = 100  # nlpaug's default
_MAX_VOCABULARY_SIZE = 200_000


def fit_word2vec(corpus: pl.DataFrame, min_count: int) -> pl.DataFrame:
    """Train word2vec deterministically.

    Args:
        corpus: The output of `sample_corpus`.
        min_count: The minimum number of occurrences of a word in the vocabulary.

    Returns:
        A table with the columns `word` and `vector`, for alphabetic words only.

    Raises:
        InputError: Fewer than two words occur `min_count` times.
    """
    # With more than one worker, the vectors differ from run to run.
    model = Word2Vec(min_count=min_count, workers=1, seed=0, epochs=3)
    sentences = corpus["words"].to_list()
    model.build_vocab(sentences)
    if len(model.wv) < 2:
        raise InputError(
            f"word2vec needs 2 words that occur at least augmentation.min_count={min_count} times "
            f"in the books, found {len(model.wv)}."
        )
    model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
    return _tabulate_vectors(model.wv)


def read_word2vec(path: Path) -> pl.DataFrame:
    """Read the first 200,000 vectors of a word2vec file, which lists frequent words first.

    Args:
        path: A file in word2vec's binary format if it has the suffix `.bin`, else its text format.

    Returns:
        A table with the columns `word` and `vector`, for alphabetic words only.

    Raises:
        InputError: The file is not in word2vec's format.
    """
    try:
        vectors = KeyedVectors.load_word2vec_format(
            path, binary=".bin" in path.suffixes, limit=_MAX_VOCABULARY_SIZE
        )
        return _tabulate_vectors(vectors)
    except (ValueError, EOFError) as error:
        raise InputError(f"{path}: is not in word2vec's format ({error}).") from error


def _tabulate_vectors(vectors: Any) -> pl.DataFrame:
    table = pl.DataFrame({"word": vectors.index_to_key, "vector": vectors.vectors})
    return table.filter(pl.col("word").str.contains(r"^\p{L}+$"))


def insert_by_word2vec(model: pl.DataFrame) -> Editor:
    """Return an editor that inserts words sampled uniformly from the vocabulary of `model`."""
    words = model["word"].to_list()
    return Editor(compute_uniform_weights, lambda word, rng: rng.choice(words), is_insertion=True)


def replace_by_word2vec(model: pl.DataFrame) -> Editor:
    """Return an editor that replaces a word with one of its 100 nearest neighbors.

    Args:
        model: The output of `fit_word2vec` or `read_word2vec`.
    """
    embeddings = Word2vec(top_k=_NEIGHBOR_COUNT)
    embeddings.model = KeyedVectors(model["vector"].arr.len()[0])
    embeddings.model.add_vectors(model["word"].to_list(), model["vector"].to_numpy())
    find_neighbors = cache(embeddings.predict)
    return Editor(
        compute_weights=lambda words: [float(word in embeddings.model) for word in words],
        sample_word=lambda word, rng: rng.choice(find_neighbors(word)),
    )
