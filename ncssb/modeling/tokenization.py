"""Tokenizing passages, with the context truncated before the target sentence is."""

from collections.abc import Sequence
from itertools import batched
from typing import Annotated, NamedTuple

from pydantic import Field
lazy from tokenizers import Encoding, Tokenizer
lazy from transformers import PreTrainedTokenizerFast

from ncssb.storage.records import Record
from ncssb.storage.schemas import SEPARATOR
from ncssb.text.spans import SpanContext

TokenIds = tuple[int, ...]
type ModelInput = TokenIds | str
"""Token IDs, or the text itself for a model that must do its own preprocessing."""

_BATCH_SIZE = 4096


class TruncationCounts(Record):
    """The numbers of distinct passages whose context, and whose target, was truncated."""

    context_count: Annotated[int, Field(alias="contexts")]
    target_count: Annotated[int, Field(alias="targets")]


class TokenizedPassages(NamedTuple):
    """The model input for each distinct passage, and how many passages were truncated."""

    ids: dict[SpanContext, ModelInput]
    truncated: TruncationCounts


def tokenize_passages(
    tokenizer: PreTrainedTokenizerFast,
    passages: Sequence[SpanContext],
    max_length: int,
    prompt: str = "",
) -> TokenizedPassages:
    """Tokenize each distinct passage once.

    Args:
        tokenizer: Its backend's own truncation and padding are disabled.
        passages: Target sentences in context. `SEPARATOR` in a context becomes the tokenizer's
            separator token.
        max_length: The maximum number of tokens, special tokens included. A target is truncated
            only if it exceeds this without its context.
        prompt: Text to prepend to every passage. It is truncated last.
    """
    backend: Tokenizer = tokenizer.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    ids: dict[SpanContext, ModelInput] = {}
    context_count = target_count = 0
    for batch in batched(dict.fromkeys(passages), _BATCH_SIZE, strict=False):
        model_inputs = [insert_separators(passage, tokenizer) for passage in batch]
        encodings = backend.encode_batch([prompt + item.join() for item in model_inputs])
        for passage, model_input, encoding in zip(batch, model_inputs, encodings, strict=True):
            if len(encoding) <= max_length:
                ids[passage] = tuple(encoding.ids)
            else:
                ids[passage], is_target_truncated = _truncate(
                    encoding, model_input, len(prompt), max_length
                )
                context_count += bool(passage.before or passage.after)
                target_count += is_target_truncated
    truncated = TruncationCounts(context_count=context_count, target_count=target_count)
    return TokenizedPassages(ids, truncated)


def insert_separators(passage: SpanContext, tokenizer: object) -> SpanContext:
    """Replace `SEPARATOR` in the context with `tokenizer`'s separator token, if it has one."""
    if not passage.before and not passage.after:
        return passage
    separator = getattr(tokenizer, "sep_token", None) or getattr(tokenizer, "eos_token", None) or ""
    before, after = (text.replace(SEPARATOR, separator) for text in (passage.before, passage.after))
    return SpanContext(before, passage.text, after)


def _truncate(
    encoding: Encoding, passage: SpanContext, prompt_length: int, max_length: int
) -> tuple[TokenIds, bool]:
    """Keep the special tokens, the prompt, the target, then the nearest context on both sides.

    Returns:
        The token IDs, and whether the target itself was truncated.
    """
    ids, offsets = encoding.ids, encoding.offsets
    text_indices = [i for i, sequence in enumerate(encoding.sequence_ids) if sequence is not None]
    prompt_token_count = sum(0 < offsets[i][1] <= prompt_length for i in text_indices)
    special_count = len(ids) - len(text_indices)
    text_indices = text_indices[min(prompt_token_count, max_length - special_count) :]
    target_start = prompt_length + len(passage.before)
    target_end = target_start + len(passage.text)
    before_count = sum(offsets[i][1] <= target_start for i in text_indices)
    after_count = sum(offsets[i][0] >= target_end for i in text_indices)
    token_budget = max_length - (len(ids) - len(text_indices))
    context_budget = token_budget - (len(text_indices) - before_count - after_count)
    kept_before_count = min(before_count, max(0, context_budget // 2, context_budget - after_count))
    start = text_indices[0] + before_count - kept_before_count
    prefix, suffix = ids[: text_indices[0]], ids[text_indices[-1] + 1 :]
    return (*prefix, *ids[start : start + token_budget], *suffix), context_budget < 0
