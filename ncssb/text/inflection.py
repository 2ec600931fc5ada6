"""Inflected forms from LemmInflect's lexicon, and plurals and indefinite articles from inflect."""

import gzip
import re
from collections import defaultdict
from enum import StrEnum
from functools import cache
from importlib import import_module, metadata
from itertools import pairwise
from pathlib import Path
from typing import Any
lazy from unittest import mock

lazy import lemminflect

from ncssb.text.function_words import PREPOSITIONS
from ncssb.text.normalization import remove_accents


class PartOfSpeech(StrEnum):
    """The open word classes, named as in LemmInflect's lexicon."""

    NOUN = "noun"
    VERB = "verb"
    ADJECTIVE = "adj"
    ADVERB = "adv"


class VerbForm(StrEnum):
    """Verb forms by Penn Treebank tag, in the order of the lexicon's columns."""

    BASE = "VB"
    PAST = "VBD"
    PARTICIPLE = "VBN"
    GERUND = "VBG"
    THIRD_PERSON = "VBZ"


_RESOURCES = "lemminflect/resources"
_BE_ROW = "be,verb,was/were,been,being,is/am/are"  # LemmInflect has this verb in its code alone


class _InflectionTable:
    """LemmInflect's data files. Importing the package itself would import spaCy and torch."""

    def __init__(self) -> None:
        directory = Path(str(metadata.distribution("lemminflect").locate_file(_RESOURCES)))
        lines = gzip.decompress((directory / "infl_lu.csv.gz").read_bytes()).decode().splitlines()
        overrides = (directory / "infl_overrides.csv").read_text(encoding="utf-8")
        self.participles = dict(re.findall(r"(\w+),VBN,(\w+)", overrides))
        self.columns: dict[tuple[str, str], str] = {}
        self.lemmas: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for line in [*lines, _BE_ROW]:
            lemma, part_of_speech, columns = line.split(",", 2)
            self.columns[lemma, part_of_speech] = columns
            for form in columns.replace("/", ",").split(","):
                if form and form != lemma:
                    self.lemmas[form, part_of_speech].append(lemma)


_load_table = cache(_InflectionTable)


def list_lemmas(word: str, part_of_speech: PartOfSpeech) -> list[str]:
    """Return the lemmas of which the lower-case `word` is a form. A lemma lists itself first."""
    table, key = _load_table(), (word, part_of_speech)
    return [word] * (key in table.columns) + list(dict.fromkeys(table.lemmas.get(key, ())))


def is_lemma(word: str, part_of_speech: PartOfSpeech) -> bool:
    """Return whether the lower-case `word` is a base form in this word class."""
    return (word, part_of_speech) in _load_table().columns


def is_known_word(word: str) -> bool:
    """Return whether the lower-case `word` is a form of any open-class word."""
    return any(list_lemmas(word, part_of_speech) for part_of_speech in PartOfSpeech)


@cache
def list_word_forms(word: str, part_of_speech: PartOfSpeech) -> frozenset[str]:
    """Return every form that shares a lemma with `word` in this word class, or none."""
    columns = _load_table().columns
    return frozenset(
        form
        for lemma in list_lemmas(word, part_of_speech)
        for form in (lemma, *re.split("[,/]", columns[lemma, part_of_speech]))
        if form
    )


def _list_verb_columns(lemma: str) -> dict[VerbForm, list[str]]:
    table = _load_table()
    past, participle, *others = table.columns[lemma, PartOfSpeech.VERB].split(",")
    # The table gives "spelt" alone, but a regular past form is always a participle too.
    regular_forms = [word for word in past.split("/") if word.endswith("ed")]
    participles = filter(None, [table.participles.get(lemma), participle or past, *regular_forms])
    columns = (lemma, past, "/".join(participles), *others)
    return {form: column.split("/") for form, column in zip(VerbForm, columns, strict=True)}


