"""The corpus sample on which word2vec and TF-IDF are fitted."""

from pathlib import Path

import polars as pl

from ncssb.corpus.sentences import list_sentences
from ncssb.corpus.sharding import read_shard


def sample_corpus(shards: pl.DataFrame, packs: Path, book_count: int) -> pl.DataFrame:
    """Tokenize the sentences of the `book_count` books with the lowest SHA-256 hashes.

    Args:
        shards: The shard table, with one row per book.
        packs: The directory of the book archives that `shards` refers to.
        book_count: The maximum number of books to sample.

    Returns:
        One row per sentence, with its lowercase words in the list column `words`.
    """
    sampled_books = shards.sort("sha256").head(book_count)
    sentences = pl.concat(map(list_sentences, read_shard(sampled_books, packs)))
    words = pl.col("text").str.to_lowercase().str.extract_all(r"\p{L}+(?:['’]\p{L}+)*")
    return sentences.sort("book", "position", "text").select(words=words)
