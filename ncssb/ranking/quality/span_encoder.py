"""Encoding a span of text in its context."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoTokenizer, PreTrainedModel

from ncssb.modeling.batching import batch_by_length
from ncssb.modeling.devices import choose_device, get_training_dtype
from ncssb.modeling.loading import load_first_layers
from ncssb.text.spans import SpanContext

# Word sense and part of speech are clearest in the middle layers, so the rest need not run.
LAYER_COUNT = 6
_BATCH_SIZE = 64


class SpanEncoder:
    """The first `LAYER_COUNT` layers of a pre-trained text encoder, such as RoBERTa.

    Args:
        model: The encoder's directory or hub name.
        device: The device to run on, or "auto".
    """

    def __init__(self, model: Path, device: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(model)
        self._model = _load_encoder(model, choose_device(device))

    def encode(self, contexts: Sequence[SpanContext]) -> np.ndarray:
        """Return one row for each of `contexts`: the mean hidden state of its span's tokens.

        If truncation removes the whole span, the mean is over all tokens.
        """
        distinct = sorted(set(contexts))
        tokens = self._tokenizer(
            [context.join() for context in distinct], return_offsets_mapping=True, truncation=True
        )
        vectors = {}
        lengths = [len(ids) for ids in tokens["input_ids"]]
        # Padding would cost time and change the floating-point rounding.
        for batch in batch_by_length(lengths, max_batch_size=_BATCH_SIZE, max_padding_tokens=0):
            states = self._compute_hidden_states(
                torch.tensor([tokens["input_ids"][index] for index in batch])
            )
            for index, state in zip(batch, states, strict=True):
                before, phrase, _ = distinct[index]
                starts, ends = np.array(tokens["offset_mapping"][index]).T
                in_span = (ends > len(before)) & (starts < len(before + phrase))
                vectors[distinct[index]] = state[in_span if in_span.any() else ...].mean(axis=0)
        return np.stack([vectors[context] for context in contexts])

    @torch.inference_mode()
    def _compute_hidden_states(self, ids: torch.Tensor) -> np.ndarray:
        return self._model(ids.to(self._model.device)).last_hidden_state.float().cpu().numpy()


def _load_encoder(model: Path, device: str) -> PreTrainedModel:
    # Half precision triples a CPU's speed. On a GPU it would make scores depend on batching.
    dtype = get_training_dtype(device) if device == "cpu" else torch.float32
    return load_first_layers(model, LAYER_COUNT, device, dtype)
