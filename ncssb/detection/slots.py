"""Carrying the people and things in an idiom's slots over to its sense."""

import re
from collections.abc import Sequence

from ncssb.text import function_words as words
from ncssb.text.entries import OBJECT_SLOTS
from ncssb.text.matching import MatchedElement, PhraseMatch
from ncssb.text.patterns import Gap, Word

_POSSESSIVE_BY_OBJECT = {v: k for k, v in words.OBJECT_BY_POSSESSIVE.items()}
_POSSESSIVE_BY_SUBJECT = {"i": "my", "he": "his", "she": "her", "we": "our", "they": "their"} | {
    "you": "your",
    "it": "its",
}
_REFLEXIVE_BY_POSSESSIVE = {
    **{"my": "myself", "your": "yourself", "his": "himself", "her": "herself"},
    **{"its": "itself", "our": "ourselves", "their": "themselves", "one's": "oneself"},
}
_POSSESSIVE_SLOTS = {f"{slot}'s" for slot in OBJECT_SLOTS} | {"one's", "your"}
_NAMES_ANOTHER_PERSON = re.compile(r"\b(?:someone|somebody|sb)'s\b", re.IGNORECASE)


def _is_possessive(part: MatchedElement) -> bool:
    element = part.element
    return element is Gap.POSSESSIVE or (isinstance(element, Word) and element.text == "someone's")


def _convert_to_object(possessive: str) -> str:
    return words.OBJECT_BY_POSSESSIVE.get(possessive.lower()) or re.sub(
        "['’][sS]?$", "", possessive
    )


def _convert_to_possessive(phrase: str) -> str:
    return _POSSESSIVE_BY_OBJECT.get(phrase.lower()) or phrase + (
        "'" if phrase[-1] == "s" else "'s"
    )


def fill_slots(
    sense_words: Sequence[str],
    text: str,
    match: PhraseMatch,
    idiom: str,
    preceding: Sequence[str],
    is_verb: bool,
) -> list[str]:
    """Replace the slots among `sense_words` by what fills the slots of `match`.

    A slot with no filler is dropped. If a verb's sense has no slot for the idiom's object, the
    object is appended: "pulled my leg" with the sense "tease" gives "teased me".

    Args:
        sense_words: The sense, split at spaces.
        text: The text that was matched.
        match: The idiom's match in `text`.
        idiom: The entry's wordings, which tell "someone's" from "one's".
        preceding: The tokens before the match, among which a pronoun may be the subject.
        is_verb: Whether the sense is a verb phrase.
    """
    parts = [(part, text[slice(*part.span)]) for part in match.parts]
    objects = [t for part, t in parts if part.element in (Gap.OBJECT, Gap.OPTIONAL_OBJECT)]
    possessives = [t for part, t in parts if _is_possessive(part)]
    reflexives = [t for _, t in parts if t.lower() in words.REFLEXIVES]
    subject = next((t for t in reversed(preceding) if t in _POSSESSIVE_BY_SUBJECT), "")
    own = next(iter(possessives), None) or _POSSESSIVE_BY_SUBJECT.get(subject)
    if _NAMES_ANOTHER_PERSON.search(idiom) and possessives:
        own = _POSSESSIVE_BY_SUBJECT.get(subject)
        if not _POSSESSIVE_SLOTS.intersection(sense_words):
            objects.insert(0, _convert_to_object(possessives.pop(0)))

    filled = []
    for word in sense_words:
        if word in OBJECT_SLOTS:
            if objects:
                filled.append(objects.pop(0))
            elif possessives:
                filled.append(_convert_to_object(possessives.pop(0)))
            elif word not in match.pattern.tokens and _is_plain_word(word, idiom, match):
                filled.append(word)
        elif word in _POSSESSIVE_SLOTS:
            if possessives:
                filled.append(possessives.pop(0))
            elif objects and word != "one's":
                filled.append(_convert_to_possessive(objects.pop(0)))
            else:
                filled.append((own or "the") if word in ("one's", "your") else word)
        elif word in ("oneself", "yourself"):
            filled.append(
                next(iter(reflexives), _REFLEXIVE_BY_POSSESSIVE.get((own or "").lower(), word))
            )
        else:
            filled.append(word)
    if is_verb and objects:
        filled.insert(len(filled) - (len(filled) > 1 and filled[-1].endswith("ly")), objects[0])
    return filled


def _is_plain_word(word: str, idiom: str, match: PhraseMatch) -> bool:
    """Whether "something" is an ordinary word of the sense, as in "start of something worse"."""
    takes_object = Gap.OPTIONAL_OBJECT in match.pattern.elements
    return not takes_object and not OBJECT_SLOTS.intersection(idiom.lower().split())
