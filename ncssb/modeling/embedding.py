"""Loading a sentence encoder, and embedding its inputs in length-sorted batches."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.util import batch_to_device
from torch.nn import functional
from tqdm import tqdm

from ncssb.errors import InputError
from ncssb.modeling.batching import batch_by_length
from ncssb.modeling.devices import choose_device, inference_context
from ncssb.modeling.loading import load_sentence_transformer
from ncssb.modeling.model_inputs import accepts_token_ids, get_default_prompt, join_passages
from ncssb.modeling.tokenization import ModelInput, TokenizedPassages, tokenize_passages
from ncssb.text.spans import SpanContext

# The number of padding tokens that takes as long as the overhead of another forward pass.
_MAX_PADDING_TOKENS = {"cpu": 144, "cuda": 16_384}
_MAX_BATCH_TOKENS = {"cpu": 2_048, "cuda": 65_536}
_CHARACTERS_PER_TOKEN = 4


def load_encoder(name: str | Path, device: str = "auto") -> SentenceTransformer:
    """Load a sentence encoder in float32 and evaluation mode.

    Args:
        name: A model directory, `owner/model` or `owner/model@revision`. A model with no pooling,
            such as mBERT, gets mean pooling.
        device: `auto`, `cpu` or `cuda`.

    Raises:
        InputError: The model cannot be loaded, or `device` is unavailable.
    """
    try:
        model = load_sentence_transformer(name, choose_device(device))
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(
            f"{name}: is not a model directory or a reachable model ({cause})"
        ) from error
    return model.float().eval()


def tokenize_for_model(
    model: SentenceTransformer, passages: Sequence[SpanContext]
) -> TokenizedPassages:
    """Return the inputs for which `embed_sequences` gives `model.encode`'s vectors.

    They are token IDs if `accepts_token_ids(model)`, and otherwise texts. A passage's context is
    truncated before its target is.
    """
    if not accepts_token_ids(model):
        return join_passages(model, passages)
    prompt = get_default_prompt(model)
    assert model.max_seq_length is not None
    return tokenize_passages(model.tokenizer, passages, model.max_seq_length, prompt)


def tokenize_texts(model: SentenceTransformer, texts: Sequence[str]) -> list[ModelInput]:
    """Return the model input for each of `texts`, which have no context."""
    passages = [SpanContext("", text, "") for text in texts]
    ids = tokenize_for_model(model, passages).ids
    return [ids[passage] for passage in passages]


def embed_sequences(
    model: SentenceTransformer,
    sequences: Sequence[ModelInput],
    show_progress: bool = False,
    normalize: bool = True,
) -> torch.Tensor:
    """Embed `sequences`, with duplicates encoded once. Gradients are tracked if enabled.

    Args:
        model: The encoder.
        sequences: At least one input from `tokenize_for_model` or `tokenize_texts`.
        show_progress: Whether to show a progress bar if standard error is a terminal.
        normalize: Whether to scale the model's output to unit length.

    Returns:
        One vector per sequence, in the order of `sequences`.
    """
    distinct = sorted(set(sequences))
    batch_vectors = []
    row_indices: dict[ModelInput, int] = {}
    with tqdm(total=len(distinct), desc="Encoding", disable=None if show_progress else True) as bar:
        for batch, vectors in embed_in_batches(model, distinct, normalize):
            batch_vectors.append(vectors)
            row_indices |= {distinct[i]: row for row, i in enumerate(batch, len(row_indices))}
            bar.update(len(batch))
    order = torch.tensor([row_indices[sequence] for sequence in sequences], device=model.device)
    return torch.cat(batch_vectors).index_select(0, order)


def embed_in_batches(
    model: SentenceTransformer, sequences: Sequence[ModelInput], normalize: bool = True
) -> Iterator[tuple[list[int], torch.Tensor]]:
    """Yield each length-sorted batch's indices into `sequences`, and its vectors."""
    for batch in batch_by_length(
        [len(s) // _CHARACTERS_PER_TOKEN if isinstance(s, str) else len(s) for s in sequences],
        max_batch_tokens=_MAX_BATCH_TOKENS[model.device.type],
        max_padding_tokens=_MAX_PADDING_TOKENS[model.device.type],
    ):
        features = _collate(model, [sequences[i] for i in batch])
        vectors = model(batch_to_device(features, model.device))["sentence_embedding"]
        vectors = vectors[:, : model.truncate_dim].float()
        yield batch, functional.normalize(vectors) if normalize else vectors


def compute_cosine_similarities(
    model: SentenceTransformer, pairs: Sequence[tuple[ModelInput, ModelInput]]
) -> list[float]:
    """Return the cosine similarity of each pair, computed in float32 without gradients."""
    sequences = [sequence for pair in pairs for sequence in pair]
    if isinstance(sequences[0], str):
        vectors = _encode_texts(model, sequences)
    else:
        with inference_context(model.device.type):
            vectors = embed_sequences(model, sequences, show_progress=True)
    return (vectors[0::2] * vectors[1::2]).sum(1).tolist()


def _collate(model: SentenceTransformer, sequences: list[ModelInput]) -> dict[str, Any]:
    if isinstance(sequences[0], str):
        return model.preprocess(sequences, prompt=get_default_prompt(model))
    lengths = np.array(list(map(len, sequences)))
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, model.tokenizer.pad_token_id or 0)
    ids[mask] = [token_id for sequence in sequences for token_id in sequence]
    return {"input_ids": torch.as_tensor(ids), "attention_mask": torch.as_tensor(mask).long()}


def _encode_texts(model: SentenceTransformer, texts: Sequence[ModelInput]) -> torch.Tensor:
    """Return unit vectors from `model.encode`, which a subclass may override."""
    row_indices = {text: index for index, text in enumerate(dict.fromkeys(texts))}
    vectors = model.encode(list(row_indices), show_progress_bar=sys.stderr.isatty())
    return functional.normalize(torch.as_tensor(vectors).float())[[row_indices[t] for t in texts]]
