"""Replacing a phrase in a sentence, preserving its case and correcting "a" and "an"."""

import re
from collections.abc import Iterable
from functools import cache

from ncssb.text.inflection import choose_indefinite_article
from ncssb.text.phrases import NOT_AFTER_WORD, NOT_BEFORE_WORD, build_spelling_pattern
from ncssb.text.spans import Span

_ARTICLE = re.compile(rf"""{NOT_AFTER_WORD}(?<!\w['’-])(an?)( ["'“‘(_]*)$""", re.IGNORECASE)


@cache
def compile_phrase_regex(phrase: str) -> re.Pattern[str]:
    """Return a regex for `phrase` as whole words: not in "o'clock", "half-past" or "pasture"."""
    # The look-ahead lets the engine skip to the first letter before it tries the look-behinds.
    first = re.escape(phrase[0]) if phrase[0].isalnum() else "."
    before = rf"(?={first}){NOT_AFTER_WORD}(?<![^\W_]['’-])"
    after = rf"{NOT_BEFORE_WORD}(?!-[^\W_])(?!['’]t\b)"
    return re.compile(before + build_spelling_pattern(phrase) + after, re.IGNORECASE)


def substitute(sentence: str, matches: list[re.Match[str]], phrase: str) -> str:
    """Return `sentence` with each of `matches`, which are in order, replaced by `phrase`."""
    return replace_spans(sentence, [(match.span(), phrase) for match in matches])


def replace_spans(text: str, replacements: Iterable[tuple[Span, str]]) -> str:
    """Return `text` with each span, in order, replaced by its phrase in the span's case."""
    result, position = "", 0
    for (start, end), phrase in replacements:
        result += text[position:start]
        original = text[start:end]
        if article := _ARTICLE.search(result, max(0, len(result) - 6)):
            letter = article[1][0]
            n = "N" if letter == "A" and original.isupper() else "n"
            repaired = letter + n if choose_indefinite_article(phrase) == "an" else letter
            result = result[: article.start()] + repaired + article[2]
        result += copy_case(original, phrase)
        position = end
    return result + text[position:]


def copy_case(original: str, phrase: str) -> str:
    """Return `phrase` in the upper, title or sentence case of `original`."""
    if original.islower():
        return phrase
    if original.isupper() and len(original) > 1:
        return phrase.upper()
    words = original.split()
    if len(words) > 1 and all(word[0].isupper() for word in words):
        return " ".join(word[0].upper() + word[1:] for word in phrase.split())
    return phrase[0].upper() + phrase[1:] if original[0].isupper() else phrase
