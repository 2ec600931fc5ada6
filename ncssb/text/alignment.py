"""Aligning sentences that differ in one phrase, to locate the idiom's replacement."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, compress, count
from operator import ne

from ncssb.text.matching import find_idiom
from ncssb.text.spans import Span

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_TOKEN = re.compile(r"([^\W_]+|\S)")


def find_idiom_span(idiom: str, text: str) -> Span | None:
    """Return the span of the first occurrence of `idiom` in `text`, in any form."""
    return next(((match.start, match.end) for match in find_idiom(idiom, text)), None)


def match_tokens(idiomatic: str, other: str, idiom: str) -> dict[Span, Span]:
    """Align the words and punctuation marks of two sentences.

    Args:
        idiomatic: A sentence that contains `idiom`.
        other: A paraphrase of `idiomatic`.
        idiom: The idiom, whose own tokens are never aligned.

    Returns:
        A mapping from each aligned token's span in `idiomatic` to its span in `other`.
    """
    a, source_spans, occurrences = _tokenize_and_mask_idiom(idiomatic, idiom)
    b, target_spans = _tokenize(other)
    prefix_length = _count_common_prefix(a, b)
    suffix_length = _count_common_prefix(a[prefix_length:][::-1], b[prefix_length:][::-1])
    blocks = [
        (0, 0, prefix_length),
        (len(a) - suffix_length, len(b) - suffix_length, suffix_length),
    ]
    if len(occurrences) != 1 or len(a) - prefix_length - suffix_length > 6:
        middle = SequenceMatcher(
            None,
            a[prefix_length : len(a) - suffix_length],
            b[prefix_length : len(b) - suffix_length],
            False,
        )
        blocks += [
            (prefix_length + i, prefix_length + j, size)
            for i, j, size in middle.get_matching_blocks()
        ]
    matched: dict[Span, Span] = {}
    for i, j, size in blocks:
        matched.update(zip(source_spans[i : i + size], target_spans[j : j + size], strict=True))
    return matched


def _tokenize(text: str) -> tuple[list[str], list[Span]]:
    pieces = _TOKEN.split(text)  # alternating separators and tokens
    ends = list(accumulate(map(len, pieces)))
    return pieces[1::2], list(zip(ends[0::2], ends[1::2], strict=False))


@lru_cache(maxsize=1)  # a triple's two paraphrases are matched with the same sentence
def _tokenize_and_mask_idiom(
    text: str, idiom: str
) -> tuple[list[str | None], list[Span], list[Span]]:
    """Return the tokens, their spans, and the spans of the occurrences of `idiom`.

    The idiom's tokens become None, so that "pig" in "guinea pig" is never aligned with the "pig"
    of "small pig".
    """
    unmasked, spans = _tokenize(text)
    tokens: list[str | None] = [*unmasked]
    occurrences = [(match.start, match.end) for match in find_idiom(idiom, text)]
    for occurrence in occurrences:
        first, last = (bisect_left(spans, (offset, 0)) for offset in occurrence)
        tokens[first:last] = [None] * (last - first)
    return tokens, spans, occurrences


def _count_common_prefix(a: Sequence[str | None], b: Sequence[str | None]) -> int:
    return next(compress(count(), map(ne, a, b, strict=False)), min(len(a), len(b)))


def find_replacement_span(idiomatic: str, other: str, idiom: str) -> Span | None:
    """Locate the phrase in `other` that replaces the first changed occurrence of `idiom`.

    Args:
        idiomatic: A sentence that contains `idiom`.
        other: A paraphrase of `idiomatic`.
        idiom: The idiom.

    Returns:
        The phrase's span in `other`, without a leading "a" or "an". None if no occurrence changed.
    """
    matched = match_tokens(idiomatic, other, idiom)
    *_, occurrences = _tokenize_and_mask_idiom(idiomatic, idiom)
    for idiom_start, idiom_end in occurrences:
        start = max(
            (
                target_span[1]
                for source_span, target_span in matched.items()
                if source_span[1] <= idiom_start
            ),
            default=0,
        )
        end = min(
            (
                target_span[0]
                for source_span, target_span in matched.items()
                if source_span[0] >= idiom_end
            ),
            default=len(other),
        )
        replacement = re.compile(r"\s*(?:[Aa]n? )?(.*?)\s*", re.DOTALL).fullmatch(other, start, end)
        if replacement and replacement[1] and replacement[1] != idiomatic[idiom_start:idiom_end]:
            return replacement.span(1)
    return None


def find_shared_words(idiom: str, idiomatic: str, *others: str) -> list[tuple[Span, ...]]:
    """Find the alphabetic words of `idiomatic`, outside `idiom`, that all of `others` contain.

    Returns:
        For each word, its span in `idiomatic` followed by its span in each of `others`.
    """
    matches = [match_tokens(idiomatic, other, idiom) for other in others]
    words = [word.span() for word in _WORD.finditer(idiomatic) if word[0].isalpha()]
    for matched in matches:
        words = list(filter(matched.__contains__, words))
    return list(zip(words, *(map(matched.__getitem__, words) for matched in matches), strict=True))
