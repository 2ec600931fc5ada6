"""The classifier's network: a text encoder, and a linear head on the match and its context."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from transformers import AutoTokenizer

from ncssb.detection.usage.inputs import LITERAL_FREQUENCIES, ClassifierConfig, Usage, crop_window
from ncssb.modeling.batching import batch_by_length
from ncssb.modeling.loading import load_first_layers

_MAX_TOKENS = 128
_BATCH_LIMITS = {"cpu": (48, 2_048), "cuda": (8_192, 32_768)}  # padding tokens, all tokens
# Adam moves a weight by about its learning rate in a step, too little for a bias of a few units.
_FEATURE_SCALE = 10.0
_UNKNOWN_FREQUENCY = len(LITERAL_FREQUENCIES)


class EncodedUsage(NamedTuple):
    """Token IDs, the range of the match's tokens, and an index for the lexicon's features."""

    token_ids: list[int]
    span_start: int
    span_end: int
    feature_index: int


class UsageNetwork(torch.nn.Module):
    """Maps usages to uncalibrated log-odds of being figurative.

    The head reads the mean state of the match's tokens, the mean state of the other tokens, and
    their product. It adds a bias for the entry's literal frequency and for a varied wording.

    Args:
        config: The architecture.
        encoder_directory: The pre-trained encoder's files.
    """

    def __init__(self, config: ClassifierConfig, encoder_directory: Path) -> None:
        super().__init__()
        self.config = config
        self.tokenizer = AutoTokenizer.from_pretrained(encoder_directory)
        self.encoder = load_first_layers(
            encoder_directory, config.layer_count, "cpu", torch.float32
        )
        self.encoder.pooler = None
        self.head = torch.nn.Linear(3 * self.encoder.config.hidden_size, 1)
        self.feature_bias = torch.nn.Parameter(torch.zeros(2 * (_UNKNOWN_FREQUENCY + 1)))

    def tokenize_usages(self, usages: Sequence[Usage]) -> list[EncodedUsage]:
        """Crop each usage to the window and tokenize it."""
        windows = [crop_window(usage.context, self.config.window_words) for usage in usages]
        separator = self.tokenizer.sep_token_id
        options = {"truncation": True, "max_length": _MAX_TOKENS, "split_special_tokens": True}
        batch = self.tokenizer([w.join() for w in windows], return_offsets_mapping=True, **options)
        senses = [f" {usage.sense}" if usage.sense else "" for usage in usages]
        sense_ids = self.tokenizer(senses, add_special_tokens=False, **options)["input_ids"]
        encoded = []
        for index, (usage, window) in enumerate(zip(usages, windows, strict=True)):
            start, end = len(window.before), len(window.before) + len(window.text)
            offsets = batch["offset_mapping"][index]
            inside = [i for i, (a, b) in enumerate(offsets) if b > start and a < end] or [0]
            token_ids = batch["input_ids"][index]
            if self.config.reads_sense and sense_ids[index]:
                token_ids = [*token_ids, *sense_ids[index], separator]
            frequency = usage.literal_frequency
            feature_index = 2 * (_UNKNOWN_FREQUENCY if frequency is None else frequency)
            encoded.append(
                EncodedUsage(token_ids, inside[0], inside[-1] + 1, feature_index + usage.is_varied)
            )
        return encoded

    def forward(self, usages: Sequence[EncodedUsage]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return each usage's log-odds, and the mean state of its match's tokens."""
        max_padding_tokens, max_batch_tokens = _BATCH_LIMITS[self.feature_bias.device.type]
        batches = list(
            batch_by_length(
                [len(usage.token_ids) for usage in usages],
                max_batch_tokens=max_batch_tokens,
                max_padding_tokens=max_padding_tokens,
            )
        )
        outputs = [self.run_batch([usages[index] for index in batch]) for batch in batches]
        order = torch.tensor([index for batch in batches for index in batch]).argsort()
        logits, vectors = (torch.cat(parts)[order] for parts in zip(*outputs, strict=True))
        return logits, vectors

    def run_batch(self, batch: Sequence[EncodedUsage]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return what `forward` does, for one batch that is padded to its longest usage."""
        device = self.feature_bias.device
        lengths = np.array([len(usage.token_ids) for usage in batch])
        is_token = np.arange(lengths.max()) < lengths[:, None]
        token_ids = np.full(is_token.shape, self.tokenizer.pad_token_id)
        token_ids[is_token] = [token for usage in batch for token in usage.token_ids]
        mask = torch.as_tensor(is_token, device=device)
        states = self.encoder(
            input_ids=torch.as_tensor(token_ids, device=device), attention_mask=mask.long()
        ).last_hidden_state.float()
        starts, ends, features = torch.tensor([usage[1:] for usage in batch], device=device).T
        positions = torch.arange(mask.shape[1], device=device)
        in_span = (positions >= starts[:, None]) & (positions < ends[:, None])
        span, context = (
            (states * selected[..., None]).sum(1) / selected.sum(1, keepdim=True).clamp(min=1)
            for selected in (in_span, mask & ~in_span)
        )
        logits = self.head(torch.cat([span, context, span * context], dim=1)).squeeze(1)
        return logits.float() + _FEATURE_SCALE * self.feature_bias[features], span
