"""Normalizing the layout of a user's text, so that only a blank line separates paragraphs.

In wrapped prose a line break is a space. In a list, or in a text with one sentence per line, it is
a boundary, and becomes a blank line here.
"""

import re
from functools import cache
from itertools import pairwise

lazy from markdown_it import MarkdownIt

_MAX_SAMPLE_SIZE = 150
_USUAL_MIN_WIDTH = 60
_MAX_WRAP_WIDTH = 200
_MAX_LINES_PER_SENTENCE = 8
_MIN_FILL_RATIO = 0.8

_PARAGRAPH_BREAK = re.compile(r"\n(?:[^\S\n]*\n)+")
_LIST_MARKER = re.compile(r"\n[ \t]*(?:[-*+•‣◦·]|\d{1,3}[.)]|#{1,6})[^\S\n]+")
_SENTENCE_END = re.compile(r"""[.!?…]["'”’»)\]_]*(?!\S)""")
_FINAL_SENTENCE_END = re.compile(_SENTENCE_END.pattern + r"\Z")
_HARD_LINE_BREAK = re.compile(r"(?<![,;\s])[^\S\n]*\n")


def mark_line_boundaries(text: str) -> str:
    """Return `text` with a blank line at each line break that is not due to wrapping.

    List markers are removed. The lines of `text` must end in line feeds.
    """
    text = _split_lists(f"\n{text}").strip()
    if "\n" not in text or _is_wrapped(text):
        return text
    return "\n\n".join(
        paragraph
        if "\n" not in paragraph or _is_wrapped(paragraph)
        else _HARD_LINE_BREAK.sub("\n\n", paragraph)
        for paragraph in _PARAGRAPH_BREAK.split(text)
    )


def _split_lists(text: str) -> str:
    if not (markers := list(_LIST_MARKER.finditer(text))):
        return text
    segments, position = [], 0
    for index, marker in enumerate(markers):
        start = marker.start()
        previous_line = text[text.rfind("\n", 0, start) + 1 : start].strip()
        # Wrapping can put a dash or a number at the start of a line, but rarely two in a paragraph.
        if (
            not previous_line
            or previous_line.endswith(":")
            or any(
                not _PARAGRAPH_BREAK.search(text, first.end(), second.start() + 1)
                for first, second in pairwise(markers[max(index - 1, 0) : index + 2])
            )
        ):
            segments.append(text[position:start])
            position = marker.end()
    return "\n\n".join([*segments, text[position:]])


def _is_wrapped(text: str) -> bool:
    """Return whether `text` is punctuated prose whose lines break in the middle of sentences."""
    lines = [*text.strip().split("\n"), ""]
    step = len(lines) // _MAX_SAMPLE_SIZE | 1  # odd, so that it cannot skip every other line
    stripped = zip(map(str.strip, lines[:-1:step]), map(str.strip, lines[1::step]), strict=True)
    sample = [(line, next_line) for line, next_line in stripped if line]
    breaks = [(line, next_line) for line, next_line in sample if next_line]
    if not breaks:
        return False
    follows_end = [_ends_sentence(line) for line, _ in breaks]
    precedes_capital = [not next_line.lstrip("\"'“‘(_")[:1].islower() for _, next_line in breaks]
    has_continuation = (False, False) in zip(follows_end, precedes_capital, strict=True)
    is_cased = not sample[0][0][0].islower() and _ends_sentence(sample[-1][0])
    # The first line may be a heading.
    if is_cased and follows_end[1:] == precedes_capital[1:] and has_continuation:
        return True
    width = sorted(len(line) for line, _ in sample)[len(sample) * 9 // 10]
    # At a usual wrap width, one or two lines can start with a name by chance.
    if sum(precedes_capital) > 0.8 * len(breaks) and (len(breaks) > 2 or width < _USUAL_MIN_WIDTH):
        return False
    # Wrapping puts few of the sentence ends at line breaks.
    end_count = sum(len(_SENTENCE_END.findall(line)) for line, _ in sample)
    if end_count < max(2 * sum(follows_end), len(sample) / _MAX_LINES_PER_SENTENCE):
        return False
    full_line_count = sum(
        len(line) + 1 + len(next_line.partition(" ")[0]) >= _MIN_FILL_RATIO * width
        for line, next_line in breaks
    )
    return width <= _MAX_WRAP_WIDTH and full_line_count >= 0.7 * len(breaks)


def _ends_sentence(line: str) -> bool:
    return bool(_FINAL_SENTENCE_END.search(line[-8:]))


def strip_markdown(markdown: str) -> str:
    """Return the text of `markdown`, with each block, list item and table cell as a paragraph."""
    paragraphs = []
    for block in _build_markdown_parser().parse(markdown):
        if block.children is not None:
            paragraphs.append(
                "".join(
                    "\n" if token.type.endswith("break") else token.content
                    for token in block.children
                    if token.type not in {"html_inline", "image"}
                )
            )
        elif block.content:
            is_html = block.type == "html_block"
            paragraphs.append(re.sub("<[^<>]*>", " ", block.content) if is_html else block.content)
    return "\n\n".join(paragraphs)


@cache
def _build_markdown_parser() -> MarkdownIt:
    return MarkdownIt().enable(["table", "strikethrough"])
