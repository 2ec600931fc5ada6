"""Gloss context: definitions of the words of the idiom, or of its replacement, as a suffix."""

import re

import polars as pl

from ncssb.context.transforms import extend_context, get_sentence_columns
from ncssb.storage.schemas import SEPARATOR
from ncssb.text.alignment import find_idiom_span, find_replacement_span


def add_glosses(table: pl.DataFrame, lookup: pl.DataFrame, count: int) -> pl.DataFrame:
    """Append a separator and the glosses of its phrase to each sentence's context.

    Args:
        table: Triples or pairs with context columns.
        lookup: A `GLOSSARY` table.
        count: The maximum number of glosses per word.

    Returns:
        `table` with extended context columns. A sentence with no gloss is unchanged.
    """
    glossary = dict(lookup.rows())
    for column, phrases in find_phrases(table).items():
        glosses = (
            "; ".join(gloss for word in split_words(p) for gloss in glossary.get(word, [])[:count])
            for p in phrases
        )
        suffixes = [f" {SEPARATOR} {text}" if text else "" for text in glosses]
        table = extend_context(table, column, after=pl.lit(pl.Series(suffixes, dtype=pl.String)))
    return table


def split_words(phrase: str) -> list[str]:
    """Return the lowercase words of `phrase` that have at least two letters."""
    return re.findall(r"[^\W\d_]{2,}", phrase.lower())


def find_phrases(table: pl.DataFrame) -> dict[str, list[str]]:
    """Find the idiom, or the phrase that replaces it, in each sentence of triples or pairs.

    Returns:
        For each sentence column, one phrase per row. It is empty for plain STS pairs.
    """
    columns = get_sentence_columns(table)
    phrases: dict[tuple[str, str], str] = {}
    rows = table.drop_nulls("idiom").select("idiom", *columns).rows()
    for idiom, idiomatic, *paraphrases in rows:
        span = find_idiom_span(idiom, idiomatic)
        phrases[idiom, idiomatic] = idiomatic[slice(*span)] if span else ""
        for paraphrase in filter(None, paraphrases):
            span = find_replacement_span(idiomatic, paraphrase, idiom)
            phrases[idiom, paraphrase] = paraphrase[span[0] : span[1]] if span else ""
    # A helper pair (E_c, E_i) has a null idiom, but its sentences also occur in idiom pairs.
    phrase_by_sentence = {sentence: phrase for (_, sentence), phrase in phrases.items()}
    return {
        column: [
            phrases.get((idiom, sentence), phrase_by_sentence.get(sentence, ""))
            for idiom, sentence in table["idiom", column].rows()
        ]
        for column in columns
    }
