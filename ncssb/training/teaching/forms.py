"""The forms of an idiom that get their own tokens, and the text that represents each."""

from functools import lru_cache

from ncssb.text.entries import expand_entry, is_slot, split_entry_tokens
from ncssb.text.function_words import DETERMINERS
from ncssb.text.inflection import pluralize
from ncssb.text.matching import find_idiom
from ncssb.text.patterns import starts_with_verb


def get_wording(idiom: str) -> str:
    """Return the fullest text that the lexicon entry `idiom` matches, with no brackets."""
    return expand_entry(idiom)[0]


@lru_cache(maxsize=16_384)
def find_plural_form(idiom: str) -> str | None:
    """Return the plural of `idiom`, or None if it is no singular noun phrase."""
    wording = get_wording(idiom)
    tokens = split_entry_tokens(wording)
    has_object = starts_with_verb(tokens) and not DETERMINERS.isdisjoint(tokens[1:2])
    if has_object or tokens[0] in ("a", "an") or any(map(is_slot, tokens)):
        return None
    plural = pluralize(wording)
    is_matched = any((m.start, m.end) == (0, len(plural)) for m in find_idiom(idiom, plural))
    return plural if plural != wording and is_matched else None


def remove_slots(paraphrase: str, idiom: str) -> str:
    """Return `paraphrase` without its slots if `idiom` has one, since a text has a filler there."""
    if not any(map(is_slot, split_entry_tokens(idiom))):
        return paraphrase
    words = paraphrase.split()
    kept = [w for w in words if not all(map(is_slot, split_entry_tokens(w)))]
    return " ".join(kept or words)
