"""Splitting text into the tokens that idiom patterns match."""

import re
from functools import lru_cache

from ncssb.text.normalization import remove_accents
from ncssb.text.spans import Span

# Combining accents, soft hyphens and zero-width characters do not end a word.
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad\u200b-\u200d\u2060])"
_CLITIC = r"(?:n['’]t|['’](?:s|ll|re|ve|d|m))(?![^\W_])"
_TOKEN = re.compile(
    rf"""
    [a-z]++(?![^ ,.])                             # most words, without backtracking
    | {_CLITIC}
    | [^\W_]{_LETTER}*?(?={_CLITIC})
    | [^\W_]{_LETTER}*
    | (?<=s)['’](?=\ \w)                          # a plural possessive
    | \n[^\S\n]*\n | --+ | [^\w\s'"‘’“”«»*\-‐‑\u0300-\u036f\u00ad\u200b-\u200d\u2060]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_EQUIVALENT_TOKENS = {"n't": "not", "'": "'s", "ca": "can", "wo": "will", "&": "and"}
_INVISIBLE_CHARACTERS = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u2060"))


@lru_cache(maxsize=200_000)
def _normalize_token(token: str) -> str:
    key = remove_accents(token.translate(_INVISIBLE_CHARACTERS)).casefold().replace("’", "'")
    return _EQUIVALENT_TOKENS.get(key, key)


def split_tokens(text: str) -> list[str]:
    """Return the words, clitics and punctuation of `text`, in lower case and without accents.

    Hyphens, quotation marks and emphasis marks separate tokens but are not tokens.

    Example:
        >>> split_tokens("It isn’t her _bête-noire_.")
        ['it', 'is', 'not', 'her', 'bete', 'noire', '.']
    """
    return list(map(_normalize_token, _TOKEN.findall(text)))


def list_token_spans(text: str) -> list[Span]:
    """Return the offsets in `text` of each token of `split_tokens`."""
    return [token.span() for token in _TOKEN.finditer(text)]


def is_word(token: str) -> bool:
    """Return whether `token` is a word or clitic rather than punctuation."""
    return token[-1:].isalnum()
