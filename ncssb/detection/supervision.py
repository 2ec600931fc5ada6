"""Assigning a user's examples to lexicon entries, with a label and a sense for each."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random

from ncssb.detection.examples import UsageExample
from ncssb.detection.lexicon import LexiconEntry, build_entry_key, complete_entry
from ncssb.text.inflection import singularize
from ncssb.text.normalization import normalize_idiom

MAX_EXAMPLES_PER_MEANING = 48
_MAX_SENSES = 6

type ProbabilityEstimator = Callable[[Sequence[UsageExample]], float]
"""Returns the classifier's mean probability that the examples are figurative."""


def assign_examples(
    entries: Sequence[LexiconEntry],
    examples: Sequence[UsageExample],
    estimate_probability: ProbabilityEstimator,
) -> tuple[list[LexiconEntry], list[UsageExample]]:
    """Merge `examples` into a lexicon.

    An idiom that `entries` lacks is added. A paraphrase that is neither a sense nor the literal
    meaning becomes a further sense, unless the classifier reads its sentences as literal.

    Returns:
        The entries, and a sample of the examples. Each of those has its entry's spelling, a label,
        and as its paraphrase one of the entry's senses or None.
    """
    entries = list(entries)
    indices = {build_entry_key(e.idiom): i for i, e in enumerate(entries)} if examples else {}
    groups: defaultdict[tuple[int, bool | None, str | None], list[UsageExample]] = defaultdict(list)
    for example in examples:
        key = build_entry_key(example.idiom)
        if key not in indices:
            indices[key] = len(entries)
            entries.append(complete_entry(LexiconEntry(example.idiom)))
        groups[indices[key], example.is_figurative, example.paraphrase].append(example)

    paraphrase_counts: defaultdict[int, int] = defaultdict(int)
    for index, _, _ in groups:
        paraphrase_counts[index] += 1
    assigned = []
    for (index, label, paraphrase), group in sorted(groups.items(), key=lambda g: -len(g[1])):
        entry, sense = entries[index], None
        sample = Random(0).sample(group, min(len(group), MAX_EXAMPLES_PER_MEANING))
        if paraphrase and label is not False:
            sense = next((s for s in entry.senses if _is_same_phrase(s, paraphrase)), None)
            if sense is None and label is None:
                if entry.literal and (
                    entry.is_compositional or _is_same_phrase(entry.literal, paraphrase)
                ):
                    label = False
                elif entry.senses or paraphrase_counts[index] > 1:
                    label = estimate_probability(sample) >= 0.5
            if sense is None and label is not False and len(entry.senses) < _MAX_SENSES:
                sense = paraphrase
                entries[index] = entry._replace(senses=(*entry.senses, sense))
        is_figurative = label is not False
        assigned += [UsageExample(entry.idiom, e.sentence, is_figurative, sense) for e in sample]
    return entries, assigned


def _is_same_phrase(first: str, second: str) -> bool:
    first, second = (
        singularize(normalize_idiom(phrase).removeprefix("a ").removeprefix("an "))
        for phrase in (first, second)
    )
    return first == second
