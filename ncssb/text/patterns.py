"""Compiling a lexicon entry, as a dictionary writes it, into sequences of pattern elements."""

from enum import Enum, auto
from typing import NamedTuple

from ncssb.text import function_words as words
from ncssb.text.entries import OBJECT_SLOTS, POSSESSIVE_SLOT, is_slot, validate_entry
from ncssb.text.inflection import (
    PartOfSpeech,
    VerbForm,
    is_known_word,
    is_lemma,
    is_plural_noun,
    list_lemmas,
    list_verb_forms,
    list_word_forms,
)
from ncssb.text.tokens import is_word

SEPARATING_PUNCTUATION = frozenset([",", ";", ":", "—", "–", "--"])
_INTRANSITIVE_VERBS = frozenset(
    [
        "be",
        "go",
        "come",
        "fall",
        "look",
        "live",
        "die",
        "rise",
        "sit",
        "stay",
        "lie",
        "walk",
        "jump",
    ]
)
_REGULAR_SUFFIXES = ("", "s", "es", "d", "ed", "ing")


class Word(NamedTuple):
    """One token of the entry. `forms` are the tokens of a text that it matches."""

    text: str
    forms: frozenset[str]


class Gap(Enum):
    """A pattern element that matches a class of token sequences."""

    MODIFIER = auto()
    """Nothing, or an inserted modifier."""
    DETERMINER = auto()
    """Any determiner, or none."""
    POSSESSIVE = auto()
    OBJECT = auto()
    OPTIONAL_OBJECT = auto()
    """An object that the entry does not mention, between a verb and its particle."""
    AUXILIARY = auto()
    """The auxiliaries of a passive verb, as in "the tables have been turned"."""
    COMMA = auto()
    """A comma or nothing."""


type Element = Word | Gap


class Pattern(NamedTuple):
    """One wording of an entry. `tokens` are its words as written, with its slots."""

    tokens: tuple[str, ...]
    elements: tuple[Element, ...]


def starts_with_verb(tokens: tuple[str, ...] | list[str]) -> bool:
    """Return whether the first of an entry's `tokens` can be a verb's base form."""
    return tokens[0] not in words.PREPOSITIONS and is_lemma(tokens[0], PartOfSpeech.VERB)


def compile_entry(entry: str) -> list[Pattern]:
    """Return the patterns of a lexicon entry.

    Raises:
        PatternError: The entry can never match.
    """
    patterns: list[Pattern] = []
    for tokens in validate_entry(entry):
        patterns += [*map(_compile_wording, _list_variants(tokens)), *_compile_passive(tokens)]
    return list(dict.fromkeys(patterns))


def _count_content_words(tokens: tuple[str, ...]) -> int:
    return sum(is_word(t) and not is_slot(t) and t not in words.FUNCTION_WORDS for t in tokens)


