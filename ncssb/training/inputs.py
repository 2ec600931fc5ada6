"""The inputs of every training method. This module does not import torch."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ncssb.modeling.training_config import Checkpoint
from ncssb.text.spans import SpanContext


@dataclass(frozen=True)
class TeachingFiles:
    """The files that a user gives to `ncssb.teach`."""

    lexicon: Path | None
    examples: Path | None
    wordnet: Path | None


@dataclass(frozen=True)
class TrainingInputs:
    """The data and the seed of one run.

    Attributes:
        triples: Training triples. Fine-tuning needs their context columns.
        lexicon: The idioms. It has meanings only if the recipe's `knows` includes `lexicon`.
        seed: The seed for initialization, shuffling and dropout.
        wordnet: NLTK's wordnet.zip, in which teaching looks up idioms that have no meaning.
        checkpoint: Where fine-tuning saves and resumes its state.
        examples: Further triples for teaching, with one row for each E_i of a sentence.
    """

    triples: pl.DataFrame
    lexicon: pl.DataFrame
    seed: int
    wordnet: Path | None = None
    checkpoint: Checkpoint | None = None
    examples: pl.DataFrame | None = None

    @property
    def idioms(self) -> list[str]:
        """The distinct idioms of `lexicon` and `triples`, sorted."""
        return sorted({*self.lexicon["idiom"], *self.triples["idiom"]})


def list_passages(table: pl.DataFrame, column: str) -> list[SpanContext]:
    """Return each non-null sentence in `column` with its `_before` and `_after` columns."""
    passages = table.drop_nulls(column).select(f"{column}_before", column, f"{column}_after")
    return [SpanContext(*row) for row in passages.fill_null("").rows()]
