"""The rules of one idiom: the matcher's patterns, in the form that a tokenizer can apply."""

import re
from itertools import dropwhile
from typing import NamedTuple

from ncssb.text.entries import is_slot, validate_entry
from ncssb.text.function_words import ARTICLES
from ncssb.text.normalization import remove_accents
from ncssb.text.patterns import Element, Gap, Pattern, Word, compile_entry
from ncssb.text.tokens import list_token_spans

_SUBJECT_POSSESSIVE = re.compile(r"\bone['’]s\b", re.IGNORECASE)


class Rule(NamedTuple):
    """A sequence of pattern elements to replace with `replacement`.

    Attributes:
        rank: Of the rules that match at one position, the one with the lowest rank applies.
        first_word: The first element.
        head: The further elements before `filler`.
        filler: The elements from the first slot to the last, whose text is kept.
        tail: The elements after `filler`.
        replacement: The idiom's tokens, concatenated.
        follows_possessive: Whether a possessive, which is kept, must precede `first_word`.
    """

    rank: tuple[int, ...]
    first_word: Word
    head: tuple[Element, ...]
    filler: tuple[Element, ...]
    tail: tuple[Element, ...]
    replacement: str
    follows_possessive: bool

    @property
    def elements(self) -> tuple[Element, ...]:
        """All elements after `first_word`."""
        return self.head + self.filler + self.tail


def compile_rules(entry: str, replacement: str, is_exact: bool) -> list[Rule]:
    """Return the rules of a lexicon entry.

    A longer wording takes precedence. Then a wording as it is written precedes an inflected one,
    so that "guinea pig" and "guinea pigs" can have different tokens.

    Args:
        entry: The idiom, as a dictionary writes it.
        replacement: Its tokens, concatenated.
        is_exact: Whether to omit the rules for inflected and rearranged wordings.

    Raises:
        PatternError: The entry can never match.
    """
    patterns, wordings = compile_entry(entry), validate_entry(entry)
    exact_patterns = [_remove_variation(p) for p in patterns if p.tokens in wordings]
    return [
        _convert_pattern(pattern, entry, replacement, priority)
        for priority, group in enumerate([exact_patterns, [] if is_exact else patterns])
        for pattern in dict.fromkeys(group)
        if Gap.AUXILIARY not in pattern.elements
    ]


def _remove_variation(pattern: Pattern) -> Pattern:
    has_slot = any(map(is_slot, pattern.tokens))
    elements = pattern.elements if has_slot else [Word(t, frozenset()) for t in pattern.tokens]
    return pattern._replace(
        elements=tuple(
            Word(e.text, frozenset([e.text]))
            if isinstance(e, Word) and not _is_possessive(e)
            else e
            for e in elements
        )
    )


def _is_possessive(element: Element) -> bool:
    return isinstance(element, Word) and is_slot(element.text) and "'s" in element.forms


def _convert_pattern(pattern: Pattern, entry: str, replacement: str, priority: int) -> Rule:
    elements = [_restore_accents(e, entry) for e in pattern.elements if e is not Gap.MODIFIER]
    follows_possessive = _is_possessive(elements[0])
    first_word, *others = dropwhile(lambda e: isinstance(e, Gap) or _is_possessive(e), elements)
    assert isinstance(first_word, Word)
    # "One's" refers to the subject, which the sentence still names.
    slots = {Gap.OBJECT, Gap.OPTIONAL_OBJECT}
    slots |= set() if _SUBJECT_POSSESSIVE.search(entry) else {Gap.POSSESSIVE}
    slot_indices = [index for index, element in enumerate(others) if element in slots]
    start, end = (slot_indices[0], slot_indices[-1] + 1) if slot_indices else (len(others),) * 2
    head, filler, tail = map(tuple, (others[:start], others[start:end], others[end:]))
    rank = (
        -sum(not is_slot(token) and token not in ARTICLES for token in pattern.tokens),
        priority,
    )
    return Rule(rank, first_word, head, filler, tail, replacement, follows_possessive)


def _restore_accents(element: Element, entry: str) -> Element:
    """Set a word's `text`, which is normalized, to its spelling in `entry`."""
    if isinstance(element, Word) and not entry.isascii():
        for start, end in list_token_spans(entry):
            if remove_accents(entry[start:end]).casefold() == element.text:
                return element._replace(text=entry[start:end].lower())
    return element
