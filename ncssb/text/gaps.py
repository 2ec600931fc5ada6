"""The token sequences that can fill each kind of gap in a pattern."""

from collections.abc import Iterator
from functools import lru_cache

from ncssb.text import function_words as words
from ncssb.text.inflection import PartOfSpeech, VerbForm, list_lemmas, list_verb_forms
from ncssb.text.patterns import SEPARATING_PUNCTUATION, Gap
from ncssb.text.tokens import is_word

_MAX_OBJECT_TOKENS = 5
_MAX_POSSESSIVE_TOKENS = 4
_MAX_AUXILIARY_TOKENS = 4
MAX_GAP_TOKENS = {
    Gap.MODIFIER: 2,
    Gap.COMMA: 1,
    Gap.DETERMINER: _MAX_POSSESSIVE_TOKENS,
    Gap.POSSESSIVE: _MAX_POSSESSIVE_TOKENS,
    Gap.AUXILIARY: _MAX_AUXILIARY_TOKENS,
    Gap.OBJECT: _MAX_OBJECT_TOKENS + 1,  # "all" or "both" may follow a pronoun
    Gap.OPTIONAL_OBJECT: _MAX_OBJECT_TOKENS + 1,
}
"""An upper bound on the number of tokens that fill each kind of gap."""
_PASSIVE_AUXILIARIES = words.BE_FORMS | {"get", "got", "gets", "getting"}
_NEEDS_NOUN = words.ARTICLES | {"of"} | (words.POSSESSIVES - {"her"})
_NOT_IN_NOUN_PHRASE = (
    (words.PREPOSITIONS - {"of"})
    | words.CONJUNCTIONS
    | (words.AUXILIARIES - {"'s"})
    | (words.SUBJECT_PRONOUNS - words.OBJECT_PRONOUNS)
    | {"not", "there"}
)
_NOUN_PHRASE_OPENERS = words.DETERMINERS | words.POSSESSIVES


def list_gap_ends(gap: Gap, tokens: list[str], start: int) -> Iterator[int]:
    """Yield each token index at which `gap` can end, if it starts at the index `start`."""
    match gap:
        case Gap.MODIFIER:
            yield start
            yield from _list_modifier_ends(tokens, start)
        case Gap.COMMA:
            yield start
            if tokens[start] in SEPARATING_PUNCTUATION:
                yield start + 1
        case Gap.DETERMINER:
            # In "the reading room", the first word modifies the second, and is no verb.
            if not (tokens[start - 1].endswith("ing") and _follows_opener(tokens, start - 1)):
                yield start
            if tokens[start] in words.DETERMINERS:
                yield start + 1
            yield from _list_possessive_ends(tokens, start)
        case Gap.POSSESSIVE:
            yield from _list_possessive_ends(tokens, start)
        case Gap.AUXILIARY:
            yield from _list_auxiliary_ends(tokens, start)
        case Gap.OBJECT | Gap.OPTIONAL_OBJECT:
            # The object of a passive verb precedes it: "was taken for a ride".
            if gap is Gap.OPTIONAL_OBJECT or _is_passive(tokens, start - 1):
                yield start
            yield from _list_noun_phrase_ends(tokens, start, _MAX_OBJECT_TOKENS)


def is_adverb(token: str) -> bool:
    """Return whether the normalized `token` can be an adverb, and is no preposition."""
    is_listed = token == "not" or bool(list_lemmas(token, PartOfSpeech.ADVERB))
    return (is_listed or token.endswith("ly")) and token not in words.PREPOSITIONS


def _follows_opener(tokens: list[str], index: int) -> bool:
    return index > 0 and tokens[index - 1] in _NOUN_PHRASE_OPENERS


def _list_modifier_ends(tokens: list[str], start: int) -> Iterator[int]:
    follows_determiner = _follows_opener(tokens, start) or tokens[start - 1] == "'s"
    if _is_modifier(tokens[start], follows_determiner):
        yield start + 1
        has_second = start + 1 < len(tokens) and _is_modifier(tokens[start + 1], follows_determiner)
        if has_second and (follows_determiner or is_adverb(tokens[start])):
            yield start + 2


@lru_cache(maxsize=100_000)
def _is_modifier(token: str, follows_determiner: bool) -> bool:
    if token in words.FUNCTION_WORDS or token in words.AUXILIARIES or not is_word(token):
        return token in ("not", "so", "no", "some", "any")
    is_adjective = bool(list_lemmas(token, PartOfSpeech.ADJECTIVE))
    return follows_determiner or is_adjective or is_adverb(token)


def _list_possessive_ends(tokens: list[str], start: int) -> Iterator[int]:
    if tokens[start] in words.POSSESSIVES:
        yield start + 1
    if "'s" in tokens[start + 1 : start + _MAX_POSSESSIVE_TOKENS]:
        ends = _list_noun_phrase_ends(tokens, start, _MAX_POSSESSIVE_TOKENS)
        yield from (end for end in ends if tokens[end - 1] == "'s")


def _list_auxiliary_ends(tokens: list[str], start: int) -> Iterator[int]:
    has_be = False
    for index in range(start, min(start + _MAX_AUXILIARY_TOKENS, len(tokens))):
        if tokens[index] not in words.AUXILIARIES and not is_adverb(tokens[index]):
            return
        if has_be := has_be or tokens[index] in words.BE_FORMS:
            yield index + 1


def _is_passive(tokens: list[str], index: int) -> bool:
    has_auxiliary = not _PASSIVE_AUXILIARIES.isdisjoint(tokens[max(0, index - 2) : index])
    return has_auxiliary and VerbForm.PARTICIPLE in list_verb_forms(tokens[index])


def _list_noun_phrase_ends(tokens: list[str], start: int, max_length: int) -> Iterator[int]:
    if tokens[start] in ("of", "'s"):
        return
    for index in range(start, min(start + max_length, len(tokens))):
        token = tokens[index]
        if token in _NOT_IN_NOUN_PHRASE or not is_word(token):
            return
        opens_phrase = token in _NOUN_PHRASE_OPENERS or token in words.OBJECT_PRONOUNS
        if opens_phrase and index > start and tokens[index - 1] not in ("of", "all", "both"):
            return
        if token not in _NEEDS_NOUN:
            yield index + 1
        if token in words.OBJECT_PRONOUNS and token != "her":
            if tokens[index + 1 : index + 2] in (["all"], ["both"]):
                yield index + 2
            return
