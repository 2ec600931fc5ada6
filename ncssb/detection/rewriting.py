"""Inflecting a sense so that it can replace a match and leave the sentence grammatical."""

import re
from collections.abc import Sequence

from ncssb.detection.lexicon import Category, LexiconEntry
from ncssb.detection.slots import fill_slots
from ncssb.detection.verb_agreement import (
    conjugate_for_subject,
    find_verb_form,
)
from ncssb.detection.verb_phrases import find_idiom_verb, inflect_verb_phrase
from ncssb.text import function_words as words
from ncssb.text.entries import expand_entry, is_slot, split_entry_tokens
from ncssb.text.gaps import is_adverb
from ncssb.text.inflection import (
    PartOfSpeech,
    VerbForm,
    conjugate_verb,
    is_plural_noun,
    list_lemmas,
    list_verb_forms,
    pluralize,
    singularize,
)
from ncssb.text.matching import PhraseMatch
from ncssb.text.patterns import Gap
from ncssb.text.spans import Span
from ncssb.text.tokens import split_tokens

_CONTEXT_CHARACTERS = 120
_CLITIC = re.compile(r"n['’]t|['’]\w+", re.IGNORECASE)
_CONTRACTED_MODAL = re.compile(r"\b(?:wo|ca)$", re.IGNORECASE)
_DEFINITE_ARTICLE = re.compile(r"\bthe\s+$", re.IGNORECASE)
_NEGATED_DO = re.compile(r"(?<=\w )(does|did|do)(n['’]t| not)\s+$", re.IGNORECASE)


def build_replacement(
    text: str, match: PhraseMatch, entry: LexiconEntry, sense: str
) -> tuple[Span, str]:
    """Return the span of `text` to replace and its replacement, for `match` to mean `sense`.

    The span is the match's, unless an auxiliary before it must change too: "did not lose face"
    gives "was not humiliated". A possessive also replaces an article: "the apple of her eye" gives
    "her favourite person".
    """
    start, phrase = match.start, inflect_sense(text, match, entry, sense)
    offset = max(0, start - _CONTEXT_CHARACTERS)
    has_possessor = sense.startswith(("someone's ", "one's "))
    if has_possessor and (article := _DEFINITE_ARTICLE.search(text, offset, start)):
        start = article.start()
    if clitic := _CLITIC.fullmatch(text, *match.parts[0].span):
        first_word, space, rest = phrase.partition(" ")
        if first_word in (match.parts[0].tokens[0], clitic[0]):
            phrase = clitic[0] + space + rest
        elif modal := _CONTRACTED_MODAL.search(text, offset, start):
            start, phrase = (
                modal.start(),
                f"{'will' if modal[0].lower() == 'wo' else 'can'} {phrase}",
            )
        else:
            phrase = f" {phrase}"
    elif phrase.startswith("be ") and (auxiliary := _NEGATED_DO.search(text, offset, start)):
        start, subject = auxiliary.start(), split_tokens(text[offset : auxiliary.start()])
        form, _ = find_verb_form(auxiliary[1].lower(), "do", ["it"])
        be = conjugate_for_subject("be", form, True, subject)
        phrase = be + (" not" if be == "am" else auxiliary[2]) + phrase.removeprefix("be")
    return (start, match.end), phrase


def inflect_sense(text: str, match: PhraseMatch, entry: LexiconEntry, sense: str) -> str:
    """Return `sense` with the tense, number and slot fillers of `match` in `text`.

    Example:
        For "He was pulling my leg" and the sense "tease someone", it returns "teasing me".
    """
    preceding = split_tokens(text[max(0, match.start - _CONTEXT_CHARACTERS) : match.start])
    sense_words = sense.removeprefix("(to) ").split()
    verb = find_idiom_verb(match, entry, sense_words, preceding)
    if verb and sense_words[0] == "to" and match.pattern.tokens[0] != "to":
        del sense_words[0]
    wordings = " ".join((entry.idiom, *entry.variants))
    sense_words = fill_slots(sense_words, text, match, wordings, preceding, verb is not None)
    sense_words = sense_words or [sense]
    if verb is None:
        sense_words = _inflect_noun_phrase(text, match, entry, sense_words, preceding)
    sense_words = _carry_modifiers(text, match, sense_words)
    if verb is not None:
        sense_words = inflect_verb_phrase(text, match, verb, sense_words, preceding)
    elif entry.category is Category.CLAUSE:
        sense_words = _carry_tense(match, sense_words)
    return " ".join(sense_words)


