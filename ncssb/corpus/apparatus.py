"""Removing what Project Gutenberg adds inside a book's body: tags, notices and italic marks."""

import re

from ahocorasick_rs import BytesAhoCorasick, MatchKind

_MAX_NOTICE_BYTES = 1_500
# A longer tag is taken to lack its closing bracket, so the prose that follows it is kept.
_MAX_TAG_BYTES = 6_000

_TAG = re.compile(
    rb"\[(?i:_?(?:(?:illustrations?|footnotes?|sidenotes?|frontispiece|decoration|blank page"
    rb"|transcriber\S{0,4} notes?)\b|(?:picture|image|plate|map|figure|photograph)(?=[:\]]))"
    rb"(?:[^\[\]]++|\[[^\[\]]*+\])*+|(?:pg|page|p)\.? ?(?:\d+|[ivxlc]+\b)(?<!\[pi))\]"
)
_REST_OF_LINE = re.compile(rb"[ \t\r]*\n")
# A run of underscores is a blank, as in "Mr. ____".
_ITALIC_MARK = re.compile(rb"_(?<!__)(?!_)")
# With leftmost matching the search is vectorized, and over 20 times as fast as with the default.
_NOTICE_KEYWORDS = BytesAhoCorasick(
    [b"utenberg", b"UTENBERG", b"etext", b"Etext", b"eText", b"e-text", b"E-text", b"ELECTRONIC"],
    matchkind=MatchKind.LeftmostFirst,
)
_BLANK = BytesAhoCorasick([b"__"])
_NOTICE = re.compile(
    rb"project\s+gutenberg(?:-tm|\xe2\x84\xa2|\S{0,4}\s+(?:e-?text|e-?book|edition|licen[cs]e"
    rb"|literary|volunteer|ed\.))|(?:for|by|through)\s+project\s+gutenberg"
    rb"|\bend\s+of\s+project\s+gutenberg|\bthis\s+e-?text\b|<<this\s+electronic"
    rb"|(?:copyright|licen[cs]e|trademark)(?s:.{0,200})project\s+gutenberg"
)
_PARAGRAPH_BREAK = re.compile(rb"\n[ \t\r]*\n|\A|\Z")


def remove_apparatus(body: bytes) -> bytes:
    """Return the UTF-8 `body` without bracketed tags, license notices and italic underscores."""
    body = _delete_spans(body, _find_tags(body))
    body = _delete_spans(body, _find_notices(body))
    has_blank = _BLANK.find_matches_as_indexes(body)
    return _ITALIC_MARK.sub(b"", body) if has_blank else body.replace(b"_", b"")


def _find_tags(body: bytes) -> list[tuple[int, int]]:
    spans, end = [], 0
    while (start := body.find(b"[", end)) >= 0:
        end = start + 1
        if match := _TAG.match(body, start, start + _MAX_TAG_BYTES):
            end = match.end()
            # An emptied line would end the paragraph that the tag interrupts.
            starts_line = not body[body.rfind(b"\n", 0, start) + 1 : start].strip()
            rest = _REST_OF_LINE.match(body, end) if starts_line else None
            spans.append((start, rest.end() if rest else end))
    return spans


def _find_notices(body: bytes) -> list[tuple[int, int]]:
    spans, end = [], 0
    for _, position, _ in _NOTICE_KEYWORDS.find_matches_as_indexes(body):
        if position < end:
            continue
        window_start = max(0, position - _MAX_NOTICE_BYTES)
        breaks = _PARAGRAPH_BREAK.finditer(body, window_start, position + _MAX_NOTICE_BYTES)
        start = window_start
        for paragraph_break in breaks:
            if (end := paragraph_break.start()) > position:
                break
            start = paragraph_break.end()
        if end - start < _MAX_NOTICE_BYTES and _NOTICE.search(body[start:end].lower()):
            spans.append((start, end))
    return spans


def _delete_spans(body: bytes, spans: list[tuple[int, int]]) -> bytes:
    if not spans:
        return body
    starts, ends = zip(*spans, strict=True)
    kept_spans = zip([0, *ends], [*starts, len(body)], strict=True)
    return b"".join(body[start:end] for start, end in kept_spans)
