"""Preparing passages so that a model embeds them as its own `encode` does.

Most encoders only tokenize a text and pad it on the right, so their token IDs are computed once.
Any other encoder gets texts, and preprocesses each batch itself.
"""

from bisect import bisect_left
from collections.abc import Sequence

from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from ncssb.errors import InputError, format_suggestion
from ncssb.modeling.tokenization import (
    ModelInput,
    TokenizedPassages,
    TruncationCounts,
    insert_separators,
)
from ncssb.text.spans import SpanContext

_MODEL_METHODS = ("encode", "preprocess", "forward")
_OUTPUT_MODULES = (modules.Pooling, modules.Dense, modules.Normalize, modules.LayerNorm)
_NO_TRUNCATION = {"text": {"truncation": False, "verbose": False}}


def get_default_prompt(model: SentenceTransformer) -> str:
    """Return the prompt that `model.encode` prepends by default, or ""."""
    return model.prompts.get(model.default_prompt_name or "") or ""


def set_default_prompt(model: SentenceTransformer, prompt_name: str) -> None:
    """Make `model` use its prompt `prompt_name` by default, also after it is saved.

    Raises:
        InputError: `model` has no such prompt, or it is empty.
    """
    names = [name for name, prompt in model.prompts.items() if prompt]
    if prompt_name not in names:
        suggestion = format_suggestion(prompt_name, names) if names else "It has no prompts."
        raise InputError(f"The encoder lacks the recipe's `prompt`, '{prompt_name}'. {suggestion}")
    model.default_prompt_name = prompt_name


def accepts_token_ids(model: SentenceTransformer) -> bool:
    """Return whether a forward pass on right-padded token IDs equals `model.encode`."""
    first, *others = model
    if type(first) is not modules.Transformer or any(
        type(m) not in _OUTPUT_MODULES for m in others
    ):
        return False
    tokenizer = first.tokenizer
    excludes_prompt = any(not getattr(module, "include_prompt", True) for module in others)
    return (
        all(
            getattr(getattr(model, name), "__func__", None) is getattr(SentenceTransformer, name)
            for name in _MODEL_METHODS
        )
        and first.transformer_task == "feature-extraction"
        and list(first.modality_config) == ["text"]  # a chat template adds "message"
        and not first.processing_kwargs
        and first.processor is tokenizer
        and getattr(tokenizer, "is_fast", False)
        and tokenizer.padding_side == tokenizer.truncation_side == "right"
        and not any(tokenizer.backend_tokenizer.encode("a").type_ids)
        and not (excludes_prompt and get_default_prompt(model))
    )


def join_passages(model: SentenceTransformer, passages: Sequence[SpanContext]) -> TokenizedPassages:
    """Return the text of each distinct passage, with as many words of context as `model` reads."""
    texts: dict[SpanContext, ModelInput] = {}
    context_count = target_count = 0
    tokenizer = getattr(model, "tokenizer", None)
    for passage in dict.fromkeys(passages):
        model_input = insert_separators(passage, tokenizer)
        if not _is_truncated(model, model_input.join()):
            texts[passage] = model_input.join()
            continue
        context_count += bool(passage.before or passage.after)
        target_count += _is_truncated(model, passage.text)
        texts[passage] = _crop_context(model, model_input)
    truncated = TruncationCounts(context_count=context_count, target_count=target_count)
    return TokenizedPassages(texts, truncated)


def _crop_context(model: SentenceTransformer, passage: SpanContext) -> str:
    word_counts = range(max(passage.before.count(" "), passage.after.count(" ")) + 1)
    first_truncated_count = bisect_left(
        word_counts, True, key=lambda count: _is_truncated(model, passage.crop(count).join())
    )
    return passage.crop(first_truncated_count - 1).join() if first_truncated_count else passage.text


def _is_truncated(model: SentenceTransformer, text: str) -> bool:
    # A subclass's `preprocess` can be costly: a contextual encoder's detects idioms.
    prompt = get_default_prompt(model)
    ids = SentenceTransformer.preprocess(model, [text], prompt).get("input_ids")
    if ids is None:
        return False
    full = SentenceTransformer.preprocess(model, [text], prompt, processing_kwargs=_NO_TRUNCATION)
    return bool(full["input_ids"].numel() > ids.numel())
