"""Readers for the formats of SemEval 2022 Task 2."""

from ncssb.sources.semeval.evaluation import (
    read_labels,
    read_pairs,
    read_submission,
    validate_pair_idioms,
)
from ncssb.sources.semeval.rows import read_pair_languages
from ncssb.sources.semeval.training import (
    read_candidates,
    read_example_rows,
    read_examples,
    read_similarities,
)

__all__ = [
    "read_candidates",
    "read_example_rows",
    "read_examples",
    "read_labels",
    "read_pair_languages",
    "read_pairs",
    "read_similarities",
    "read_submission",
    "validate_pair_idioms",
]
