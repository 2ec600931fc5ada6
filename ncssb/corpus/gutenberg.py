"""Recognizing a Project Gutenberg file, and separating its body from its header and footer.

Markers are searched for only near the two ends, so a body that mentions one is not truncated. The
patterns match lower-cased UTF-8.
"""

import re

from ncssb.corpus.credits import PARAGRAPH_BREAK, has_credit_term

_SEARCH_WINDOW_BYTES = 50_000  # the longest header or license is half this

_MARKER = rb"\*\s{0,3}%b of (?:the |this )?(?:copyrighted )?project\s+gutenberg"
# The title may wrap, and the closing stars may be missing.
_REST_OF_MARKER = rb"(?:(?:[^*\n]*\n(?!\s*\n)){0,3}?[^*\n]*\*)?[^\n]*"
_START = re.compile(_MARKER % b"start" + _REST_OF_MARKER)
_END = re.compile(_MARKER % b"end")
_SMALL_PRINT_START = re.compile(rb"\*(?:start\*+ ?the small print|the legal small print)")
_SMALL_PRINT_END = re.compile(rb"\*(?:end[* ]+the small print|\s?small print! ?ver)[^\n]*")
_LICENSE = re.compile(rb"\*\s?start: full license")
_CLOSING_LINE = re.compile(
    rb"\n[ \t*]*(?:the )?end of (?:the |this )?(?:project gutenberg|e-?text\b)"
)
_FOOTER_TEXT = re.compile(rb"this file should be named|small print|project gutenberg-tm")
_PRODUCT = rb"project gutenberg(?:\S{0,4} e-?(?:text|book)(?: of|,)|'s )"
_TITLE_LINE = re.compile(rb"[\s*]*(?:the |a )?project gutenberg\S{0,4} e-?(?:text|book)(?: of|,)")
_NAMED_CLOSING_LINE = re.compile(rb"\n[ \t*]*end of (?:the |this )?" + _PRODUCT)
# Without a start marker, the header is the title line and any fields that closely follow it.
_HEADER_FIELD = re.compile(
    rb"\n(?:title|author|release date|edition|language|character set encoding): [^\n]*"
)
_LANGUAGE = re.compile(rb"\nlanguage: *([^\r\n]+)")
_EBOOK_NUMBER = re.compile(rb"\[e-?(?:book|text) ?#(\d+)\]")
_COPYRIGHTED = re.compile(
    rb"copyright(?:ed\*? project gutenberg| protected e|ed e-?text| implications you should read)"
)


def split_boilerplate(text: bytes) -> tuple[bytes, bytes] | None:
    """Split a book's UTF-8 `text` at its start and end markers.

    Returns:
        The lower-cased header, which is empty if there is none, and the text up to the footer.
        None if `text` has neither the header nor the footer of a Project Gutenberg file.
    """
    head, tail = text[:_SEARCH_WINDOW_BYTES].lower(), text[-_SEARCH_WINDOW_BYTES:].lower()
    if b"gutenberg" not in head and b"gutenberg" not in tail:
        return None
    start = _find_header_end(head)
    footer_patterns = (_END, _SMALL_PRINT_START, _LICENSE, _NAMED_CLOSING_LINE)
    if not start and not any(pattern.search(tail) for pattern in footer_patterns):
        return None
    offset = max(start, len(text) - len(tail))
    footer_start = offset + _find_footer(tail[offset - len(text) + len(tail) :])
    return head[:start], text[start:footer_start]


def _find_header_end(head: bytes) -> int:
    if marker := _START.search(head):
        return marker.end()
    if (marker := _SMALL_PRINT_END.search(head)) and not _is_footer(head, marker):
        return marker.end()
    if not _TITLE_LINE.match(head):
        return 0
    if fields := list(_HEADER_FIELD.finditer(head, 0, 2_000)):
        return fields[-1].end()
    return len(head.partition(b"\n")[0])


def _is_footer(head: bytes, small_print_end: re.Match[bytes]) -> bool:
    """Return whether the small print ends a short book, rather than starts a book."""
    rest = head[small_print_end.end() :]
    if len(rest) > small_print_end.start():
        return False
    if _CLOSING_LINE.search(head, 0, small_print_end.start()):
        return True
    return not any(map(_is_prose, PARAGRAPH_BREAK.split(rest)))


def _is_prose(text: bytes) -> bool:
    is_boilerplate = has_credit_term(text) or _FOOTER_TEXT.search(text)
    return bool(re.search(rb"[a-z]", text)) and not is_boilerplate


def _find_footer(tail: bytes) -> int:
    markers = list(_END.finditer(tail))
    marker = markers[-1] if markers else _SMALL_PRINT_START.search(tail) or _LICENSE.search(tail)
    end = len(tail[: marker.start()].rstrip(b"*")) if marker else len(tail)
    # After a marker, the closing line is just before it. Without one, the license may follow.
    search_start = max(0, end - (2_000 if markers else 12_000))
    for line in _CLOSING_LINE.finditer(tail, search_start, end):
        rest = PARAGRAPH_BREAK.split(tail[line.end() : end], maxsplit=1)[2:]
        after = rest[0].strip(b" \t\r\n*\x1a") if rest else b""
        # A collection has a closing line after each work, so the next paragraph decides.
        next_paragraph = PARAGRAPH_BREAK.split(after, maxsplit=1)[0]
        has_sentence = re.search(rb"\w[.!?]", after)
        if not has_sentence or not _is_prose(next_paragraph if markers else after):
            return line.start()
    return end


def parse_language(header: bytes) -> str | None:
    """Return the `Language:` field of a lower-cased `header`, or None if it has none."""
    match = _LANGUAGE.search(header)
    return match[1].decode(errors="replace").strip() if match else None


def is_copyrighted(header: bytes) -> bool:
    """Return whether a lower-cased `header` contains a copyright notice."""
    return bool(_COPYRIGHTED.search(header))


def parse_ebook_number(name: str, header: bytes) -> str | None:
    """Return the ebook number of a Project Gutenberg file whose `name` is a number, or else None.

    A name such as `1.txt` may be a user's numbering, so the lower-cased `header` overrides it.
    """
    if not (match := re.search(r"(?:^|/)(pg)?(\d+)(?:-[08])?\.txt$", name, re.IGNORECASE)):
        return None
    declared = None if match[1] else _EBOOK_NUMBER.search(header)
    return declared[1].decode() if declared else match[2]
