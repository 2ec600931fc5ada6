"""Reading examples of an idiom's usage: a plain table, or either of SemEval's formats."""

import logging
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ncssb.errors import InputError
from ncssb.sources.lexicon import raise_on_unmatchable_idioms
from ncssb.sources.semeval import read_example_rows
from ncssb.sources.semeval.rows import read_english_rows
from ncssb.sources.spreadsheet import Column, optional, raise_on_invalid_rows
from ncssb.text.alignment import find_replacement_span
from ncssb.text.inflection import is_plural, singularize
from ncssb.text.matching import find_idiom
from ncssb.text.normalization import normalize_phrase

logger = logging.getLogger(__name__)

_COLUMNS = {
    "idiom": Column("mwe1?|idioms?|phrase|expression"),
    "sentence": optional("sentence|text|example", suggestions=("sentence",)),
    "target": optional("target"),
    "sentence_1": optional("sentence1"),
    "sentence_2": optional("sentence2"),
    "label": optional("label|usage", suggestions=("label",)),
    "sense": optional("sense|meaning"),
}
_LABELS = {"figurative": True, "idiomatic": True, "literal": False, "name": False}
_SUBTASK_A_LABELS = {"0": True, "0.0": True, "1": False, "1.0": False}


class UsageExample(NamedTuple):
    """A sentence that contains an idiom, and what the idiom means there.

    Attributes:
        idiom: The idiom.
        sentence: The sentence.
        is_figurative: The label. None if the example gives a paraphrase instead.
        paraphrase: The idiom's meaning in this sentence, if the example gives it.
    """

    idiom: str
    sentence: str
    is_figurative: bool | None
    paraphrase: str | None = None


def read_usage_examples(path: Path) -> list[UsageExample]:
    """Read a table of `idiom, sentence, label`, or SemEval's Subtask A or B training format.

    Raises:
        InputError: The table is malformed, a label is unknown, or a plain table's sentence does
            not contain its idiom.
    """
    table = read_english_rows(path, _COLUMNS)
    if table["sentence_1"].count():
        triples = read_example_rows(path).unique(
            ["idiom", "idiomatic", "correct"], maintain_order=True
        )
        examples = convert_triples(triples)
        _log_skipped_rows(path, len(triples) - len(examples), "no phrase replaces the idiom")
        return examples
    is_subtask_a = bool(table["target"].count())
    if not table["label"].count() or not (is_subtask_a or table["sentence"].count()):
        raise InputError(f"{path}: needs the columns idiom, sentence and label, filled in.")
    labels = _SUBTASK_A_LABELS if is_subtask_a else _LABELS
    table = table.with_columns(
        sentence=pl.coalesce("target", "sentence"),
        is_figurative=pl.col("label").str.to_lowercase().replace_strict(labels, default=None),
    )
    for column in ("sentence", "label"):
        missing = table.filter(pl.col(column).is_null())
        raise_on_invalid_rows(path, missing, f"has nothing in column '{column}'")
    expected = "0 (idiomatic) or 1 (literal)" if is_subtask_a else "figurative or literal"
    unknown = table.filter(pl.col("is_figurative").is_null())
    raise_on_invalid_rows(path, unknown, f"the label is '{{label}}', but must be {expected}")
    raise_on_unmatchable_idioms(path, table, "idiom")
    has_idiom = pl.Series([bool(find_idiom(*row)) for row in table["idiom", "sentence"].rows()])
    if is_subtask_a:  # the published files have a few such rows
        _log_skipped_rows(path, len(table) - int(has_idiom.sum()), "the sentence lacks the idiom")
    else:
        raise_on_invalid_rows(path, table.filter(~has_idiom), "the sentence lacks '{idiom}'")
    rows = table.filter(has_idiom)["idiom", "sentence", "is_figurative", "sense"].rows()
    return [UsageExample(*row) for row in rows]


def convert_triples(triples: pl.DataFrame) -> list[UsageExample]:
    """Return an example for each distinct E, whose paraphrase is the idiom's replacement in E_c."""
    examples = []
    for idiom, idiomatic, correct in dict.fromkeys(triples["idiom", "idiomatic", "correct"].rows()):
        span = find_replacement_span(idiomatic, correct, idiom)
        matches = find_idiom(idiom, idiomatic)
        if span is None or not matches:
            continue
        paraphrase = normalize_phrase(correct[slice(*span)].lower())
        if is_plural(idiomatic[matches[0].start : matches[0].end]) and not is_plural(idiom):
            paraphrase = singularize(paraphrase)
        examples.append(UsageExample(idiom, idiomatic, None, paraphrase))
    return examples


def _log_skipped_rows(path: Path, count: int, reason: str) -> None:
    if count:
        logger.warning("%s: left out %d examples in which %s.", path, count, reason)
