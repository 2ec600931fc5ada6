"""Converting a raw text to a book, or finding the reason to drop it."""

import re
import unicodedata
from typing import NamedTuple

from ncssb.corpus import gutenberg
from ncssb.corpus.apparatus import remove_apparatus
from ncssb.corpus.credits import remove_credits
from ncssb.corpus.deduplication import sketch_text
from ncssb.corpus.layout import mark_line_boundaries, strip_markdown
from ncssb.corpus.records import RawText
from ncssb.storage.decoding import decode_text, is_binary
from ncssb.storage.enums import DropReason

_COMMON_WORDS = frozenset(b"the and of to that was with is it he she you for this".split())
_LONE_CARRIAGE_RETURN = re.compile(rb"\r[^\n]")


class Book(NamedTuple):
    """A cleaned book.

    Attributes:
        book: The Project Gutenberg ebook number, or the file name if there is none.
        file: The name of the file or archive member that the book was read from.
        body: NFC-normalized UTF-8 text that starts and ends with a newline, in which blank lines
            separate paragraphs. It is empty for a dropped book.
        sketch: The MinHash sketch of `body`.
        dropped: A `DropReason` with an optional detail, or None if the book is usable.
    """

    book: str
    file: str
    body: bytes = b""
    sketch: tuple[int, ...] = ()
    dropped: str | None = None


def clean_book(raw: RawText) -> Book:
    """Decode `raw`, and remove Project Gutenberg's boilerplate or normalize another text's layout.

    Returns:
        The book, with `dropped` set if it is unreadable or empty, or if it is a Project Gutenberg
        book that is copyrighted or not English.
    """
    if raw.drop_reason:
        return Book(raw.name, raw.name, dropped=raw.drop_reason)
    if (text := _convert_to_utf8(raw.content)) is None:
        unreadable = DropReason.UNREADABLE.format_detail("not UTF-8, UTF-16 or Windows text")
        return Book(raw.name, raw.name, dropped=unreadable)
    if parts := gutenberg.split_boilerplate(text):
        header, body = parts
        name = gutenberg.parse_ebook_number(raw.name, header) or raw.name
        body = b"\n%b\n" % remove_apparatus(remove_credits(body))
        reason = _find_drop_reason(header, body)
    else:
        name, body = raw.name, b"\n%b\n" % _normalize_layout(raw.name, text.decode()).encode()
        reason = DropReason.EMPTY if body.isspace() else None
    if reason:
        return Book(name, raw.name, dropped=reason)
    sketch = sketch_text(body, match_short_editions=parts is not None)
    return Book(name, raw.name, body, sketch)


def _convert_to_utf8(content: bytes) -> bytes | None:
    """Return `content` as NFC-normalized UTF-8 whose lines end in LF or CRLF, or None if binary."""
    if not content.isascii():
        if (text := decode_text(content)) is None:
            return None
        content = unicodedata.normalize("NFC", text).encode()
    if _LONE_CARRIAGE_RETURN.search(content, 0, 4096):
        content = re.sub(rb"\r(?:\r?\n)?", b"\n", content)
    return None if is_binary(content) else content.rstrip(b"\x1a")


def _normalize_layout(name: str, text: str) -> str:
    for separator in ("\r\n", "\r", "\f", "\x85", "\u2028", "\u2029"):
        if separator[0] in text:  # a search for one character is far faster than `replace`
            text = text.replace(separator, "\n")
    if name.lower().endswith((".md", ".markdown")):
        text = strip_markdown(text.replace("\u00a0", " "))
    return mark_line_boundaries(text)


def _find_drop_reason(header: bytes, body: bytes) -> str | None:
    if gutenberg.is_copyrighted(header):
        return DropReason.COPYRIGHTED
    if body.isspace():
        return DropReason.EMPTY
    if language := gutenberg.parse_language(header):
        is_english = "english" in language or language == "en"
        return None if is_english else DropReason.NOT_ENGLISH.format_detail(language)
    middle = len(body) // 2
    words = (body[:4_000] + body[middle : middle + 4_000]).lower().split()
    # These words make up about 25% of English prose, and are rare in other languages.
    if len(words) > 200 and sum(map(_COMMON_WORDS.__contains__, words)) < 0.03 * len(words):
        return DropReason.NOT_ENGLISH.format_detail("judged by its words")
    return None
