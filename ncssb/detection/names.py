"""Telling a name, such as "the Red Sea", from an idiom by its capitals."""

import re

from ncssb.text.function_words import FUNCTION_WORDS
from ncssb.text.matching import PhraseMatch
from ncssb.text.patterns import Word

_CONTEXT_CHARACTERS = 80
_WORD = re.compile(r"[^\W\d_]{4,}")
_CAPITALIZED_NEXT_WORD = re.compile(r"[ -][A-Z][a-z]")
_SENTENCE_START = re.compile(r"""(?:^|[.!?:"“‘'\n])\s*$""")


def is_capitalized_as_name(text: str, match: PhraseMatch, idiom: str) -> bool:
    """Return whether `match` has capitals that neither the entry nor a headline accounts for."""
    content = [
        text[slice(*part.span)]
        for part in match.parts
        if isinstance(part.element, Word) and part.tokens[0] not in FUNCTION_WORDS
    ]
    if not content or not content[-1].istitle() or content[-1] in idiom:
        return False
    before = text[max(0, match.start - _CONTEXT_CHARACTERS) : match.start]
    after = text[match.end : match.end + _CONTEXT_CHARACTERS]
    is_longer_name = bool(_CAPITALIZED_NEXT_WORD.match(after))
    if not is_longer_name and not all(word.istitle() for word in content):
        return False
    if len(match.parts) == 1 and _SENTENCE_START.search(before):
        return False
    # A headline in title case has no long word in lower case, and capitalizes the whole match.
    line = before.rpartition("\n")[2] + " " + after.partition("\n")[0]
    long_words = [word for word in _WORD.findall(line) if word not in FUNCTION_WORDS]
    return any(map(str.islower, long_words)) or (is_longer_name and len(long_words) < 3)
