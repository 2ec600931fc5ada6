"""Translating the matcher's patterns into Oniguruma regular expressions.

No classifier checks a tokenizer's matches, so its rules are stricter than the matcher: they allow
no inserted modifier and no passive, and a slot holds a pronoun or a short noun phrase.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby, takewhile
from typing import NamedTuple

from ncssb.text import function_words as words
from ncssb.text.normalization import remove_accents
from ncssb.text.patterns import SEPARATING_PUNCTUATION, Element, Gap, Word
from ncssb.text.phrases import NOT_AFTER_WORD, NOT_BEFORE_WORD

# Oniguruma compiles a call to a named group much faster than it compiles a character class.
_SEPARATOR = r"\g<s>"
WORD_END = r"\g<z>"
_OFTEN_ACCENTED_LETTERS = "aceinou"
_PREFIX_LENGTH = 3
_CONTRACTIONS = {
    "not": "n['’]t",
    "can": "ca(?=n['’]t)",
    "will": "wo(?=n['’]t)",
    "and": "&",
    "'s": "(?<=s)['’](?= )",
}
_GAP_EXPRESSIONS = {
    Gap.DETERMINER: r"\g<determiner>?",
    Gap.POSSESSIVE: r"\g<possessive>",
    Gap.OBJECT: r"\g<object>",
    Gap.OPTIONAL_OBJECT: r"\g<pronoun>?",
    Gap.COMMA: r"\g<comma>?",
}


class Branch(NamedTuple):
    """One alternative of an expression: `first_word`, then `remainder`. Low ranks match first."""

    rank: tuple[int, ...]
    first_word: Word
    remainder: str
    follows_possessive: bool


def format_elements(elements: Iterable[Element]) -> str:
    """Return the expression for `elements`, each with the separator that precedes it."""
    return "".join(
        _SEPARATOR + _format_word(e) if isinstance(e, Word) else _GAP_EXPRESSIONS[e]
        for e in elements
    )


def format_search(branches: Iterable[Branch]) -> str:
    """Return an expression that matches any of `branches` at the start of a word.

    Look-aheads form a trie of the first word's letters, so only a few branches are tried there.
    """
    entries = [
        (prefix, branch)
        for branch in sorted(branches, key=lambda branch: branch.rank)
        for prefix in _list_prefixes(branch.first_word)
    ]
    return NOT_AFTER_WORD + _format_trie(entries, 0)


def complete_expression(expression: str) -> str:
    """Make `expression` case-insensitive, and define the groups that it calls."""
    return f"(?i:{expression}){_format_definitions()}"


def join_alternatives(alternatives: Iterable[str]) -> str:
    """Return an expression that tries `alternatives` in order."""
    distinct = list(dict.fromkeys(alternatives))
    return distinct[0] if len(distinct) == 1 else f"(?:{'|'.join(distinct)})"


def _format_trie(entries: Sequence[tuple[tuple[str, ...], Branch]], depth: int) -> str:
    children, remainders = defaultdict(list), defaultdict(list)
    for prefix, branch in entries:
        if len(prefix) > depth:
            children[prefix[: depth + 1]].append((prefix, branch))
        else:
            start = r"\g<after_possessive>" * branch.follows_possessive
            start += _format_word(branch.first_word)
            remainders[branch.rank, start].append(branch.remainder)
    return join_alternatives(
        [f"(?={''.join(key)}){_format_trie(child, depth + 1)}" for key, child in children.items()]
        + [start + _join_remainders(rest) for (_, start), rest in remainders.items()]
    )


def _join_remainders(remainders: Sequence[str]) -> str:
    """Join `remainders` so that each run of them matches its leading separator only once."""
    return join_alternatives(
        prefix + join_alternatives(remainder.removeprefix(prefix) for remainder in run)
        for prefix, run in groupby(remainders, lambda r: _SEPARATOR * r.startswith(_SEPARATOR))
    )


@cache
def _list_prefixes(word: Word) -> list[tuple[str, ...]]:
    prefixes = {_format_letters(form, word)[:_PREFIX_LENGTH] for form in word.forms}
    if "will" in word.forms:
        prefixes.add(_format_letters("won", word))
    return sorted(prefixes)


@cache
def _format_word(word: Word) -> str:
    forms = [_format_letters(form, word) for form in sorted(word.forms, reverse=True)]
    columns = zip(*forms, strict=False)
    stem = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
    expression = "".join(stem) + join_alternatives("".join(form[len(stem) :]) for form in forms)
    contractions = [regex for form, regex in _CONTRACTIONS.items() if form in word.forms]
    return join_alternatives([expression, *contractions])


def _format_letters(form: str, word: Word) -> tuple[str, ...]:
    """Return an expression for each letter. `word.text` has the accents that the entry writes."""
    accented_letters = {remove_accents(letter) for letter in word.text if not letter.isascii()}

    def format_letter(letter: str) -> str:
        if letter in _OFTEN_ACCENTED_LETTERS:
            return rf"\g<{letter}>"
        if letter in accented_letters and letter in _index_accented_letters():
            return _format_letter_class(letter)
        return "['’]" if letter == "'" else re.escape(letter)

    return tuple(map(format_letter, unicodedata.normalize("NFC", form)))


@cache
def _index_accented_letters() -> dict[str, str]:
    variants: defaultdict[str, str] = defaultdict(str)
    for letter in map(chr, range(0xC0, 0x2000)):
        if letter.isalpha() and (base := remove_accents(letter)) != letter:
            variants[base.lower()] += letter
    return dict(variants)


def _format_letter_class(letter: str) -> str:
    variants = _index_accented_letters()[letter]
    return rf"(?-i:[{letter}{letter.upper()}{variants}][\x{{300}}-\x{{36f}}]*+)"


@cache
def _format_definitions() -> str:
    def format_class(members: Iterable[str]) -> str:
        return f"(?i:{'|'.join(map(re.escape, sorted(members)))})"

    s, z = _SEPARATOR, WORD_END
    function_word = format_class(words.FUNCTION_WORDS | words.AUXILIARIES)
    content_word = rf"{s}(?!{function_word}{z})[^\W_]++"
    opener = format_class(words.DETERMINERS | words.POSSESSIVES)
    noun_phrase = rf"(?:{s}{opener}{z})?{content_word}(?:(?= \p{{Lu}}){content_word})?"
    space = r'[^\S\n]|\n(?![^\S\n]*\n)|-(?!-)|[‐‑_*"“”]'
    cases = (str.lower, str.title, str.upper)
    possessives = [
        rf"\b{change_case(w)} " for w in sorted(words.POSSESSIVES) for change_case in cases
    ]
    definitions = {
        "z": NOT_BEFORE_WORD,
        "s": rf"(?>(?:{space})+|{NOT_AFTER_WORD}|{NOT_BEFORE_WORD}|(?=[nN]['’][tT]))",
        # Other determiners, such as "no", would be lost with the idiom's words.
        "determiner": s + format_class(words.ARTICLES | {"this", "that", "these", "those"}) + z,
        "pronoun": s + format_class(words.OBJECT_PRONOUNS) + z,
        "possessive": rf"{s}{format_class(words.POSSESSIVES)}{z}|{noun_phrase}['’][sS]?{z}",
        "after_possessive": f"(?<={'|'.join(possessives)}|['’][sS] |s['’] )",
        "object": rf"\g<pronoun>|{s}(?i:this|that){z}|{noun_phrase}",
        "comma": rf"\s*{format_class(SEPARATING_PUNCTUATION)}",
        **{letter: _format_letter_class(letter) for letter in _OFTEN_ACCENTED_LETTERS},
    }
    return "".join(f"(?<{name}>{expression}){{0}}" for name, expression in definitions.items())
