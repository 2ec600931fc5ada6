import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncssb.modeling.batching import batch_by_length


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({}, [[1, 3, 2, 0, 4]]),
        ({"max_batch_size": 2}, [[1, 3], [2, 0], [4]]),
        ({"max_padding_tokens": 0}, [[1, 3], [2], [0], [4]]),
        ({"max_padding_tokens": 2}, [[1, 3, 2], [0], [4]]),
        ({"max_batch_tokens": 9}, [[1, 3, 2], [0], [4]]),
        ({"max_batch_tokens": 8}, [[1, 3], [2], [0], [4]]),
    ],
)
def test_batches_are_as_large_as_each_limit_allows(limits, expected):
    assert list(batch_by_length([5, 2, 3, 2, 20], **limits)) == expected


@given(st.lists(st.integers(1, 30)), st.integers(1, 6), st.integers(1, 60), st.integers(0, 20))
def test_batches_partition_indices_within_all_limits(lengths, max_size, max_tokens, max_padding):
    batches = list(
        batch_by_length(
            lengths,
            max_batch_size=max_size,
            max_batch_tokens=max_tokens,
            max_padding_tokens=max_padding,
        )
    )
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        batch_lengths = [lengths[index] for index in batch]
        padded_size = max(batch_lengths) * len(batch)
        assert len(batch) <= max_size
        assert padded_size <= max_tokens or len(batch) == 1
        assert padded_size - sum(batch_lengths) <= max_padding
