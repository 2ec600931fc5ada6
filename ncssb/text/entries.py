"""The notation of lexicon entries: optional parts, alternatives and slots."""

import math
import re
from itertools import product

from ncssb.text.tokens import is_word, split_tokens

MAX_WORDINGS = 256
MAX_TOKENS = 40
OBJECT_SLOTS = frozenset(["someone", "somebody", "something", "sb", "sth", "somewhere"])
POSSESSIVE_SLOT = "someone's"
_POSSESSIVE_NOTATION = re.compile(
    r"\b(?:someone|somebody|something|sb|sth|one)['’]s\b", re.IGNORECASE
)


class PatternError(ValueError):
    """An entry cannot match any text. The message gives the cause."""


def expand_entry(entry: str) -> list[str]:
    """Return each wording that the brackets and slashes of `entry` allow, the fullest first.

    Raises:
        PatternError: The brackets are unbalanced, or there are over `MAX_WORDINGS` wordings.

    Example:
        >>> expand_entry("(to) hit the roof/ceiling")
        ['hit the roof', 'hit the ceiling']
    """
    entry = re.sub(r"^\s*[(\[]to[)\]]\s*", "", entry, flags=re.IGNORECASE)
    entry = re.sub(r"\s*/\s*", "/", entry)
    choices: list[list[str]] = []
    for index, part in enumerate(re.split(r"[(\[]([^()\[\]]*)[)\]]", entry)):
        if re.search(r"[()\[\]]", part):
            raise PatternError("its brackets are unbalanced or nested")
        if index % 2 == 0:
            choices += [piece.split("/") for piece in re.split(r"(\s+)", part)]
        elif part.lower().startswith("or ") and len(choices) > 2:  # "hit the roof (or ceiling)"
            choices[-3] += re.split(r" or |, ", part[3:])
        else:
            choices.append([*part.split("/"), ""])
    if math.prod(map(len, choices)) > MAX_WORDINGS:
        raise PatternError(f"it has over {MAX_WORDINGS} wordings")
    return list(dict.fromkeys(" ".join("".join(parts).split()) for parts in product(*choices)))


def split_entry_tokens(wording: str) -> list[str]:
    """Return the tokens of one wording, with each possessive slot as the token "someone's"."""
    tokens: list[str] = []
    for index, part in enumerate(_POSSESSIVE_NOTATION.split(wording)):
        tokens += [POSSESSIVE_SLOT] * (index > 0) + split_tokens(part)
    return [POSSESSIVE_SLOT if token == "your" else token for token in tokens]


def is_slot(token: str) -> bool:
    """Return whether an entry's `token` stands for an object or a possessive."""
    return token == POSSESSIVE_SLOT or token in OBJECT_SLOTS


def validate_entry(entry: str) -> list[tuple[str, ...]]:
    """Return the tokens of each wording of `entry` that has a word of its own.

    Raises:
        PatternError: The entry can never match.
    """
    wordings = []
    for wording in expand_entry(entry):
        tokens = split_entry_tokens(wording)
        word_indices = [index for index, token in enumerate(tokens) if is_word(token)]
        if len(tokens) > MAX_TOKENS:
            raise PatternError(f"it has over {MAX_TOKENS} words")
        if re.search(r"\.\.\.|…|__", wording.strip(" .…_")):
            raise PatternError("it has a gap. Write 'someone' or 'something' there")
        if any(re.search(r"[^\W\d_]", token) and not is_slot(token) for token in tokens):
            wordings.append(tuple(tokens[word_indices[0] : word_indices[-1] + 1]))
    if not wordings:
        raise PatternError("it has no word besides its slots")
    return wordings