def list_verb_forms(word: str, lemma: str | None = None) -> set[VerbForm]:
    """Return the verb forms that `word` can be, of `lemma` or of any verb."""
    return {
        form
        for candidate in list_lemmas(word, PartOfSpeech.VERB)
        if lemma in (None, candidate)
        for form, spellings in _list_verb_columns(candidate).items()
        if word in spellings
    }


def conjugate_verb(lemma: str, form: VerbForm) -> str:
    """Return the given `form` of the verb `lemma`."""
    if is_lemma(lemma, PartOfSpeech.VERB) and (word := _list_verb_columns(lemma)[form][0]):
        return word
    return str(lemminflect.getInflection(lemma, form.value)[0])


@cache
def _load_inflect_engine() -> Any:
    # inflect instruments its functions with run-time type checks, which takes over a second.
    with mock.patch("typeguard.typechecked", lambda function: function):
        return import_module("inflect").engine()


def find_head_noun(phrase: str) -> tuple[int, int]:
    """Return the offsets of a noun phrase's head: the last word before any postmodifier."""
    words = list(re.finditer(r"[^\s-]+", phrase))
    head = words[-1]
    for word, following in pairwise(words):
        is_relative = following[0] in ("who", "that", "which")
        # In "run-down area" the hyphenated compound modifies a later noun.
        is_premodifier = phrase[word.end()] == "-" and " " in phrase[word.end() :]
        if (following[0].lower() in PREPOSITIONS or is_relative) and not is_premodifier:
            head = word
            break
    # In "place isolated from reality" the postmodifier starts with a participle.
    if head not in (words[0], words[-1]) and phrase[head.start() - 1] == " ":
        is_participle = VerbForm.PARTICIPLE in list_verb_forms(head[0])
        if is_participle and not list_lemmas(head[0], PartOfSpeech.NOUN):
            head = words[words.index(head) - 1]
    return head.span()


def is_plural_noun(word: str) -> bool:
    """Return whether `word` is the plural form of a noun."""
    word = word.lower()
    if word in ("people", "cattle", "police"):
        return True
    if word.endswith("ss") or not (lemmas := list_lemmas(word, PartOfSpeech.NOUN)):
        return word.endswith("s") and not word.endswith("ss")
    return lemmas != [word]


def is_plural(phrase: str) -> bool:
    """Return whether the head of the noun phrase `phrase` is plural."""
    return is_plural_noun(phrase[slice(*find_head_noun(phrase))])


@cache
def pluralize(phrase: str) -> str:
    """Return the plural of a noun phrase. A phrase that is plural already is returned as it is.

    Example:
        >>> pluralize("person in charge"), pluralize("hanger-on"), pluralize("new ideas")
        ('people in charge', 'hangers-on', 'new ideas')
    """
    start, end = find_head_noun(phrase)
    noun = phrase[start:end]
    if is_plural_noun(noun):
        return phrase
    plural = _load_inflect_engine().plural_noun(noun.lower())
    shared_length = next(
        (i for i, (a, b) in enumerate(zip(noun.lower(), plural, strict=False)) if a != b), len(noun)
    )
    return phrase[:start] + noun[:shared_length] + str(plural[shared_length:]) + phrase[end:]


def singularize(phrase: str) -> str:
    """Return the singular of a noun phrase. A singular phrase is returned as it is."""
    start, end = find_head_noun(phrase)
    noun = phrase[start:end]
    singular = is_plural_noun(noun) and _load_inflect_engine().singular_noun(noun)
    return phrase[:start] + (singular or noun) + phrase[end:]


@cache
def choose_indefinite_article(phrase: str) -> str:
    """Return "a" or "an", whichever suits the sound that `phrase` starts with."""
    first_word = re.search(r"\d+|[^\W_]\S*", remove_accents(phrase))
    if not first_word:
        return "a"
    engine, word = _load_inflect_engine(), first_word[0]
    spoken = engine.number_to_words(word) if word.isdecimal() and len(word) < 13 else word
    return str(engine.a(spoken)).partition(" ")[0]
