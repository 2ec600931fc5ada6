"""Inferences from any Hugging Face generator, such as COMET-BART, through a prompt template."""

from collections.abc import Sequence
from pathlib import Path

from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from ncssb.context.stories import PER_RELATION, RELATIONS, Generator
from ncssb.modeling.devices import choose_device, inference_autocast, inference_context
from ncssb.modeling.loading import load_transformer
from ncssb.text.spans import SpanContext

_SEQUENCES_PER_BATCH = {"cpu": 128, "cuda": 2_048}
_MAX_STORY_CHARACTERS = 1_200
_MAX_NEIGHBOR_CHARACTERS = 300


def open_prompted(
    model_directory: Path,
    template: str,
    wording: dict[str, str],
    beams: int,
    max_tokens: int,
    device: str,
) -> Generator:
    """Load a causal or sequence-to-sequence model as a generator.

    Args:
        model_directory: The Hugging Face model directory.
        template: The prompt, with the placeholders `{sentence}` and `{relation}`.
        wording: The text to substitute for each relation. The default is the relation's name.
        beams: The beam width.
        max_tokens: The maximum number of tokens per inference.
        device: "auto", "cpu" or "cuda".
    """
    device = choose_device(device)
    is_causal = not AutoConfig.from_pretrained(model_directory).is_encoder_decoder
    model_class = AutoModelForCausalLM if is_causal else AutoModelForSeq2SeqLM
    model = load_transformer(model_class, model_directory, device)
    tokenizer = AutoTokenizer.from_pretrained(
        model_directory, padding_side="left" if is_causal else "right"
    )
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token

    def complete_prompts(prompts: list[str]) -> list[str]:
        inputs = tokenizer(prompts, padding=True, return_tensors="pt").to(device)
        with inference_context(device), inference_autocast(device):
            output = model.generate(
                input_ids=inputs.input_ids,
                attention_mask=inputs.attention_mask,
                num_beams=beams,
                num_return_sequences=PER_RELATION,
                max_new_tokens=max_tokens,
                min_length=0,
                do_sample=False,
                early_stopping=True,
                pad_token_id=tokenizer.pad_token_id,
            )
        generated_ids = output[:, inputs.input_ids.shape[1] :] if is_causal else output
        texts = tokenizer.batch_decode(generated_ids, skip_special_tokens=True)
        return [text.strip().partition("\n")[0] for text in texts]

    def generate_inferences(stories: Sequence[SpanContext]) -> list[list[str]]:
        sentences = [_format_story(story) for story in stories]
        inferences: list[list[str]] = [[] for _ in stories]
        batch_size = max(1, _SEQUENCES_PER_BATCH[device] // beams)
        for relation in RELATIONS:
            relation_template = template.replace("{relation}", wording.get(relation, relation))
            for start in range(0, len(stories), batch_size):
                batch = sentences[start : start + batch_size]
                prompts = [relation_template.replace("{sentence}", sentence) for sentence in batch]
                for i, text in enumerate(complete_prompts(prompts)):
                    inferences[start + i // PER_RELATION].append(text)
        return inferences

    return generate_inferences


def _format_story(story: SpanContext) -> str:
    before = story.before[-_MAX_NEIGHBOR_CHARACTERS:]
    after = story.after[:_MAX_NEIGHBOR_CHARACTERS]
    return f"{before} {story.text} {after}".strip()[:_MAX_STORY_CHARACTERS]
