"""The teacher's vectors, the distillation loss, and training the student."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import batched
from random import Random

import torch
from sentence_transformers import SentenceTransformer
from torch.nn.functional import normalize
from tqdm import tqdm

from ncssb.modeling.devices import inference_context
from ncssb.modeling.embedding import embed_in_batches, embed_sequences, tokenize_texts
from ncssb.modeling.training_config import Checkpoint, TrainingConfig
from ncssb.modeling.training_loop import run_training_loop
from ncssb.training.distillation.examples import DistillationExample

# An uncertain student averages both readings, which weakens the idiom's words and its sense alike,
# and retrieval by either suffers. The contextual encoder's span weight compensates for that.
SPAN_WEIGHT = 0.4
_ANCHOR_WEIGHT, _READING_WEIGHT, _EXPRESSION_WEIGHT = 3.0, 0.5, 8.0
_GROUPS_PER_BATCH = 2
_MIN_COSINE_DISTANCE = 0.02  # bounds the gradient where both readings have almost the same vector


def compute_teacher_vectors(
    model: SentenceTransformer, examples: Sequence[DistillationExample], show_progress: bool = True
) -> torch.Tensor:
    """Embed each example's target, contrast and expression with the untrained `model`.

    Returns:
        A CPU tensor of shape (examples, 3, dimensions). An anchor has its target three times.
    """
    texts = [text or example.target for example in examples for text in example[1:]]
    indices = {text: index for index, text in enumerate(dict.fromkeys(texts))}
    vectors = torch.empty(len(indices), model.get_embedding_dimension())
    disable = None if show_progress else True
    with (
        inference_context(model.device.type),
        tqdm(
            total=len(indices), desc="Embedding targets", unit="text", disable=disable
        ) as progress,
    ):
        for batch, embedded in embed_in_batches(model, tokenize_texts(model, list(indices))):
            vectors[batch] = embedded.cpu()
            progress.update(len(batch))
    return vectors[[indices[text] for text in texts]].unflatten(0, (-1, 3))


def compute_distillation_loss(vectors: torch.Tensor, teacher_vectors: torch.Tensor) -> torch.Tensor:
    """Return the mean loss of the student's unit `vectors`.

    Let s be a vector, t its target, c its contrast, x its expression, and v the contextual
    encoder's vector: t + `SPAN_WEIGHT` x, normalized. An anchor's loss is a multiple of |s - t|².
    A use's is |s - v|², plus multiples of the squares of two errors, where they are positive:

    - The reading error (t - s)·(t - c) / |t - c|² is 0 at t and 1 at c.
    - The expression error (v - s)·x has no penalty for an excess, so that an uncertain student
      keeps both the idiom's words and its sense rather than half of each.
    """
    targets, contrasts, expressions = teacher_vectors.unbind(1)
    errors = normalize(targets + SPAN_WEIGHT * expressions) - vectors
    distances, directions = errors.square().sum(1), targets - contrasts
    lengths = directions.square().sum(1).clamp(2 * _MIN_COSINE_DISTANCE)
    reading_errors = ((targets - vectors) * directions).sum(1) / lengths
    use_losses = (
        distances
        + _READING_WEIGHT * reading_errors.relu().square()
        + _EXPRESSION_WEIGHT * (errors * expressions).sum(1).relu().square()
    )
    return torch.where(directions.any(1), use_losses, _ANCHOR_WEIGHT * distances).mean()


def train_student(
    model: SentenceTransformer,
    examples: Sequence[DistillationExample],
    teacher_vectors: torch.Tensor,
    schedule: TrainingConfig,
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> int:
    """Fine-tune `model` in place, without dropout and with its token embeddings frozen.

    Args:
        model: The base model.
        examples: The examples.
        teacher_vectors: The result of `compute_teacher_vectors` for `examples`.
        schedule: The hyperparameters.
        seed: The seed for shuffling.
        checkpoint: Where to save the state, and to resume from.

    Returns:
        The number of steps.
    """
    sequences = tokenize_texts(model, [example.text for example in examples])
    # A batch consists of groups of examples of equal length, which need no padding.
    shuffled = Random(seed).sample(range(len(examples)), len(examples))
    group_size = max(1, schedule.batch_size // _GROUPS_PER_BATCH)
    by_length = sorted(shuffled, key=lambda index: len(sequences[index]))
    groups = list(batched(by_length, group_size, strict=False))
    schedule = replace(schedule, batch_size=schedule.batch_size // group_size)

    def compute_loss(batch: list[tuple[int, ...]]) -> torch.Tensor:
        vectors = torch.cat([embed_sequences(model, [sequences[i] for i in g]) for g in batch])
        indices = [index for group in batch for index in group]
        return compute_distillation_loss(vectors, teacher_vectors[indices].to(model.device))

    with freeze_token_embeddings(model):
        # The loop enables dropout in the module that it gets, but the targets were computed without
        # dropout. Passing only the parameters keeps the encoder in evaluation mode.
        parameters = torch.nn.ParameterList(p for p in model.eval().parameters() if p.requires_grad)
        return run_training_loop(parameters, groups, compute_loss, schedule, seed, checkpoint)


@contextmanager
def freeze_token_embeddings(model: SentenceTransformer) -> Iterator[None]:
    """Exclude the embedding table from training, since a row is shared by all uses of its token."""
    table = model[0].auto_model.get_input_embeddings().requires_grad_(False)
    try:
        yield
    finally:
        table.requires_grad_(True)
