"""A span of text with the text on each side of it."""

from typing import NamedTuple, Self

type Span = tuple[int, int]
"""Start and end character offsets."""


class SpanContext(NamedTuple):
    """A phrase or sentence in context. Concatenating the three fields gives the whole text."""

    before: str
    text: str
    after: str

    @classmethod
    def from_span(cls, text: str, span: Span) -> Self:
        """Split `text` at the two offsets of `span`."""
        start, end = span
        return cls(text[:start], text[start:end], text[end:])

    def join(self) -> str:
        """Return the whole text."""
        return self.before + self.text + self.after

    def fill(self, text: str) -> str:
        """Return the whole text, with `text` substituted for the span."""
        return self.before + text + self.after

    def crop(self, word_count: int) -> Self:
        """Return a copy with at most `word_count` space-separated words on each side."""
        before = " ".join(self.before.split(" ")[-word_count - 1 :])
        after = " ".join(self.after.split(" ")[: word_count + 1])
        return self._replace(before=before, after=after)
