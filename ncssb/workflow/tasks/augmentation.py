"""The tasks of rules/augmentation.smk."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from ncssb.experiments.augmenters import AUGMENTERS, AugmenterSpec
from ncssb.workflow.signatures import Input, Output
from ncssb.workflow.tasks.tables import read_optional_table, read_table
lazy from ncssb.augmentation import corpus as corpus_sampling
lazy from ncssb.augmentation import edits, tfidf, word2vec


def sample_corpus(
    shards: Input[list[Path]], corpus: Output[Path], pack_directory: Path, book_count: int
) -> None:
    """Write the tokenized sentences of `book_count` books."""
    sentences = corpus_sampling.sample_corpus(read_table(shards), pack_directory, book_count)
    sentences.write_parquet(corpus)


def fit_tfidf(corpus: Input[Path], model: Output[Path]) -> None:
    """Fit the TF-IDF weights on `corpus`."""
    tfidf.fit_tfidf(read_table(corpus)).write_parquet(model)


def read_word2vec(source: Input[Path], model: Output[Path]) -> None:
    """Convert word vectors in word2vec's format to Parquet."""
    word2vec.read_word2vec(source).write_parquet(model)


def fit_word2vec(corpus: Input[Path], model: Output[Path], min_count: int) -> None:
    """Train vectors for the words that occur at least `min_count` times in `corpus`."""
    word2vec.fit_word2vec(read_table(corpus), min_count).write_parquet(model)


def augment(
    triples: Input[Path],
    model: Input[Path | None],
    augmented: Output[Path],
    augmenter: Annotated[AugmenterSpec, BeforeValidator(AUGMENTERS.parse_spec)],
    seed: int,
) -> None:
    """Write `triples` followed by an edited copy of each."""
    make_editor = augmenter.get_editor_factory()
    tables = read_table(triples), read_optional_table(model)
    edits.augment(*tables, make_editor, augmenter.name, seed).write_parquet(augmented)
