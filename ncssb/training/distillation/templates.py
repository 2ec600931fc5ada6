"""Template sentences for the idioms that a corpus has too few uses of."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

from ncssb.detection.detections import Detection, replace_detections
from ncssb.detection.lexicon import Category, LexiconEntry, find_builtin_entry
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.text import function_words as words
from ncssb.text.entries import expand_entry, is_slot, split_entry_tokens
from ncssb.text.inflection import (
    PartOfSpeech,
    VerbForm,
    choose_indefinite_article,
    conjugate_verb,
    is_lemma,
    is_plural,
    is_plural_noun,
)
from ncssb.text.matching import PhraseMatch
from ncssb.text.patterns import starts_with_verb
from ncssb.text.spans import SpanContext

_TEMPLATES = Path(__file__).with_name("templates.toml")
_PEOPLE = ("him", "her", "them", "us", "me", "the public")
_POSSESSIVES = ("his", "her", "their", "our", "my")
_SLOT_FILLERS = {
    **dict.fromkeys(("someone", "somebody", "sb"), _PEOPLE),
    **dict.fromkeys(("something", "sth"), ("it", "the plan", "the problem")),
    **dict.fromkeys(("someone's", "somebody's", "sb's", "one's", "your"), _POSSESSIVES),
    "something's": ("its",),
    "oneself": ("himself", "herself", "themselves"),
}


def infer_category(entry: LexiconEntry) -> Category:
    """Return the category of `entry`, of its built-in counterpart, or the one its words suggest."""
    if category := entry.category or getattr(find_builtin_entry(entry.idiom), "category", None):
        return category
    first, *rest = tokens = split_entry_tokens(expand_entry(entry.idiom)[0].removeprefix("to "))
    if first in words.SUBJECT_PRONOUNS or (words.AUXILIARIES - {"'s"}).intersection(rest):
        return Category.CLAUSE
    if first in words.PREPOSITIONS or "as" in tokens:
        return Category.ADJECTIVE
    # Many nouns are verbs too, so "fish story" needs evidence of being a verb phrase.
    has_complement = any(t in words.FUNCTION_WORDS - {"of"} or is_slot(t) for t in rest)
    is_verb = has_complement or is_plural_noun(tokens[-1]) or not is_lemma(first, PartOfSpeech.NOUN)
    has_verbal_sense = any(starts_with_verb(sense.split()) for sense in entry.senses)
    return (
        Category.VERB
        if starts_with_verb(tokens) and is_verb and has_verbal_sense
        else Category.NOUN
    )


def generate_template_uses(
    pipeline: DetectionPipeline, entry_index: int, rng: Random
) -> Iterator[tuple[SpanContext, str]]:
    """Yield each template of an entry's category with the idiom in it, and its rewrite.

    The order and the slot fillers are random. The rewrite has the entry's first sense, since a
    template has no context to choose by. A sentence that the matcher does not find is skipped.
    """
    entry = pipeline.entries[entry_index]
    templates = _load_templates()[infer_category(entry)]
    for template in rng.sample(templates, len(templates)):
        text = template.format_map(_list_forms(fill_wording(entry, rng), rng))
        text = text[0].upper() + text[1:]
        matches = (m for m in pipeline.matcher.find_matches(text) if m.entry_index == entry_index)
        if match := next(matches, None):
            context = SpanContext.from_span(text, (match.start, match.end))
            yield context, _rewrite_match(text, match, entry)


def fill_wording(entry: LexiconEntry, rng: Random) -> str:
    """Return the fullest wording of `entry`, with a random filler in each slot."""
    tokens = expand_entry(entry.idiom)[0].split()
    return " ".join(rng.choice(_SLOT_FILLERS.get(t.replace("’", "'"), (t,))) for t in tokens)


@cache
def _load_templates() -> dict[str, list[str]]:
    return tomllib.loads(_TEMPLATES.read_text(encoding="utf-8"))


def _list_forms(phrase: str, rng: Random) -> dict[str, str]:
    """Return the value of each template field."""
    is_determined = phrase.split()[0] in words.DETERMINERS | words.POSSESSIVES
    article = "the" if is_plural(phrase) else rng.choice(["the", choose_indefinite_article(phrase)])
    forms = {"phrase": phrase, "noun": phrase if is_determined else f"{article} {phrase}"}
    verb_phrase = phrase.removeprefix("to ")
    return forms | {form: _conjugate_phrase(verb_phrase, form) for form in VerbForm}


def _conjugate_phrase(phrase: str, form: VerbForm) -> str:
    verb, space, rest = phrase.partition(" ")
    if verb == "not" and form in (VerbForm.PAST, VerbForm.THIRD_PERSON):
        return f"{conjugate_verb('do', form)} {phrase}"
    if verb in words.NEGATIONS:
        return f"{verb} {_conjugate_phrase(rest, form)}"
    return conjugate_verb(verb.lower(), form) + space + rest


def _rewrite_match(text: str, match: PhraseMatch, entry: LexiconEntry) -> str:
    detection = Detection(match, entry, 1.0, entry.senses[:1], (1.0,))
    return replace_detections(text, [(detection, entry.senses[0])])
