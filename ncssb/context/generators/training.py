"""Training a substitute for ParaCOMET on its released output and on ATOMIC."""

import re
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from ncssb.context.generators.paracomet import (
    encode_story,
    get_special_token_id,
    load_with_special_tokens,
)
from ncssb.context.generators.table import read_inferences
from ncssb.context.stories import PER_RELATION, RELATIONS
from ncssb.modeling.devices import choose_device
from ncssb.modeling.training_config import Checkpoint, TrainingConfig
from ncssb.modeling.training_loop import run_training_loop
from ncssb.storage.schemas import STORIES
from ncssb.text.spans import SpanContext
from ncssb.tiers.decontamination import drop_evaluation_sentences

# One story in this many keeps its neighbors, so that the model learns both input forms.
_WIDE_STORY_INTERVAL = 4
_MAX_SHORT_SEQUENCE_TOKENS = 56
_IGNORE_INDEX = -100


class _Target(NamedTuple):
    relation: str
    inference: str


class _PackedSequence(NamedTuple):
    """A story followed by all its targets, each of which attends only to the story and itself."""

    input_ids: list[int]
    position_ids: list[int]
    segment_ids: list[int]  # 0 for the story
    labels: list[int]


def train_generator(
    base: Path,
    inferences: Path,
    atomic: Path,
    pairs: pl.DataFrame,
    output_directory: Path,
    config: TrainingConfig,
    device: str,
    checkpoint: Checkpoint | None = None,
) -> None:
    """Fine-tune GPT-2 to generate inferences in ParaCOMET's format, and save it.

    Args:
        base: The directory of the GPT-2 model.
        inferences: A spreadsheet of ParaCOMET's output, as `read_inferences` reads it.
        atomic: ATOMIC as lines of `<event> @@ <relation><TAB><inference>|<inference>...`.
        pairs: The evaluation pairs, whose sentences are excluded from training.
        output_directory: The model directory to write.
        config: The training hyperparameters.
        device: "auto", "cpu" or "cuda".
        checkpoint: Where to save the training state and resume from.

    Raises:
        InputError: `inferences` is invalid.
    """
    torch.manual_seed(0)
    model, tokenizer = load_with_special_tokens(base)
    model.to(choose_device(device))
    sequences = [
        sequence
        for story, targets in _load_examples(inferences, atomic, pairs)
        for sequence in _pack_targets(tokenizer, story, targets)
    ]
    run_training_loop(model, sequences, partial(_compute_loss, model), config, 0, checkpoint)
    model.save_pretrained(output_directory)
    tokenizer.save_pretrained(output_directory)


def _load_examples(
    inferences: Path, atomic: Path, pairs: pl.DataFrame
) -> list[tuple[SpanContext, list[_Target]]]:
    examples: defaultdict[SpanContext, list[_Target]] = defaultdict(list)
    for index, (story, texts) in enumerate(read_inferences(inferences).items()):
        source = SpanContext("", story.text, "") if index % _WIDE_STORY_INTERVAL else story
        examples[source] = [_Target(RELATIONS[i // PER_RELATION], t) for i, t in enumerate(texts)]
    lines = re.findall(r"(?m)^(.+) @@ (\w+)\t(.+)$", atomic.read_text(encoding="utf-8"))
    for event, relation, field in lines:
        texts = [t for t in map(str.strip, field.lower().split("|")) if t not in ("", "none")]
        if relation in RELATIONS and texts and "___" not in event:
            source = SpanContext("", f"{event}.", "")
            examples[source] += [_Target(relation, text.rstrip(".")) for text in texts]
    stories = pl.DataFrame(list(examples), schema=STORIES, orient="row").with_row_index()
    decontaminated = drop_evaluation_sentences(stories, pairs, ["target"]).fill_null("")
    targets = list(examples.values())
    return [(SpanContext(*fields), targets[index]) for index, *fields in decontaminated.rows()]


def _pack_targets(
    tokenizer: PreTrainedTokenizerBase, story: SpanContext, targets: list[_Target]
) -> list[_PackedSequence]:
    """Return one sequence for each distinct prefix of `story`."""
    sequences = []
    for prefix, relations in encode_story(tokenizer, story).items():
        length = len(prefix)
        sequence = _PackedSequence(
            list(prefix), list(range(length)), [0] * length, [_IGNORE_INDEX] * length
        )
        for segment_id, (relation, inference) in enumerate(targets, start=1):
            if relation in relations:
                token_ids = tokenizer.encode(f" {inference}", add_special_tokens=False)
                sequence.input_ids.extend([get_special_token_id(tokenizer, relation), *token_ids])
                sequence.labels.extend([*token_ids, tokenizer.eos_token_id])
                sequence.position_ids.extend(range(length, length + len(token_ids) + 1))
                sequence.segment_ids.extend([segment_id] * (len(token_ids) + 1))
        sequences.append(sequence)
    return sequences


def _compute_loss(model: PreTrainedModel, batch: list[_PackedSequence]) -> torch.Tensor:
    # Stories with few targets are short. A separate forward pass for them reduces padding.
    groups = (
        [s for s in batch if (len(s.input_ids) > _MAX_SHORT_SEQUENCE_TOKENS) == is_long]
        for is_long in (False, True)
    )
    outputs = (_compute_labeled_states(model, group) for group in groups if group)
    hidden_states, labels = zip(*outputs, strict=True)
    logits = model.get_output_embeddings()(torch.cat(hidden_states))
    return torch.nn.functional.cross_entropy(logits, torch.cat(labels))


def _compute_labeled_states(
    model: PreTrainedModel, sequences: list[_PackedSequence]
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the hidden states of the positions that have a label, and those labels."""
    padding_values = (0, 0, -1, _IGNORE_INDEX)
    input_ids, position_ids, segment_ids, labels = (
        pad_sequence([torch.tensor(row) for row in field], True, padding).to(model.device)
        for field, padding in zip(zip(*sequences, strict=True), padding_values, strict=True)
    )
    mask = (segment_ids[:, :, None] == segment_ids[:, None]) | (segment_ids[:, None] == 0)
    output = model.base_model(
        input_ids=input_ids,
        position_ids=position_ids,
        attention_mask=mask.tril()[:, None],
        use_cache=False,
    )
    has_label = labels != _IGNORE_INDEX
    return output.last_hidden_state[has_label], labels[has_label]
