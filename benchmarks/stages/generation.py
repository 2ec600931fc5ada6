"""Inference generation against batched `generate` for each relation, with the same decoding."""

import json
from pathlib import Path

import polars as pl

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    build_call_command,
    measure_command,
    print_comparison,
    time_computation,
)
from ncssb.context.stories import PER_RELATION, RELATIONS
from ncssb.text.spans import SpanContext

MAX_TOKENS = 10
CASES = ((32, 2), (256, 2), (32, 10))  # story count and beam width


def run_benchmark(context: BenchmarkContext) -> None:
    model, source = context.build_laptop_files(
        "work/generators/trained", "work/stories/silver10_first.parquet"
    )
    stories = context.temporary_directory / "stories.parquet"
    output_paths = [context.temporary_directory / f"{n}.json" for n in (0, 1)]
    for size, beams in CASES:
        pl.read_parquet(source).sample(size, seed=0).write_parquet(stories)
        implementations = zip(
            (generate_with_ncssb, generate_with_reference), output_paths, strict=True
        )
        ours, reference = (
            measure_command(build_call_command(f, model, stories, beams, file))
            for f, file in implementations
        )
        texts, reference_texts = (json.loads(file.read_text()) for file in output_paths)
        equal_count = sum(x == y for x, y in zip(texts, reference_texts, strict=True))
        case = f"{size} stories, {beams} beams; {equal_count} of {len(texts)} texts equal"
        print_comparison("Generation", case, "library", ours, reference)
        config = {"inference": {"generator": "trained", "beams": beams, "max_tokens": MAX_TOKENS}}
        existing_files = {
            "work/generators/trained": model,
            "work/stories/gold_first.parquet": stories,
        }
        rule_options = ("--allowed-rules", "generate_inferences")
        workflow = context.measure_workflow(
            "work/inferences/gold_first/0.parquet", config, existing_files, *rule_options
        )
        print_comparison("Generation", case.partition(";")[0], "Snakemake", workflow, reference)


def _read_stories(stories: str) -> list[SpanContext]:
    return sorted(
        (SpanContext(*row) for row in pl.read_parquet(stories).rows()), key=lambda s: len(s.text)
    )


def generate_with_ncssb(directory: str, stories: str, beams: int, output: str) -> None:
    from ncssb.context.generators.paracomet import open_paracomet

    generator = open_paracomet(Path(directory), beams, MAX_TOKENS, "auto")
    with time_computation():
        inferences = generator(_read_stories(stories))
    Path(output).write_text(json.dumps([text for texts in inferences for text in texts]))


def generate_with_reference(directory: str, stories: str, beams: int, output: str) -> None:
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from ncssb.modeling.devices import choose_device, inference_autocast

    device = choose_device("auto")
    sentences = [story.text for story in _read_stories(stories)]
    tokenizer = AutoTokenizer.from_pretrained(directory, padding_side="left", pad_token="<|PAD|>")
    model = AutoModelForCausalLM.from_pretrained(directory).to(device)
    options = {"num_beams": beams, "max_new_tokens": MAX_TOKENS, "early_stopping": True}
    options |= {"num_return_sequences": PER_RELATION, "pad_token_id": tokenizer.pad_token_id}
    inferences: list[list[str]] = [[] for _ in sentences]
    batch_size = 32 if device == "cpu" else 256
    with time_computation(), inference_autocast(device):
        for relation in RELATIONS:
            for start in range(0, len(sentences), batch_size):
                batch = sentences[start : start + batch_size]
                prompts = [f"{sentence}<|sent0|><|{relation}|>" for sentence in batch]
                inputs = tokenizer(prompts, padding=True, return_tensors="pt").to(device)
                ids = model.generate(**inputs, **options)[:, inputs.input_ids.shape[1] :]
                for i, text in enumerate(tokenizer.batch_decode(ids, skip_special_tokens=True)):
                    inferences[start + i // PER_RELATION].append(text.strip())
    Path(output).write_text(json.dumps([text for texts in inferences for text in texts]))