def _list_variants(tokens: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The wording, then without an infinitive marker or article, and with its particle moved."""
    if len(tokens) > 2 and tokens[0] == "to" and starts_with_verb(tokens[1:]):
        return (
            [tokens, *_list_variants(tokens[1:])] if _count_content_words(tokens) > 1 else [tokens]
        )
    variants = [tokens]
    if tokens[0] in words.ARTICLES and _count_content_words(tokens) > 1:
        variants.append(tokens[1:])
    if len(tokens) > 2 and starts_with_verb(tokens) and tokens[0] not in _INTRANSITIVE_VERBS:
        verb, *rest = tokens
        movable = words.PARTICLES - {"in", "on", "through", "around", "round"}
        if rest[0] in movable and not set(rest[1:]) & (words.PREPOSITIONS | words.CONJUNCTIONS):
            variants.append((verb, *rest[1:], rest[0]))
        elif rest[-1] in movable and not set(rest[:-1]) & words.FUNCTION_WORDS - words.ARTICLES:
            variants.append((verb, rest[-1], *rest[:-1]))
    return variants


def _compile_wording(tokens: tuple[str, ...]) -> Pattern:
    # A phrase with one content word, such as "in the red", is no idiom once it is changed.
    is_flexible = _count_content_words(tokens) > 1
    has_verb = starts_with_verb(tokens)
    start = int(tokens[0] in OBJECT_SLOTS and len(tokens) > 2 and tokens[1] not in ("of", "like"))
    has_open_end = tokens[-1] in OBJECT_SLOTS and len(tokens) > 2
    elements: list[Element] = []
    for index in range(start, len(tokens) - has_open_end):
        token, previous = tokens[index], tokens[index - 1] if index > start else None
        is_inner = previous is not None and index < len(tokens) - 1
        if previous and is_word(token) and not is_slot(token):
            elements += _list_gaps_before(tokens, index, is_flexible, has_verb)
        if token == POSSESSIVE_SLOT:
            forms = words.POSSESSIVES | {"'s"}
            elements.append(Gap.POSSESSIVE if previous else Word(token, forms))
        elif token in OBJECT_SLOTS and is_inner:
            elements.append(Gap.OBJECT)
        elif token in words.ARTICLES and is_inner and is_flexible:
            elements.append(Gap.DETERMINER)
        elif token in SEPARATING_PUNCTUATION:
            elements.append(Gap.COMMA)
        else:
            elements.append(Word(token, _list_forms(token, previous, tokens, is_flexible)))
    return Pattern(tokens, tuple(elements))


def _compile_passive(tokens: tuple[str, ...]) -> list[Pattern]:
    """For a verb and its object, such as "turn the tables": "the tables were turned"."""
    verb, *rest = tokens
    if not rest or not starts_with_verb(tokens) or verb in _INTRANSITIVE_VERBS | {"have", "get"}:
        return []
    determiner, *nouns = rest
    has_determiner = determiner in words.ARTICLES or determiner == POSSESSIVE_SLOT
    if not has_determiner or not nouns or _count_content_words(tuple(nouns)) < len(nouns):
        return []
    subject = _compile_wording(tuple(rest)).elements
    participles = (f for f in list_word_forms(verb, PartOfSpeech.VERB) if _is_participle(f, verb))
    return [Pattern(tokens, (*subject, Gap.AUXILIARY, Word(verb, frozenset(participles))))]


def _is_participle(word: str, verb: str) -> bool:
    return VerbForm.PARTICIPLE in list_verb_forms(word, verb)


def _list_gaps_before(
    tokens: tuple[str, ...], index: int, is_flexible: bool, has_verb: bool
) -> list[Gap]:
    token, previous = tokens[index], tokens[index - 1]
    if index == 1 and has_verb and token in words.PREPOSITIONS - {"of"}:
        is_phrasal_verb = len(tokens) == 2 and token in words.PARTICLES
        if tokens[0] not in _INTRANSITIVE_VERBS and (is_flexible or is_phrasal_verb):
            return [Gap.OPTIONAL_OBJECT]
    if token in ("and", "or", "but"):
        return [Gap.COMMA] * is_word(previous)
    if token == "'s" or not is_word(previous):
        return []
    if not is_flexible:
        is_inner_noun = previous in words.ARTICLES and index < len(tokens) - 1 and index > 1
        return [Gap.MODIFIER] * (previous == POSSESSIVE_SLOT or is_inner_noun)
    opens_object = previous in words.PREPOSITIONS or (index == 1 and has_verb)
    is_noun = token not in words.FUNCTION_WORDS and is_plural_noun(token)
    if opens_object and has_verb and is_noun:  # "pull the strings", for "pull strings"
        return [Gap.DETERMINER, Gap.MODIFIER]
    is_compound = _count_content_words((previous, token)) == 2 and not (index == 1 and has_verb)
    return [] if is_compound or previous in OBJECT_SLOTS else [Gap.MODIFIER]


def _list_forms(
    token: str, previous: str | None, tokens: tuple[str, ...], is_flexible: bool
) -> frozenset[str]:
    ends_compound = len(tokens) == 2 and previous and previous not in words.FUNCTION_WORDS
    if ends_compound and token in words.PARTICLES | words.MODALS | {"being"}:
        return frozenset([token, token + "s"])  # "run-ins", "tin cans", "human beings"
    for word_class in (words.REFLEXIVES, words.BE_FORMS - {"'s"}, {"a", "an"}, {"can", "could"}):
        if token in word_class:
            return frozenset(word_class | ({"'s"} if "be" in word_class else set()))
    if token == "'s" and previous in words.FUNCTION_WORDS:
        return frozenset(["'s", "is", "was"])
    if token == "not":
        return frozenset(["not", "never"])
    if token in words.FUNCTION_WORDS and not (token == "back" and previous is None):
        return frozenset([token])
    if not is_known_word(token):
        return frozenset(token + suffix for suffix in _REGULAR_SUFFIXES)
    forms = {token}
    if (
        is_flexible
        or previous == POSSESSIVE_SLOT
        or tokens[0] not in words.PREPOSITIONS | words.ARTICLES
    ):
        forms |= list_word_forms(token, PartOfSpeech.NOUN)
        if list_lemmas(token, PartOfSpeech.ADJECTIVE) == [token]:  # "better" never becomes "good"
            forms |= list_word_forms(token, PartOfSpeech.ADJECTIVE)
        if previous not in words.ARTICLES | words.PREPOSITIONS | {POSSESSIVE_SLOT}:
            forms |= list_word_forms(token, PartOfSpeech.VERB)
    return frozenset(forms | (words.HAVE_FORMS if token == "have" else set()))
