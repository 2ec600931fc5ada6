"""The usage classifier's training examples, from tables of labeled sentences."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from ncssb.detection.detections import Occurrence
from ncssb.detection.lexicon import (
    LexiconEntry,
    build_entry_key,
    find_builtin_entry,
    load_builtin_lexicon,
)
from ncssb.detection.usage.inputs import LabeledUsage, Usage
from ncssb.text.matching import IdiomMatcher, find_idiom
from ncssb.text.spans import SpanContext

TRAINING_SENTENCES = Path(__file__).parents[1] / "data" / "training_sentences.csv"
# The compounds of Subtask A's training data that are among MAGPIE's test idioms.
_MAGPIE_TEST_COMPOUNDS = ("couch potato", "shrinking violet")


def list_magpie_examples(usages: pl.DataFrame) -> list[LabeledUsage]:
    """Return an example for each row of a `USAGES` table whose idioms are in the built-in lexicon.

    The classifier gets what the matcher finds at the labeled span, as it will in use. A sentence
    that the matcher misses keeps its labeled span, and counts as a varied wording.
    """
    entries = load_builtin_lexicon()
    matcher = IdiomMatcher((entry.idiom, *entry.variants) for entry in entries)
    examples = []
    for idiom, text, start, end, label in usages.drop("split").iter_rows():
        matches = (m for m in matcher.find_matches(text) if m.start < end and m.end > start)
        if match := next(matches, None):
            usage = Occurrence(text, match, entries[match.entry_index]).build_usage()
        else:
            entry = find_builtin_entry(idiom) or LexiconEntry(idiom)
            context = SpanContext.from_span(text, (start, end))
            usage = Usage(context, next(iter(entry.senses), None), entry.literal_frequency, True)
        examples.append(LabeledUsage(idiom, usage, label))
    return examples


def list_compound_examples(usages: pl.DataFrame, lexicon: pl.DataFrame) -> list[LabeledUsage]:
    """Return examples for the rows of Subtask A whose compound has a sense in `lexicon`.

    The other compounds are never figurative. The lexicon tells that, and learning it from the
    text would make the classifier call any unfamiliar compound literal.
    """
    senses = {build_entry_key(i): tuple(s) for i, s in lexicon["idiom", "senses"].rows() if s}
    rows = usages["idiom", "text", "is_figurative"].rows()
    return _locate_examples(
        (LexiconEntry(idiom, senses[key]), text, label)
        for idiom, text, label in rows
        if (key := build_entry_key(idiom)) in senses
    )


def list_written_examples(path: Path = TRAINING_SENTENCES) -> list[LabeledUsage]:
    """Return the model-written examples, which contrast both uses of each idiom, and names.

    Their labels are balanced by design, so they carry no literal frequency.
    """

    def build_entry(idiom: str, sense: str) -> LexiconEntry:
        builtin = find_builtin_entry(idiom)
        return LexiconEntry(idiom, (sense,) if sense else builtin.senses if builtin else ())

    with path.open(encoding="utf-8", newline="") as file:
        return _locate_examples(
            (build_entry(row["idiom"], row["sense"]), row["sentence"], row["label"] == "figurative")
            for row in csv.DictReader(file)
        )


def exclude_idioms(examples: Sequence[LabeledUsage], idioms: Iterable[str]) -> list[LabeledUsage]:
    """Remove the examples of the evaluation `idioms`, and of MAGPIE's test idioms."""
    excluded = {build_entry_key(idiom) for idiom in {*idioms, *_MAGPIE_TEST_COMPOUNDS}}
    kept = {i for i in {e.idiom for e in examples} if build_entry_key(i) not in excluded}
    return [example for example in examples if example.idiom in kept]


def _locate_examples(rows: Iterable[tuple[LexiconEntry, str, bool]]) -> list[LabeledUsage]:
    return [
        LabeledUsage(entry.idiom, Occurrence(text, matches[0], entry).build_usage(), label)
        for entry, text, label in rows
        if (matches := find_idiom(entry.idiom, text))
    ]
