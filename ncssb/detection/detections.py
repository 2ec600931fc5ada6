"""A match before and after classification, and the rewriting of classified matches."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ncssb.detection.lexicon import LexiconEntry
from ncssb.detection.names import is_capitalized_as_name
from ncssb.detection.rewriting import build_replacement
from ncssb.detection.usage.inputs import Usage
from ncssb.text.matching import PhraseMatch
from ncssb.text.spans import SpanContext
from ncssb.text.substitution import replace_spans

FIGURATIVE_THRESHOLD = 0.5
_MAX_CONTEXT_CHARACTERS = 1_000
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


class Occurrence(NamedTuple):
    """A match of `entry` in `text`, before classification."""

    text: str
    match: PhraseMatch
    entry: LexiconEntry

    def get_context(self) -> SpanContext:
        """Return the match with a bounded amount of its paragraph on each side."""
        start, end = self.match.start, self.match.end
        before = self.text[max(0, start - _MAX_CONTEXT_CHARACTERS) : start]
        after = self.text[end : end + _MAX_CONTEXT_CHARACTERS]
        before, after = _PARAGRAPH_BREAK.split(before)[-1], _PARAGRAPH_BREAK.split(after)[0]
        return SpanContext(before, self.text[start:end], after)

    def build_usage(self) -> Usage:
        """Return the classifier's input."""
        is_name = is_capitalized_as_name(self.text, self.match, self.entry.idiom)
        return Usage(
            self.get_context(),
            sense=next(iter(self.entry.senses), None),
            literal_frequency=None if is_name else self.entry.literal_frequency,
            is_varied=self.match.is_varied,
        )


class Detection(NamedTuple):
    """A classified match. `sense_probabilities` are conditional on a figurative use."""

    match: PhraseMatch
    entry: LexiconEntry
    probability: float
    senses: tuple[str, ...]
    sense_probabilities: tuple[float, ...]

    @property
    def is_figurative(self) -> bool:
        """Whether a figurative use is likelier than not."""
        return self.probability >= FIGURATIVE_THRESHOLD

    @property
    def sense(self) -> str | None:
        """The sense that fits best, or None if the entry has none."""
        shares = self.sense_probabilities
        return self.senses[shares.index(max(shares))] if self.senses else None


def rewrite_text(text: str, detections: Sequence[Detection]) -> str:
    """Return `text` with each figurative detection replaced by its inflected sense."""
    phrases = [(d, d.sense) for d in detections if d.is_figurative]
    return replace_detections(text, [(d, sense) for d, sense in phrases if sense])


def replace_detections(text: str, phrases: Sequence[tuple[Detection, str]]) -> str:
    """Return `text` with each detection, in order, replaced by its phrase, inflected to fit."""
    replacements = (build_replacement(text, d.match, d.entry, phrase) for d, phrase in phrases)
    return replace_spans(text, replacements)
