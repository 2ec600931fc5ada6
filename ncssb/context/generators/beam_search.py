"""Beam search for several continuations of a prefix, which is encoded only once.

All hypotheses of a prefix are appended to the same row of the key-value cache, and the attention
mask restricts each to the prefix and its own ancestors. So the prefix is never copied, and finished
searches cost nothing. The output equals that of `generate` with `early_stopping=True`.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedModel


class BeamQuery(NamedTuple):
    """A request to continue `prefixes[prefix_index]` followed by `start_token_id`."""

    prefix_index: int
    start_token_id: int


class _Hypothesis(NamedTuple):
    query_index: int
    token_ids: tuple[int, ...]
    log_probability: float
    parent_index: int  # its row in the previous step's visibility matrix


class _ScoredSequence(NamedTuple):
    mean_log_probability: float
    token_ids: tuple[int, ...]


@torch.inference_mode()
def run_beam_search(
    model: PreTrainedModel,
    prefixes: Sequence[Sequence[int]],
    queries: Sequence[BeamQuery],
    beam_count: int,
    max_tokens: int,
) -> list[list[tuple[int, ...]]]:
    """Run one beam search per query.

    Args:
        model: A causal language model.
        prefixes: The token IDs of each prefix.
        queries: The prefix and start token of each search.
        beam_count: The beam width.
        max_tokens: The maximum number of generated tokens.

    Returns:
        For each query, the token IDs of its finished sequences, in descending order of score.
    """
    device, eos_token_id = model.device, model.config.eos_token_id
    ids = pad_sequence([torch.tensor(prefix) for prefix in prefixes], batch_first=True).to(device)
    lengths = torch.tensor([len(prefix) for prefix in prefixes], device=device)
    visible = torch.arange(ids.shape[1], device=device) < lengths[:, None]
    cache = model.base_model(input_ids=ids, use_cache=True).cache
    cached_prefixes = list(range(len(prefixes)))

    hypotheses = [
        _Hypothesis(index, (query.start_token_id,), 0.0, query.prefix_index)
        for index, query in enumerate(queries)
    ]
    finished: list[list[_ScoredSequence]] = [[] for _ in queries]
    for step in range(max_tokens):
        prefix_indices = [queries[h.query_index].prefix_index for h in hypotheses]
        if len(active_prefixes := sorted(set(prefix_indices))) < len(cached_prefixes):
            kept_rows = [cached_prefixes.index(prefix) for prefix in active_prefixes]
            cache.batch_select_indices(torch.tensor(kept_rows, device=device))
            cached_prefixes = active_prefixes
        batch_indices = _assign_batch_indices(prefix_indices, cached_prefixes)
        rows, columns = torch.tensor(batch_indices, device=device).T
        batch_size, width = len(cached_prefixes), max(Counter(prefix_indices).values())
        ids = torch.zeros((batch_size, width), dtype=torch.long, device=device)
        ids[rows, columns] = torch.tensor([h.token_ids[-1] for h in hypotheses], device=device)
        mask = visible.new_zeros((batch_size, width, visible.shape[1]))
        mask[rows, columns] = visible[[h.parent_index for h in hypotheses]]
        diagonal = torch.eye(width, dtype=torch.bool, device=device).expand(batch_size, -1, -1)
        mask = torch.cat([mask, diagonal], dim=2)
        visible = mask[rows, columns]
        hidden_states = model.base_model(
            ids,
            cache,
            attention_mask=mask[:, None],
            position_ids=(lengths[cached_prefixes] + step)[:, None].expand(-1, width),
        ).last_hidden_state
        logits = model.get_output_embeddings()(hidden_states[rows, columns]).float()
        top_k = logits.log_softmax(dim=1).topk(beam_count + 1)
        next_tokens = list(zip(top_k.values.tolist(), top_k.indices.tolist(), strict=True))
        hypotheses = _extend_hypotheses(
            hypotheses, next_tokens, finished, beam_count, eos_token_id, step + 1 == max_tokens
        )
        if not hypotheses:
            break
    return [[s.token_ids for s in sorted(sequences, reverse=True)] for sequences in finished]


def _assign_batch_indices(
    prefix_indices: list[int], cached_prefixes: list[int]
) -> list[tuple[int, int]]:
    """Return each hypothesis's row and column in the next step's input."""
    row_by_prefix = {prefix: row for row, prefix in enumerate(cached_prefixes)}
    column_counts: Counter[int] = Counter()
    batch_indices = []
    for prefix in prefix_indices:
        batch_indices.append((row_by_prefix[prefix], column_counts[prefix]))
        column_counts[prefix] += 1
    return batch_indices


def _extend_hypotheses(
    hypotheses: list[_Hypothesis],
    next_tokens: list[tuple[list[float], list[int]]],
    finished: list[list[_ScoredSequence]],
    beam_count: int,
    eos_token_id: int,
    is_last_step: bool,
) -> list[_Hypothesis]:
    """Return the next step's hypotheses, and append those that end to `finished`."""
    candidates_by_query: defaultdict[int, list[tuple[float, int, int]]] = defaultdict(list)
    for row, (parent, (scores, token_ids)) in enumerate(zip(hypotheses, next_tokens, strict=True)):
        candidates_by_query[parent.query_index] += [
            (parent.log_probability + score, row, token_id)
            for score, token_id in zip(scores, token_ids, strict=True)
        ]
    next_hypotheses = []
    for query_index, candidates in candidates_by_query.items():
        candidates.sort(reverse=True)
        for score, row, token_id in candidates[:beam_count]:
            if token_id == eos_token_id or is_last_step:
                sequence = (*hypotheses[row].token_ids[1:], token_id)
                finished[query_index].append(_ScoredSequence(score / len(sequence), sequence))
        if len(finished[query_index]) < beam_count and not is_last_step:
            unfinished = [candidate for candidate in candidates if candidate[2] != eos_token_id]
            next_hypotheses += [
                _Hypothesis(query_index, (*hypotheses[row].token_ids, token_id), score, row)
                for score, row, token_id in unfinished[:beam_count]
            ]
    return next_hypotheses
