"""The spans in which a triple's sentences differ, with a window of context."""

from ncssb.text.alignment import find_idiom_span, find_replacement_span
from ncssb.text.spans import Span, SpanContext

# Four words on each side rank nearly as well as the whole sentence does, in half the time.
WINDOW_WORDS = 4


def find_span_contexts(idiom: str, idiomatic: str, correct: str) -> tuple[SpanContext, SpanContext]:
    """Locate the first occurrence of `idiom` in `idiomatic`, and its replacement in `correct`.

    The sense is found by alignment, because reviewed candidates do not name it.

    Returns:
        The two spans, each with `WINDOW_WORDS` words of context on either side. A span that is not
        found is the whole sentence.
    """
    return (
        _extract_window(idiomatic, find_idiom_span(idiom, idiomatic)),
        _extract_window(correct, find_replacement_span(idiomatic, correct, idiom)),
    )


def _extract_window(sentence: str, span: Span | None) -> SpanContext:
    return SpanContext.from_span(sentence, span or (0, len(sentence))).crop(WINDOW_WORDS)
