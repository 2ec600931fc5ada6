"""Regular expressions for a fixed phrase, such as a sense. matching.py finds idioms."""

import re

# Letters and digits only: books mark italics with underscores, as in _guinea pig_.
NOT_AFTER_WORD = r"(?<![^\W_])"
NOT_BEFORE_WORD = r"(?![^\W_])"


def build_spelling_pattern(phrase: str) -> str:
    """Return a regular expression for `phrase`, spaced or hyphenated, with either apostrophe.

    It is valid in Python, polars and Hugging Face tokenizers. The caller adds case insensitivity
    and word boundaries.
    """
    words = re.split(r"[\s-]+", phrase.strip())
    escaped = (re.sub(r"([\\.+*?()|\[\]{}^$#&~])", r"\\\1", word) for word in words)
    return r"[\s\-‐‑]+".join(re.sub("['’]", "['’]", word) for word in escaped)
