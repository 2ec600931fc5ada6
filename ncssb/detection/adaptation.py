"""Adapting the classifier's output and the choice of sense to one idiom's examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Vectors = NDArray[np.floating]

# Prior standard deviations, in log-odds, of the three corrections. Tuned on dev data.
_BIAS_SCALE, _USAGE_SCALE, _TOPIC_SCALE = 6.0, 4.0, 8.0
_NEWTON_STEPS = 20
# An example counts as one vote for its sense at this cosine, and as more if it is nearer.
_NEIGHBOR_SIMILARITY, _NEIGHBOR_WEIGHT = 0.6, 8.0


class UsageFeatures(NamedTuple):
    """For each usage: the classifier's log-odds and vector, and the vector of its context."""

    logits: Vectors
    usage_vectors: Vectors
    topic_vectors: Vectors


class IdiomAdapter:
    """A kernel logistic regression that corrects the classifier's log-odds for one idiom.

    It starts from the classifier, so a few examples move the result a little and many move it far.

    Args:
        features: The examples' features.
        labels: Whether each example is figurative.
        sense_indices: The index of each example's sense, or None where it is unknown.
    """

    def __init__(
        self, features: UsageFeatures, labels: Sequence[bool], sense_indices: Sequence[int | None]
    ) -> None:
        self._features, self._sense_indices = features, sense_indices
        self._usage_mean = features.usage_vectors.mean(axis=0)
        self._topic_mean = features.topic_vectors.mean(axis=0)
        self._projected = self._project(features)
        kernel = self._projected @ self._projected.T
        weights = np.zeros(len(labels))
        for _ in range(_NEWTON_STEPS):
            probabilities = compute_probabilities(features.logits + kernel @ weights)
            gradient = probabilities - np.array(labels) + weights
            hessian = (probabilities * (1 - probabilities))[:, None] * kernel + np.eye(len(labels))
            weights -= np.linalg.solve(hessian, gradient) / 2  # damped, since logits can saturate
        self._direction = weights @ self._projected

    def adjust_logits(self, features: UsageFeatures) -> Vectors:
        """Return the corrected log-odds of new usages."""
        return features.logits + self._project(features) @ self._direction

    def score_senses(self, topic_vector: Vectors, sense_count: int) -> Vectors:
        """Return a score for each sense: its frequency, and the similarity of its examples."""
        similarities = self._features.topic_vectors @ topic_vector
        votes = np.exp(_NEIGHBOR_WEIGHT * (similarities - _NEIGHBOR_SIMILARITY))
        totals = np.ones(sense_count)
        for index, vote in zip(self._sense_indices, votes, strict=True):
            if index is not None:
                totals[index] += vote
        return np.log(totals)

    def _project(self, features: UsageFeatures) -> Vectors:
        return np.hstack(
            [
                np.full((len(features.logits), 1), _BIAS_SCALE),
                _USAGE_SCALE * _normalize(features.usage_vectors - self._usage_mean),
                _TOPIC_SCALE * _normalize(features.topic_vectors - self._topic_mean),
            ]
        )


def compute_probabilities(logits: Vectors) -> Vectors:
    """Apply the logistic function."""
    return np.exp(-np.logaddexp(0, -logits))


def _normalize(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
