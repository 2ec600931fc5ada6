"""A discourse-aware generator in ParaCOMET's format: story, sentence token, relation token."""

from collections.abc import Sequence
from itertools import batched
from pathlib import Path

import torch
from transformers import AutoTokenizer, GPT2LMHeadModel, PreTrainedTokenizerBase

from ncssb.context.generators.beam_search import BeamQuery, run_beam_search
from ncssb.context.stories import INFERENCES_PER_STORY, PER_RELATION, RELATIONS, Generator
from ncssb.errors import InputError
from ncssb.modeling.devices import choose_device, inference_autocast, inference_context
from ncssb.modeling.loading import load_transformer
from ncssb.text.spans import SpanContext

# In the order of the released weights' last embedding rows.
_ATOMIC = ("xNeed", "xIntent", "xWant", "oEffect", "xReact", "oWant", "oReact", "xEffect", "xAttr")
SPECIAL_TOKENS = [f"<|{name}|>" for name in (*(f"sent{i}" for i in range(5)), *_ATOMIC, "PAD")]
_LEFT_CONTEXT_RELATIONS = frozenset(["xNeed", "xIntent", "xAttr"])
_MAX_TARGET_TOKENS = 256
_MAX_NEIGHBOR_TOKENS = 96
_HYPOTHESES_PER_BATCH = {"cpu": 512, "cuda": 8_192}


def load_with_special_tokens(base: Path) -> tuple[GPT2LMHeadModel, PreTrainedTokenizerBase]:
    """Return the GPT-2 model in the directory `base` and its tokenizer, with `SPECIAL_TOKENS`."""
    tokenizer = AutoTokenizer.from_pretrained(base)
    tokenizer.add_tokens(SPECIAL_TOKENS, special_tokens=True)
    model = load_transformer(GPT2LMHeadModel, base, "cpu")
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    return model, tokenizer


def convert_paracomet(base: Path, weights: Path, output_directory: Path) -> None:
    """Convert ParaCOMET's released weights to a Hugging Face model directory.

    Args:
        base: The directory of the GPT-2 model that supplies the configuration and tokenizer.
        weights: The PyTorch state dict of the variant without memory.
        output_directory: The directory to write.

    Raises:
        InputError: `weights` cannot be read, or does not match the model.
    """
    model, tokenizer = load_with_special_tokens(base)
    try:
        state = torch.load(weights, map_location="cpu", weights_only=True)
        # It was saved from DataParallel, by a transformers version that stored the causal mask.
        mask_suffixes = (".attn.bias", ".attn.masked_bias")
        model.load_state_dict(
            {
                name.removeprefix("module."): tensor
                for name, tensor in state.items()
                if not name.endswith(mask_suffixes)
            }
        )
    except Exception as error:  # unpickling can raise almost any exception type
        cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"{weights}: is not ParaCOMET's model without memory ({cause})."
        ) from error
    model.save_pretrained(output_directory)
    tokenizer.save_pretrained(output_directory)


def encode_story(
    tokenizer: PreTrainedTokenizerBase, story: SpanContext
) -> dict[tuple[int, ...], list[str]]:
    """Tokenize `story` into the prefixes that precede the relation token.

    The prefix of xNeed, xIntent and xAttr omits `story.after`.

    Returns:
        The token IDs of each distinct prefix, mapped to the relations that use it.
    """

    def encode(text: str) -> list[int]:
        return tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)

    left_ids = encode(story.before)[-_MAX_NEIGHBOR_TOKENS:]
    left_ids += encode(" " * bool(left_ids) + story.text)[:_MAX_TARGET_TOKENS]
    right_ids = encode(f" {story.after}")[:_MAX_NEIGHBOR_TOKENS] if story.after else []
    sentence_token_id = get_special_token_id(tokenizer, f"sent{int(bool(story.before))}")
    relations_by_prefix: dict[tuple[int, ...], list[str]] = {}
    for relation in RELATIONS:
        story_ids = left_ids if relation in _LEFT_CONTEXT_RELATIONS else left_ids + right_ids
        relations_by_prefix.setdefault((*story_ids, sentence_token_id), []).append(relation)
    return relations_by_prefix


def get_special_token_id(tokenizer: PreTrainedTokenizerBase, name: str) -> int:
    """Return the ID of the added token `<|name|>`."""
    return tokenizer.added_tokens_encoder[f"<|{name}|>"]


def open_paracomet(model_directory: Path, beams: int, max_tokens: int, device: str) -> Generator:
    """Load a model in ParaCOMET's format as a generator.

    Args:
        model_directory: The output of `convert_paracomet` or `train_generator`.
        beams: The beam width.
        max_tokens: The maximum number of tokens per inference.
        device: "auto", "cpu" or "cuda".
    """
    device = choose_device(device)
    tokenizer = AutoTokenizer.from_pretrained(model_directory)
    model = load_transformer(GPT2LMHeadModel, model_directory, device)
    relation_ids = {relation: get_special_token_id(tokenizer, relation) for relation in RELATIONS}

    def generate_batch(stories: Sequence[SpanContext]) -> list[list[str]]:
        prefixes: list[tuple[int, ...]] = []
        queries = []
        for story in stories:
            prefix_indices: dict[str, int] = {}
            for prefix, relations in encode_story(tokenizer, story).items():
                prefix_indices |= dict.fromkeys(relations, len(prefixes))
                prefixes.append(prefix)
            queries += [BeamQuery(prefix_indices[r], relation_ids[r]) for r in RELATIONS]
        with inference_context(device), inference_autocast(device):
            results = run_beam_search(model, prefixes, queries, beams, max_tokens)
        top_ids = [list(ids) for sequences in results for ids in sequences[:PER_RELATION]]
        texts = [text.strip() for text in tokenizer.batch_decode(top_ids, skip_special_tokens=True)]
        return [list(group) for group in batched(texts, INFERENCES_PER_STORY, strict=False)]

    def generate_inferences(stories: Sequence[SpanContext]) -> list[list[str]]:
        batch_size = max(1, _HYPOTHESES_PER_BATCH[device] // (beams * len(RELATIONS)))
        batches = batched(stories, batch_size, strict=False)
        return [inferences for batch in batches for inferences in generate_batch(batch)]

    return generate_inferences
