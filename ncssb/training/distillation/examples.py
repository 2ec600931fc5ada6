"""The student's training examples: uses of idioms, and anchors that must keep their vectors."""

import csv
import math
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import polars as pl

from ncssb.detection.lexicon import LexiconEntry
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.detection.usage.datasets import TRAINING_SENTENCES
from ncssb.detection.usage.inputs import LITERAL_FREQUENCIES
from ncssb.text.spans import SpanContext
from ncssb.training.distillation.near_misses import NearMissIndex
from ncssb.training.distillation.templates import fill_wording, generate_template_uses

# A short window costs less than a sentence, and the idiom is a larger part of its vector. The long
# one shows the student idioms at later positions.
_WINDOW_WORDS = (3, 3, 4, 4, 5, 6, 8, 16)
_MAX_WINDOWS_PER_USE = 2
_CLASS_EXPONENT = 0.5
_OFTEN_LITERAL = LITERAL_FREQUENCIES.index("often")
# The counts of other examples, relative to `uses_per_idiom`.
_TEMPLATE_SHARE, _NEAR_MISS_SHARE, _REWRITE_SHARE, _PLAIN_SHARE = 0.75, 0.25, 0.1, 0.2
_LITERAL_SHARE = 0.375
_MIN_PLAIN_COUNT, _MAX_PLAIN_WORDS = 200, 20


class DistillationExample(NamedTuple):
    """A text, and the texts whose base vectors the student's should approach and avoid.

    Attributes:
        text: The student's input.
        target: What the contextual encoder embeds for `text`.
        contrast: The other reading of the idiom in `text`. It is None for an anchor.
        expression: The idiom's sense if the use is figurative, and its words if it is literal.
    """

    text: str
    target: str
    contrast: str | None = None
    expression: str | None = None


class DistillationSet(NamedTuple):
    """The examples, and the idioms that have template sentences because they have no use."""

    examples: list[DistillationExample]
    missing_idioms: list[str]


