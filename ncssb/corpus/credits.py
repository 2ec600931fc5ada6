"""Removing volunteers' credits and transcriber's notes from a Project Gutenberg book.

They are searched for only in the outermost paragraphs, so a body that resembles one is kept.
"""

import re

from ahocorasick_rs import BytesAhoCorasick

_CREDIT_WINDOW_BYTES = 8_000
_MAX_CREDIT_BYTES = 1_500

PARAGRAPH_BREAK = re.compile(rb"(\n(?:[ \t\r]*\n)+)")
_CLOSING_NOTES = re.compile(rb"\n[ \t*\[]*(?:original )?transcriber\S{0,4} notes?[:.*\] \r]*\n")
_CREDIT = re.compile(
    rb"project\s+gutenberg(?:-tm|\S{0,4}\s+(?:e-?text|e-?book|edition|volunteer|also|online|editor"
    rb"|exec|shakespeare|literary|files?\b))|(?:for|by|to)\s+project\s+gutenberg|\be-?texts?\b"
    rb"|distributed\s+proofread|@\w+\.\w|https?://|www\.|\(bbs\)|internet wiretap"
    rb"|electronic edition|html version"
)
# Every match of `_CREDIT` contains one of these, which are far faster to search for.
_CREDIT_KEYWORDS = BytesAhoCorasick(
    b"gutenberg etext e-text proofread @ :// www. (bbs) wiretap electronic html".split()
)
_NOTE = re.compile(rb"[\s\[{(*_]*(?:original )?(?:transcriber|scanner|redactor)\S{0,4} notes?")
_BARE_END = re.compile(rb"\s*\*+ ?end ?\*+\s*")
_PRODUCER = re.compile(
    rb"[\s\[*]*(?i:credits?:|transcribed from\b|"
    rb"(?:this (?:file|e-?book|text|edition) (?:was |is )?)?"
    rb"(?:(?:produced|prepared|scanned|typed|transcribed|digiti[sz]ed|proofed|proofread|created"
    rb"|contributed|and|originally|html)[,\s]+)+(?:from (?:page )?(?:images|scans)|by:?\s+"
    rb"(?:an?\s+anonymous|the online|(?-i:[A-Z\xc3]))))"
)
_PRODUCTION_TERM = re.compile(
    rb"(?i)\b(?:edition|scans|page\s+images|images\s+(?:generously|of|provided|made|courtesy)|ocr"
    rb"|html|ascii|software|typo\w*|italic\w*|proofread\w+|proofing|anonymous|internet|e-?mail"
    rb"|e-?book|this\s+(?:file|text)|public\s+domain|(?:original|british)\s+spelling)\b"
)
_LOWERCASE_WORD = re.compile(rb"(?<!\S)[a-z]+")
# The lower-case words of a credit that only lists people and places.
_CONNECTIVES = frozenset(
    b"""a an and at by for from in of the with others team family volunteer volunteers help thanks
    to assistance proofed scanned typed prepared corrected edited de del der di la le van
    von""".split()
)
_SENTENCE_END = re.compile(rb"[.!?:;](?:[\"'_)]|\xe2\x80[\x99\x9d])*(?!\S)")


def remove_credits(body: bytes) -> bytes:
    """Return the UTF-8 `body` without the credits and transcriber's notes at its two ends."""
    end = _find_closing_credits(body)
    opening = PARAGRAPH_BREAK.split(
        body[: min(end, _CREDIT_WINDOW_BYTES)] + b"\n\n" * (end <= _CREDIT_WINDOW_BYTES),
        maxsplit=20,
    )
    middle = sum(map(len, opening[:-1]))
    return b"".join([*_filter_credit_paragraphs(opening[:-1]), memoryview(body)[middle:end]])


def has_credit_term(lowercase_text: bytes) -> bool:
    """Return whether `lowercase_text` has a term that is typical of credits, such as "etext"."""
    return bool(
        _CREDIT_KEYWORDS.find_matches_as_indexes(lowercase_text) and _CREDIT.search(lowercase_text)
    )


def _find_closing_credits(body: bytes) -> int:
    start = max(len(body) // 2, len(body) - _CREDIT_WINDOW_BYTES)
    notes = _CLOSING_NOTES.search(body[start:].lower())
    end = start + notes.start() if notes else len(body)
    start = max(0, end - _MAX_CREDIT_BYTES)
    closing = PARAGRAPH_BREAK.split(body[start:end].rstrip())
    while len(closing) > 2 and (
        _is_credit(closing[-1]) or _BARE_END.fullmatch(closing[-1].lower())
    ):
        del closing[-2:]
    return start + sum(map(len, closing))


def _filter_credit_paragraphs(segments: list[bytes]) -> list[bytes]:
    """Remove credits that precede the second long paragraph.

    `segments` and the result alternate between paragraphs and paragraph breaks.
    """
    kept: list[bytes] = []
    under_heading, long_paragraph_count = False, 0
    for paragraph, separator in zip(segments[::2], segments[1::2], strict=True):
        if under_heading and paragraph.startswith((b" ", b"\t")) and not paragraph.isupper():
            continue
        is_credit = long_paragraph_count < 2 and _is_credit(paragraph)
        under_heading = is_credit and len(paragraph) < 40 and bool(_NOTE.match(paragraph.lower()))
        if not is_credit:
            kept += [paragraph, separator]
            long_paragraph_count += len(paragraph) > 600
    return kept


def _is_credit(paragraph: bytes) -> bool:
    if len(paragraph) > _MAX_CREDIT_BYTES:
        return False
    lowered = paragraph.lower()
    return bool(_names_producer(paragraph) or _NOTE.match(lowered) or has_credit_term(lowered))


def _names_producer(paragraph: bytes) -> bool:
    """Distinguish "Typed by Ann Lee." from "Typed by Ann Lee, the letter had no faults."."""
    if not (match := _PRODUCER.match(paragraph)):
        return False
    clause_words = set(_LOWERCASE_WORD.findall(paragraph, match.end())) - _CONNECTIVES
    has_clause = clause_words and _SENTENCE_END.search(paragraph, match.end())
    return not has_clause or b":" in match[0] or bool(_PRODUCTION_TERM.search(paragraph))
