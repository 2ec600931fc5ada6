"""The probability of a span of text in its context, by a masked language model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForMaskedLM, AutoTokenizer

from ncssb.errors import InputError
from ncssb.modeling.batching import batch_by_length
from ncssb.modeling.devices import choose_device, inference_context
from ncssb.text.spans import SpanContext

_MAX_BATCH_TOKENS = 4_096


class _MaskedInput(NamedTuple):
    """Token IDs in which the token `target_id` at `position` is masked."""

    ids: list[int]
    position: int
    target_id: int


class MaskedLanguageModel:
    """A pre-trained encoder with its language modeling head, such as RoBERTa.

    Args:
        model_directory: The saved model.
        device: `auto`, `cpu` or `cuda`.

    Raises:
        InputError: The model has no weights for a masked language modeling head.
    """

    def __init__(self, model_directory: Path, device: str) -> None:
        self._device = choose_device(device)
        message = f"{model_directory}: is not a masked language model, such as roberta-base."
        try:
            model, loading_info = AutoModelForMaskedLM.from_pretrained(
                model_directory, output_loading_info=True, dtype=torch.float32, use_kernels=False
            )
        except ValueError as error:
            raise InputError(message) from error
        if loading_info["missing_keys"]:
            raise InputError(message)
        self._model = model.to(self._device).eval()
        self._tokenizer = AutoTokenizer.from_pretrained(model_directory)

    def score_spans(self, contexts: Sequence[SpanContext]) -> NDArray[np.float64]:
        """Return the natural logarithm of the probability of each span, given both of its sides.

        By the chain rule, each token of a span is predicted with itself and the span's later tokens
        masked. Tokens beyond the model's maximum length are not scored.
        """
        inputs_by_context = {context: self._mask_span(context) for context in contexts}
        inputs = [item for items in inputs_by_context.values() for item in items]
        scores = np.zeros(len(inputs))
        lengths = [len(item.ids) for item in inputs]
        limits = {"max_batch_tokens": _MAX_BATCH_TOKENS, "max_padding_tokens": 0}
        for batch in batch_by_length(lengths, **limits):
            scores[batch] = self._score_targets([inputs[index] for index in batch])
        ends = np.cumsum([len(items) for items in inputs_by_context.values()], dtype=int)
        totals = dict(zip(inputs_by_context, map(np.sum, np.split(scores, ends)), strict=False))
        return np.array([totals[context] for context in contexts], dtype=np.float64)

    def _mask_span(self, context: SpanContext) -> list[_MaskedInput]:
        tokens = self._tokenizer(context.join(), return_offsets_mapping=True, truncation=True)
        ids, span_start = tokens["input_ids"], len(context.before)
        positions = [
            position
            for position, (start, end) in enumerate(tokens["offset_mapping"])
            if end > span_start and start < span_start + len(context.text)
        ]
        inputs = []
        for position in positions:
            masks = [self._tokenizer.mask_token_id] * (positions[-1] + 1 - position)
            masked_ids = [*ids[:position], *masks, *ids[positions[-1] + 1 :]]
            inputs.append(_MaskedInput(masked_ids, position, ids[position]))
        return inputs

    def _score_targets(self, batch: list[_MaskedInput]) -> list[float]:
        ids, positions, target_ids = (
            torch.tensor(column, device=self._device) for column in zip(*batch, strict=True)
        )
        rows = torch.arange(len(batch), device=self._device)

        def select_positions(module: object, arguments: object, output: Any) -> None:
            # The head projects onto the whole vocabulary, so it runs on one position per input.
            output["last_hidden_state"] = output["last_hidden_state"][rows, positions, None]

        hook = self._model.base_model.register_forward_hook(select_positions)
        with hook, inference_context(self._device):
            logits = self._model(ids).logits[:, 0]
        return logits.log_softmax(-1)[rows, target_ids].tolist()