def build_distillation_set(
    uses: pl.DataFrame,
    plain_sentences: Sequence[str],
    pipeline: DetectionPipeline,
    uses_per_idiom: int,
    seed: int,
) -> DistillationSet:
    """Build the examples for every entry of `pipeline` that has a sense.

    An idiom's figurative and literal examples are in the ratio of the square roots of their counts,
    so that the rarer class is learned and the idiom's prior is not lost. Anchors are near misses,
    rewrites and plain sentences.

    Args:
        uses: A `NATURAL_USES` table.
        plain_sentences: Sentences to draw anchors from. Those with a match are ignored.
        pipeline: The detector. No model is loaded.
        uses_per_idiom: The maximum number of examples that contain each idiom.
        seed: The seed for all sampling.
    """
    rng = Random(seed)
    indices = [index for index, entry in enumerate(pipeline.entries) if entry.senses]
    uses_by_idiom = uses.partition_by("idiom", as_dict=True)
    examples: list[DistillationExample] = []
    anchors: list[str] = []
    missing_idioms = []
    near_misses = NearMissIndex(plain_sentences, pipeline)
    for index in indices:
        entry = pipeline.entries[index]
        found = _sample_uses(uses_by_idiom.get((entry.idiom,), uses.clear()), uses_per_idiom, rng)
        if not found:
            missing_idioms.append(entry.idiom)
        template_count = max(0, math.ceil(_TEMPLATE_SHARE * uses_per_idiom) - len(found))
        found += islice(_generate_templates(pipeline, index, plain_sentences, rng), template_count)
        keywords = near_misses.list_keywords(entry)
        if keywords and (entry.literal_frequency or 0) >= _OFTEN_LITERAL:
            literal_count = sum(example.contrast != example.text for example in found)
            splice_count = max(0, round(_LITERAL_SHARE * uses_per_idiom) - literal_count)
            contexts = islice(near_misses.find_contexts(keywords[0]), splice_count)
            found += [_splice_literal_use(entry, context, rng) for context in contexts]
        examples += found
        for keyword in keywords:
            count = math.ceil(_NEAR_MISS_SHARE * uses_per_idiom / len(keywords))
            contexts = islice(near_misses.find_contexts(keyword), count)
            anchors += [context.crop(rng.choice(_WINDOW_WORDS)).join() for context in contexts]

    rewrites = [example.target for example in examples if example.target != example.text]
    anchors += rng.sample(rewrites, int(_REWRITE_SHARE * len(rewrites)))
    plain_count = max(_MIN_PLAIN_COUNT, int(_PLAIN_SHARE * uses_per_idiom * len(indices)))
    # Books lack modern words, whose vectors would drift without anchors.
    for sentences in (plain_sentences, _read_modern_sentences()):
        shuffled = rng.sample(sentences, len(sentences))
        unmatched = (text for text in shuffled if not pipeline.matcher.find_matches(text))
        cropped = (" ".join(text.split()[:_MAX_PLAIN_WORDS]) for text in unmatched)
        anchors += islice(cropped, plain_count // 2)
    examples += [DistillationExample(text, text) for text in dict.fromkeys(anchors)]
    return DistillationSet(examples, missing_idioms)


def _sample_uses(uses: pl.DataFrame, count: int, rng: Random) -> list[DistillationExample]:
    classes = uses.sort("is_figurative", "priority").partition_by("is_figurative")
    total_weight = sum(len(rows) ** _CLASS_EXPONENT for rows in classes)
    examples = []
    for rows in classes:
        quota = round(count * len(rows) ** _CLASS_EXPONENT / total_weight)
        quota = min(quota, _MAX_WINDOWS_PER_USE * len(rows))
        for use in islice(cycle(rows.iter_rows(named=True)), quota):
            context = SpanContext.from_span(use["text"], (use["start"], use["end"]))
            contrast, expression = (
                (use["text"], use["sense"])
                if use["is_figurative"]
                else (use["correct"], context.text)
            )
            example = DistillationExample(use["text"], use["rewritten"], contrast, expression)
            examples.append(crop_example(example, context, rng.choice(_WINDOW_WORDS)))
    return examples


def crop_example(
    example: DistillationExample, context: SpanContext, word_count: int
) -> DistillationExample:
    """Crop all texts of `example` to `word_count` words on each side of `context`'s span.

    A side on which the texts differ outside the window, as with a second idiom, is not cropped.
    """
    window = context.crop(word_count)
    prefix = context.before.removesuffix(window.before)
    suffix = context.after.removeprefix(window.after)
    texts = [text for text in example[:3] if text is not None]
    if all(text.startswith(prefix) for text in texts):
        texts = [text.removeprefix(prefix) for text in texts]
    if all(text.endswith(suffix) for text in texts):
        texts = [text.removesuffix(suffix) for text in texts]
    return example._replace(**dict(zip(example._fields, texts, strict=False)))


def _generate_templates(
    pipeline: DetectionPipeline, entry_index: int, plain_sentences: Sequence[str], rng: Random
) -> Iterator[DistillationExample]:
    """Yield template sentences, first alone and then after the end of a random sentence."""
    sense = pipeline.entries[entry_index].senses[0]
    for context, rewritten in generate_template_uses(pipeline, entry_index, rng):
        yield DistillationExample(context.join(), rewritten, context.join(), sense)
    while plain_sentences and (uses := list(generate_template_uses(pipeline, entry_index, rng))):
        for context, rewritten in uses:
            prefix = " ".join(rng.choice(plain_sentences).split()[-rng.choice(_WINDOW_WORDS) :])
            prefix = "" if pipeline.matcher.find_matches(prefix) else f"{prefix} "
            text = prefix + context.join()
            yield DistillationExample(text, prefix + rewritten, text, sense)


def _splice_literal_use(
    entry: LexiconEntry, context: SpanContext, rng: Random
) -> DistillationExample:
    """Replace an idiom's word by the idiom. That breaks the grammar, but keeps a literal topic."""
    window, phrase = context.crop(rng.choice(_WINDOW_WORDS[-4:-1])), fill_wording(entry, rng)
    text = window.fill(phrase)
    return DistillationExample(text, text, window.fill(entry.senses[0]), phrase)


def _read_modern_sentences() -> list[str]:
    with TRAINING_SENTENCES.open(encoding="utf-8", newline="") as file:
        return [row["sentence"] for row in csv.DictReader(file)]