def _inflect_noun_phrase(
    text: str,
    match: PhraseMatch,
    entry: LexiconEntry,
    sense_words: list[str],
    preceding: Sequence[str],
) -> list[str]:
    first_token = match.pattern.tokens[0]
    if entry.category not in (Category.NOUN, None) or first_token in words.PREPOSITIONS:
        return sense_words
    has_article = sense_words[0] in words.ARTICLES and len(sense_words) > 1
    article, noun_phrase = sense_words[: int(has_article)], " ".join(sense_words[has_article:])
    if first_token in words.ARTICLES:
        is_determined = noun_phrase.split()[0] in words.FUNCTION_WORDS | {"something", "everything"}
        if not article and entry.category is None and not is_determined:
            article = [text[slice(*match.parts[0].span)].lower()]
    elif preceding[-1:] != ["of"] and (
        split_entry_tokens(expand_entry(entry.idiom)[0])[0] in words.ARTICLES
        or words.NOUN_MARKERS.intersection(preceding[-2:])
    ):
        article = []  # the text has a determiner of its own
    # The head of "pain in the neck" is before the preposition.
    for word, part in match.list_words():
        if word in words.PREPOSITIONS:
            break
        if text.startswith(("'", "’"), part.span[1]) and part.span[1] < match.end:
            continue  # the possessor in "fools' paradise" is not the head
        if part.tokens[0] != word and word not in words.FUNCTION_WORDS and not is_slot(word):
            if is_plural_noun(part.tokens[0]) and not is_plural_noun(word):
                return [*(a for a in article if a == "the"), *pluralize(noun_phrase).split()]
            if is_plural_noun(word) and not is_plural_noun(part.tokens[0]):
                noun_phrase = singularize(noun_phrase)
    return [*article, *noun_phrase.split()]


def _carry_modifiers(text: str, match: PhraseMatch, sense_words: list[str]) -> list[str]:
    """Keep a negation always, and another inserted word where the sense has a position for it."""
    for element, tokens, span in match.parts:
        if element not in (Gap.DETERMINER, Gap.MODIFIER) or tokens == ("proverbial",):
            continue
        article = next((i for i, word in enumerate(sense_words) if word in words.ARTICLES), None)
        if words.NEGATIONS.intersection(tokens):
            if article is not None and tokens == ("no",):
                sense_words[article] = "no"
            else:
                sense_words.insert(0, "never")
        elif element is Gap.MODIFIER:
            modifier = text[slice(*span)]
            if tokens[-1].endswith("ly") and is_adverb(tokens[-1]):
                sense_words.insert(0, modifier)
            elif article is not None and not is_adverb(tokens[-1]):
                sense_words.insert(article + 1, modifier)
    return sense_words


def _carry_tense(match: PhraseMatch, sense_words: list[str]) -> list[str]:
    """Put a clause's verb in the past tense, if the text did that to the idiom's."""
    if any(
        part.tokens[0] != word and VerbForm.PAST in list_verb_forms(part.tokens[0])
        for word, part in match.list_words()
    ):
        for index, word in enumerate(sense_words[1:], start=1):
            forms = list_verb_forms(word)
            follows_subject = (
                sense_words[index - 1] not in words.FUNCTION_WORDS - words.SUBJECT_PRONOUNS
            )
            if word in ("is", "are"):
                sense_words[index] = "was" if word == "is" else "were"
                break
            if follows_subject and forms & {VerbForm.BASE, VerbForm.THIRD_PERSON}:
                lemma = list_lemmas(word, PartOfSpeech.VERB)[0]
                sense_words[index] = conjugate_verb(lemma, VerbForm.PAST)
                break
    return sense_words
