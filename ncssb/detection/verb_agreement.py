"""Giving a sense's verb the form that the idiom's verb has in its sentence."""

from collections.abc import Sequence
from itertools import takewhile

from ncssb.text import function_words as words
from ncssb.text.gaps import is_adverb
from ncssb.text.inflection import VerbForm, conjugate_verb, is_plural_noun, list_verb_forms
from ncssb.text.tokens import is_word

_TAKE_BASE_FORM = (
    words.MODALS | words.DO_FORMS | {"to", "let", "please", "better", "rather", "need", "dare"}
)
_TAKE_PARTICIPLE = words.BE_FORMS | words.HAVE_FORMS | {"get", "gets", "got", "getting"}
_MAX_GOVERNOR_DISTANCE = 12
_MAX_CAUSATIVE_DISTANCE = 4


def find_verb_form(verb: str, lemma: str, preceding: Sequence[str]) -> tuple[VerbForm, bool]:
    """Determine the form of `verb` from its spelling and the tokens before it.

    Returns:
        The form, and whether the verb is finite, so that it agrees with a subject.
    """
    forms = list_verb_forms(verb, lemma) or {VerbForm.BASE}
    clause = [t for t in takewhile(is_word, reversed(preceding)) if not is_adverb(t)]
    if clause and clause[0] in ("and", "or"):  # the verb shares the auxiliary of an earlier one
        governors = _TAKE_BASE_FORM | words.HAVE_FORMS
        clause = [t for t in clause[:_MAX_GOVERNOR_DISTANCE] if t in governors][:1] or clause
    elif len(clause) > 1 and clause[0] in words.SUBJECT_PRONOUNS | words.OBJECT_PRONOUNS:
        is_question = clause[1] in words.AUXILIARIES and (len(clause) == 2 or clause[2][:2] == "wh")
        if is_question or clause[1] in ("let", "make", "made", "help"):
            del clause[0]
    elif "let" in clause[1:_MAX_CAUSATIVE_DISTANCE] and clause[0] not in words.AUXILIARIES:
        clause = ["let"]  # as in "let my imagination run riot"
    governor = clause[0] if clause else None
    takes_base_form = governor is None or governor in _TAKE_BASE_FORM
    if VerbForm.PARTICIPLE in forms and governor in _TAKE_PARTICIPLE:
        return VerbForm.PARTICIPLE, False
    if VerbForm.BASE in forms and (takes_base_form or governor == "'d"):
        return VerbForm.BASE, False
    for form in (VerbForm.PAST, VerbForm.THIRD_PERSON, VerbForm.BASE):
        if form in forms:
            return form, True
    return forms.pop(), False


def conjugate_for_subject(
    lemma: str, form: VerbForm, is_finite: bool, preceding: Sequence[str]
) -> str:
    """Conjugate `lemma`. A finite form of "be" agrees with the subject that ends `preceding`."""
    if lemma != "be" or not is_finite:
        return conjugate_verb(lemma, form)
    subject = next((t for t in reversed(preceding) if is_word(t) and not is_adverb(t)), "")
    if form is VerbForm.PAST:
        is_plural = subject in ("we", "you", "they") or (
            subject not in words.FUNCTION_WORDS and is_plural_noun(subject)
        )
        return "were" if is_plural else "was"
    return "is" if form is VerbForm.THIRD_PERSON else "am" if subject == "i" else "are"


def make_auxiliaries_agree(auxiliaries: str, is_plural: bool) -> str:
    """Return `auxiliaries`, such as "have been", for a singular or plural subject."""
    first, space, rest = auxiliaries.partition(" ")
    for singular, plural in (("is", "are"), ("was", "were"), ("has", "have")):
        if first.lower() in (singular, plural):
            first = plural if is_plural else singular
    return first + space + rest
