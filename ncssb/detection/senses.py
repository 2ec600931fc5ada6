"""Resolving senses that are idioms themselves, and scoring senses against a context."""

from collections.abc import Sequence

import numpy as np

from ncssb.detection.adaptation import Vectors
from ncssb.detection.lexicon import LexiconEntry, find_builtin_entry
from ncssb.detection.rewriting import inflect_sense
from ncssb.text.entries import PatternError
from ncssb.text.matching import IdiomMatcher
from ncssb.text.substitution import replace_spans

# A sense's score is this many times its cosine with the context, less its rank in the entry.
_SIMILARITY_WEIGHT = 12.0
_MAX_LITERAL_FREQUENCY = 1  # in a sense, words that are often literal are taken literally


def resolve_sense(
    sense: str, entries: Sequence[LexiconEntry], matcher: IdiomMatcher, seen: frozenset[str]
) -> str:
    """Replace the idioms in `sense` by their own first senses, recursively.

    Args:
        sense: A sense, such as "bite the dust" for "kick the bucket".
        entries: The lexicon. A sense that is a whole built-in idiom is resolved too.
        matcher: The matcher of `entries`.
        seen: The idioms that led here, which stay as they are, so that a cycle ends.
    """

    def is_resolvable(entry: LexiconEntry) -> bool:
        is_idiomatic = (entry.literal_frequency or 0) <= _MAX_LITERAL_FREQUENCY
        return bool(entry.senses) and is_idiomatic and entry.idiom not in seen

    replacements = []
    matches = matcher.find_matches(sense)
    for match in matches:
        entry = entries[match.entry_index]
        is_whole = (match.start, match.end) == (0, len(sense))
        if is_resolvable(entry._replace(literal_frequency=0) if is_whole else entry):
            inner = resolve_sense(entry.senses[0], entries, matcher, seen | {entry.idiom})
            if is_whole and sense == entry.idiom:
                return inner
            replacements.append(
                ((match.start, match.end), inflect_sense(sense, match, entry, inner))
            )
    if not matches and " " in sense:
        try:
            builtin = find_builtin_entry(sense)
        except PatternError:  # a sense need not be valid as an entry
            builtin = None
        if builtin and is_resolvable(builtin):
            return builtin.senses[0]
    return replace_spans(sense, replacements)


def score_senses(topic_vector: Vectors, sense_vectors: Vectors) -> Vectors:
    """Return an unnormalized log-probability for each sense, given the context's vector."""
    return _SIMILARITY_WEIGHT * (sense_vectors @ topic_vector) - np.arange(len(sense_vectors))
