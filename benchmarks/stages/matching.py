"""`IdiomMatcher` against spaCy's Matcher, with the built-in lexicon, in CPU time."""

import json
import time
from pathlib import Path

lazy import spacy
lazy from spacy.language import Language
lazy from spacy.matcher import Matcher

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    build_call_command,
    measure_command,
    print_comparison,
    time_computation,
)
from ncssb.detection.lexicon import load_builtin_lexicon
from ncssb.text.entries import is_slot, validate_entry
from ncssb.text.function_words import FUNCTION_WORDS
from ncssb.text.matching import IdiomMatcher

SENTENCE_COUNTS = (1_000, 10_000)


def run_benchmark(context: BenchmarkContext) -> None:
    for count in SENTENCE_COUNTS:
        path = context.write_sentences(count)
        ours, reference = (
            measure_command(build_call_command(function, path))
            for function in (match_with_ncssb, match_with_spacy)
        )
        print_comparison("Matching", f"{count:,} sentences", "library", ours, reference)


def match_with_ncssb(path: str) -> None:
    texts = json.loads(Path(path).read_text())
    matcher = IdiomMatcher((entry.idiom, *entry.variants) for entry in load_builtin_lexicon())
    with time_computation(time.process_time):
        for text in texts:
            matcher.find_matches(text)


def match_with_spacy(path: str) -> None:
    """Time the Matcher alone. Unlike ncssb's, its tokenization is not timed."""
    nlp, matcher = build_spacy_matcher()
    documents = list(nlp.pipe(map(str.lower, json.loads(Path(path).read_text()))))
    with time_computation(time.process_time):
        for document in documents:
            matcher(document)


def build_spacy_matcher() -> tuple[Language, Matcher]:
    """Return a lemmatizer, and the built-in entries as lemma patterns with slots and modifiers.

    The patterns match lower-case text, and a match's label is its entry's index.
    """
    nlp = spacy.blank("en")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"})
    nlp.initialize()

    def build_pattern(tokens: tuple[str, ...]) -> list[dict[str, str]]:
        pattern = []
        for index, token in enumerate(tokens):
            if is_slot(token):
                pattern.append({"OP": "{1,3}"} if index else {})
                continue
            if index and tokens[index - 1] in FUNCTION_WORDS and token not in FUNCTION_WORDS:
                pattern.append({"OP": "?"})
            pattern.append({"LEMMA": nlp(token)[0].lemma_})
        return pattern

    matcher = Matcher(nlp.vocab)
    for entry_index, entry in enumerate(load_builtin_lexicon()):
        wordings = (w for text in (entry.idiom, *entry.variants) for w in validate_entry(text))
        matcher.add(str(entry_index), list(map(build_pattern, wordings)))
    return nlp, matcher
