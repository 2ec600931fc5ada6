"""The inputs and hyperparameters of teaching. This module does not import torch."""

from typing import NamedTuple


class Meanings(NamedTuple):
    """A lexicon row. With no senses, the idiom is compositional and `literal` is its meaning."""

    idiom: str
    literal: str | None
    senses: tuple[str, ...]


class Example(NamedTuple):
    """A triple: a sentence with the idiom, then with a correct and an incorrect paraphrase."""

    idiom: str
    idiomatic: str
    correct: str
    incorrect: str | None


class Settings(NamedTuple):
    """The hyperparameters of teaching. The defaults are tuned on all-MiniLM-L6-v2."""

    epochs: int = 5
    steps_per_epoch: int = 6
    learning_rate: float = 0.2
    """In standard deviations of the embedding table, so that it suits any encoder."""
    ambiguous_learning_rate: float = 0.6
    """The learning rate of an idiom whose examples have different correct paraphrases."""
    template_count: int = 16
    """Template sentences per idiom, from 2 to 48. The plural form gets half as many."""
    max_examples: int = 24
    """The maximum number of examples per idiom. A larger set is sampled."""
    window_sizes: tuple[int, ...] = (5, 14)
    """Each example is used once per size, cropped to that many words on each side of the idiom."""
    example_weight: float = 5.0
    """An example's loss weight. A template has 1: it is shorter, so its gradient is larger."""
    balance_exponent: float = 1.0
    """From 0, where all examples have equal weight, to 1, where all meanings do."""
    lexicon_pseudo_count: float = 2.0
    """The number of examples that a lexicon row counts as."""
    literal_probability: float = 0.1
    """The prior probability of a literal use, for an idiom that has senses."""
    negative_weight: float = 0.5
    """The base pseudo-count of an incorrect paraphrase, for an idiom with no lexicon row."""
