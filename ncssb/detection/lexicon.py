"""The entries that a detector looks for: the built-in lexicon, or a user's completed from it."""

import csv
import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

lazy from nltk.corpus.reader.wordnet import WordNetCorpusReader

from ncssb.detection.usage.inputs import LITERAL_FREQUENCIES
from ncssb.text.entries import OBJECT_SLOTS, expand_entry, split_entry_tokens
from ncssb.text.function_words import ARTICLES, REFLEXIVES
from ncssb.text.tokens import is_word

BUILTIN_LEXICON = Path(__file__).with_name("data") / "lexicon.csv"
_MAX_WORDNET_SENSES = 2


class Category(StrEnum):
    """The role of an idiom in a sentence."""

    VERB = "verb"
    NOUN = "noun"
    ADJECTIVE = "adjective"
    ADVERB = "adverb"
    CLAUSE = "clause"


class LexiconEntry(NamedTuple):
    """An idiom and what is known about it.

    Attributes:
        idiom: The idiom, as the lexicon spells it.
        senses: Phrases that can replace a figurative use, the likeliest first.
        literal: A paraphrase of the literal meaning.
        variants: Further wordings that have the same senses.
        category: The idiom's role, or None to infer it from each match.
        literal_frequency: An index into `LITERAL_FREQUENCIES`, or None if it is unknown.
    """

    idiom: str
    senses: tuple[str, ...] = ()
    literal: str | None = None
    variants: tuple[str, ...] = ()
    category: Category | None = None
    literal_frequency: int | None = None

    @property
    def is_compositional(self) -> bool:
        """Whether the lexicon gives a literal meaning alone, so that no use is figurative."""
        return self.literal is not None and not self.senses


def build_entry_key(idiom: str) -> str:
    """Return the key under which dictionaries' spellings of `idiom` are equal.

    Example:
        >>> build_entry_key("(to) pull somebody's leg") == build_entry_key("Pull someone's leg")
        True
    """
    tokens = [
        "someone" if token in OBJECT_SLOTS else "oneself" if token in REFLEXIVES else token
        for token in split_entry_tokens(expand_entry(idiom)[0])
        if is_word(token)
    ]
    return " ".join(tokens[1:] if len(tokens) > 2 and tokens[0] in ARTICLES else tokens)


@cache
def load_builtin_lexicon() -> tuple[LexiconEntry, ...]:
    """Return the entries of the model-written lexicon that ships with the package."""
    with BUILTIN_LEXICON.open(encoding="utf-8", newline="") as file:
        return tuple(
            LexiconEntry(
                row["idiom"],
                senses=tuple(row["sense"].split("; ")),
                variants=tuple(filter(None, row["variants"].split("; "))),
                category=Category(row["category"]),
                literal_frequency=LITERAL_FREQUENCIES.index(row["literal_frequency"]),
            )
            for row in csv.DictReader(file)
        )


@cache
def _index_builtin_lexicon() -> dict[str, LexiconEntry]:
    entries = load_builtin_lexicon()
    by_variant = {build_entry_key(variant): e for e in entries for variant in e.variants}
    return by_variant | {build_entry_key(entry.idiom): entry for entry in entries}


def find_builtin_entry(idiom: str) -> LexiconEntry | None:
    """Return the built-in entry for `idiom`, in any dictionary's spelling."""
    key, index = build_entry_key(idiom), _index_builtin_lexicon()
    return index.get(key) or index.get(key.removeprefix("to "))


def complete_entry(entry: LexiconEntry) -> LexiconEntry:
    """Fill in what a user's `entry` lacks from the built-in entry for its idiom, if any."""
    builtin = None if entry.is_compositional else find_builtin_entry(entry.idiom)
    if builtin is None:
        return entry
    if entry.senses and entry.senses != builtin.senses:
        return entry._replace(literal_frequency=builtin.literal_frequency)
    return builtin._replace(idiom=entry.idiom, literal=entry.literal)


def look_up_senses(entry: LexiconEntry, wordnet: WordNetCorpusReader) -> LexiconEntry:
    """Return `entry` with WordNet's definitions of the whole phrase as its senses."""
    words = re.split(r"[\s-]+", expand_entry(entry.idiom)[0])
    synsets = (s for separator in ("_", "-", "") for s in wordnet.synsets(separator.join(words)))
    definitions = (re.sub(r"\(.*?\)", "", s.definition()).split(";")[0] for s in synsets)
    senses = (re.sub(r"^(an?|any|the) ", "", " ".join(text.split())) for text in definitions)
    return entry._replace(senses=tuple(dict.fromkeys(filter(None, senses)))[:_MAX_WORDNET_SENSES])


def merge_entries(*lexicons: Iterable[LexiconEntry]) -> list[LexiconEntry]:
    """Return the union of `lexicons`. A later entry replaces an earlier lexicon's for its idiom."""
    merged: list[LexiconEntry] = []
    for lexicon in map(list, lexicons):
        keys = {build_entry_key(entry.idiom) for entry in lexicon} if merged else set()
        merged = lexicon + [entry for entry in merged if build_entry_key(entry.idiom) not in keys]
    return merged
