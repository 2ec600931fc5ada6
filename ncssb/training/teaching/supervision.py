"""Collecting each idiom's paraphrases from the lexicon and the examples."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from ncssb.text.alignment import find_replacement_span
from ncssb.text.inflection import singularize
from ncssb.text.matching import find_idiom
from ncssb.text.normalization import normalize_idiom, normalize_phrase
from ncssb.text.spans import SpanContext
from ncssb.text.tokens import split_tokens
from ncssb.training.teaching.forms import find_plural_form
from ncssb.training.teaching.inputs import Example, Meanings


class IdiomUsage(NamedTuple):
    """An idiom in context, and its paraphrases there, which are singular and in lower case."""

    context: SpanContext
    is_plural: bool
    correct: str
    incorrect: tuple[str, ...]


@dataclass
class IdiomSupervision:
    """The lexicon's meanings for one idiom, in lower case, and its usages in the examples."""

    idiom: str
    literal: str | None = None
    senses: list[str] = field(default_factory=list)
    usages: list[IdiomUsage] = field(default_factory=list)


def collect_supervision(
    meanings: Sequence[Meanings], examples: Sequence[Example], max_usages: int, rng: Random
) -> list[IdiomSupervision]:
    """Group `meanings` and `examples` by normalized idiom.

    Args:
        meanings: Lexicon rows.
        examples: Triples. Those that differ only in `incorrect` form one usage.
        max_usages: The maximum number of usages per idiom.
        rng: Samples the usages.

    Returns:
        One item per idiom that has a meaning or a usage, sorted by normalized idiom.
    """
    supervision_by_key: dict[str, IdiomSupervision] = {}

    def get_supervision(idiom: str) -> IdiomSupervision:
        default = IdiomSupervision(normalize_phrase(idiom.lower()))
        return supervision_by_key.setdefault(normalize_idiom(idiom), default)

    for idiom, literal, senses in meanings:
        supervision = get_supervision(idiom)
        supervision.literal = _normalize_paraphrase(literal or "") or supervision.literal
        supervision.senses += filter(None, map(_normalize_paraphrase, senses))
    example_groups = defaultdict(list)
    for example in examples:
        example_groups[example.idiom, example.idiomatic, example.correct].append(example)
    for group in rng.sample(list(example_groups.values()), len(example_groups)):
        usages = get_supervision(group[0].idiom).usages
        if len(usages) < max_usages and (usage := extract_usage(group)):
            usages.append(usage)
    return [
        supervision
        for _, supervision in sorted(supervision_by_key.items())
        if supervision.literal or supervision.senses or supervision.usages
    ]


def extract_usage(examples: Sequence[Example]) -> IdiomUsage | None:
    """Align the sentences of `examples`, which differ only in `incorrect`.

    Returns:
        The usage, or None if E lacks the idiom or no span of E_c replaces it.
    """
    idiom, sentence, correct_sentence, _ = examples[0]
    if not (matches := find_idiom(idiom, sentence)):
        return None
    first, *others = matches
    end = others[0].start if others else None  # the context ends at a second occurrence
    context = SpanContext.from_span(sentence[:end], (first.start, first.end))
    is_plural = split_tokens(context.text) == split_tokens(find_plural_form(idiom) or "")

    def extract_paraphrase(variant: str | None) -> str | None:
        if not variant or not (span := find_replacement_span(sentence, variant, idiom)):
            return None
        phrase = _normalize_paraphrase(variant[slice(*span)])
        return singularize(phrase) if phrase and is_plural else phrase

    if not (correct := extract_paraphrase(correct_sentence)):
        return None
    incorrect = set(filter(None, (extract_paraphrase(example.incorrect) for example in examples)))
    return IdiomUsage(context, is_plural, correct, tuple(sorted(incorrect)))


def _normalize_paraphrase(phrase: str) -> str:
    """Return `phrase` in lower case with single spaces, or "" if it has no letter or digit."""
    return normalize_phrase(phrase.lower()) if any(map(str.isalnum, phrase)) else ""
