"""Conjugating a sense that is a verb phrase, as the idiom's verb is conjugated."""

from collections.abc import Sequence

from ncssb.detection.lexicon import Category, LexiconEntry
from ncssb.detection.verb_agreement import (
    conjugate_for_subject,
    find_verb_form,
    make_auxiliaries_agree,
)
from ncssb.text import function_words as words
from ncssb.text.entries import is_slot
from ncssb.text.gaps import is_adverb
from ncssb.text.inflection import (
    PartOfSpeech,
    VerbForm,
    conjugate_verb,
    is_lemma,
    is_plural,
    is_plural_noun,
)
from ncssb.text.matching import MatchedElement, PhraseMatch
from ncssb.text.patterns import Gap, Word

_PRECEDE_VERBS = words.MODALS | words.SUBJECT_PRONOUNS | {"to"}
# Contractions and present plurals, as the forms that the inflection table lists.
_FULL_FORMS = {
    "have": {"'s": "has", "'ve": "have", "'d": "had"},
    "be": {"'s": "is", "'re": "be", "'m": "be", "am": "be", "are": "be"},
}


def find_idiom_verb(
    match: PhraseMatch, entry: LexiconEntry, sense_words: Sequence[str], preceding: Sequence[str]
) -> MatchedElement | None:
    """Return the idiom's verb, if both the idiom and its sense are verb phrases.

    The entry's category decides that. Without one, the entry's words and the text do.
    """
    tokens = match.pattern.tokens
    lemma = next((t for t in tokens if t not in words.NEGATIONS and t != "to"), "")
    verb = next((part for word, part in match.list_words() if word == lemma), None)
    if verb is None or not is_lemma(lemma, PartOfSpeech.VERB):
        return None
    if entry.category is not None:
        return verb if entry.category is Category.VERB else None
    previous = preceding[-1] if preceding else ""
    if _find_sense_verb(sense_words) is None or previous in words.NOUN_MARKERS:
        return None
    # Many nouns are verbs too, so "fish story" needs evidence of being a verb phrase.
    has_complement = any(t in words.FUNCTION_WORDS - {"of"} or is_slot(t) for t in tokens[1:])
    has_plural_object = is_plural_noun(tokens[-1])
    is_conjugated = verb.tokens[0] != lemma
    is_verb = has_complement or has_plural_object or is_conjugated or previous in _PRECEDE_VERBS
    return verb if is_verb else None


def inflect_verb_phrase(
    text: str,
    match: PhraseMatch,
    verb: MatchedElement,
    sense_words: list[str],
    preceding: Sequence[str],
) -> list[str]:
    """Return `sense_words` with their verb in the form that the idiom's `verb` has in `text`."""
    index = _find_sense_verb(sense_words)
    if index is None and (sense_words[0] in words.FUNCTION_WORDS or is_adverb(sense_words[0])):
        return sense_words
    index = index or 0  # a verb that the inflection table lacks comes first
    adverbs, lemma, rest = sense_words[:index], sense_words[index], sense_words[index + 1 :]
    if auxiliary := next((p for p in match.parts if p.element is Gap.AUXILIARY), None):
        return _build_passive(adverbs, lemma, rest, text[slice(*auxiliary.span)])
    assert isinstance(verb.element, Word)
    if lemma == verb.element.text:
        return [*adverbs, text[slice(*verb.span)].lower(), *rest]

    before_verb = [*preceding, *(t for p in match.parts if p.span < verb.span for t in p.tokens)]
    surface = _FULL_FORMS.get(verb.element.text, {}).get(verb.tokens[0], verb.tokens[0])
    form, is_finite = find_verb_form(surface, verb.element.text, before_verb)
    follows_be = bool(preceding) and preceding[-1] in words.BE_FORMS
    if lemma == "be" and form is VerbForm.GERUND and follows_be and rest:
        return [*adverbs, *rest]  # "was calm", not "was being calm"
    conjugated = conjugate_for_subject(lemma, form, is_finite, before_verb)
    if adverbs == ["not"] and is_finite:
        negated = (
            [conjugated, "not"] if lemma == "be" else [conjugate_verb("do", form), "not", lemma]
        )
        return [*negated, *rest]
    if rest[:1] in (["and"], ["or"]) and _find_sense_verb(rest[1:]) == 0:
        rest[1] = conjugate_for_subject(rest[1], form, is_finite, before_verb)
    return [*adverbs, conjugated, *rest]


def _find_sense_verb(sense_words: Sequence[str]) -> int | None:
    """Return the index of the verb that heads a sense, after any adverbs."""
    for index, word in enumerate(sense_words):
        is_verb = is_lemma(word, PartOfSpeech.VERB) and word not in words.PREPOSITIONS
        if is_verb or not (is_adverb(word) or word == "to"):
            return index if is_verb else None
    return None


def _build_passive(adverbs: list[str], lemma: str, rest: list[str], auxiliaries: str) -> list[str]:
    """A sense with no object has no passive, so it gets an indefinite subject."""
    if not rest or rest[0] not in words.NOUN_MARKERS:
        return ["someone", *adverbs, conjugate_verb(lemma, VerbForm.PAST), *rest]
    agreeing = make_auxiliaries_agree(auxiliaries, is_plural(" ".join(rest)))
    return [*rest, agreeing, *adverbs, conjugate_verb(lemma, VerbForm.PARTICIPLE)]
