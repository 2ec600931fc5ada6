"""Batching sequences by length."""

import math
from collections.abc import Iterator, Sequence


def batch_by_length(
    lengths: Sequence[int],
    *,
    max_batch_size: float = math.inf,
    max_batch_tokens: float = math.inf,
    max_padding_tokens: float = math.inf,
) -> Iterator[list[int]]:
    """Yield batches of indices into `lengths`, from the shortest sequence to the longest.

    Sequences of equal length keep their order. A batch always has at least one sequence.

    Args:
        lengths: The length of each sequence.
        max_batch_size: The maximum number of sequences in a batch.
        max_batch_tokens: The maximum size of a batch after padding.
        max_padding_tokens: The maximum total padding in a batch. With 0, no batch needs padding.
    """
    batch: list[int] = []
    token_count = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded_count = lengths[index] * len(batch)
        if batch and (
            len(batch) >= max_batch_size
            or padded_count - token_count > max_padding_tokens
            or padded_count + lengths[index] > max_batch_tokens
        ):
            yield batch
            batch, token_count = [], 0
        batch.append(index)
        token_count += lengths[index]
    if batch:
        yield batch
