"""Searching books for plural senses and templates, which the paper's method misses.

A *template* is a sentence with a noun that a rare sense could replace. Its row has the sentence in
`correct` and the noun in `sense`. `extend_bronze` converts these candidates to triples.
"""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ncssb.corpus.cleaning import Book
from ncssb.corpus.sentences import list_sentences
from ncssb.corpus.sharding import read_shard
from ncssb.mining.bronze import Miner, merge_bronze
from ncssb.mining.search import SentenceLimits
from ncssb.storage.enums import Origin
from ncssb.storage.schemas import TRIPLES, conform_to_schema
from ncssb.text.inflection import pluralize

TEMPLATES_PER_NOUN = 16
# One word after an article, followed by a token that ends the noun phrase.
_UNMODIFIED_NOUN = (
    r"(?:^|[ \"“])(?:[Aa]n?|[Tt]he) ([a-z]{3,})"
    r"(?:[.;!?]| (?:is|was|are|were|has|had|will|would|in|at|on|for|with|from|who|which) )"
)
_PROSE_SENTENCE = r"""^["“]?[A-Z][\p{L} ,;'’"“”-]+[.!?]["”]?$"""
_PHRASE_COLUMNS = ("idiom", "literal", "sense")


def search_shard(
    shard: pl.DataFrame, lexicon: pl.DataFrame, packs: Path, limits: SentenceLimits
) -> pl.DataFrame:
    """Apply `search_books` to the books that `shard` lists, read from the directory `packs`."""
    batches = read_shard(shard, packs)
    return merge_candidates(pl.concat(search_books(books, lexicon, limits) for books in batches))


def search_books(
    books: Sequence[Book], lexicon: pl.DataFrame, limits: SentenceLimits
) -> pl.DataFrame:
    """Find the candidates for extending Bronze.

    Args:
        books: The books to search.
        lexicon: A table with the schema `LEXICON`.
        limits: The bounds on the length of a sentence.

    Returns:
        A `TRIPLES` table with the origins `PLURAL` and `TEMPLATE`.
    """
    candidates = [_mine_plurals(books, lexicon, limits), _find_templates(books, limits)]
    return merge_candidates(pl.concat(conform_to_schema(rows, TRIPLES) for rows in candidates))


def merge_candidates(candidates: pl.DataFrame) -> pl.DataFrame:
    """Deduplicate `candidates`, and keep at most `TEMPLATES_PER_NOUN` templates for each noun.

    The result does not depend on how the books were sharded.
    """
    sample_rank = pl.col("correct").hash().rank("ordinal").over("sense", "origin")
    return merge_bronze(candidates).filter(
        (pl.col("origin") != Origin.TEMPLATE) | (sample_rank <= TEMPLATES_PER_NOUN)
    )


def list_senses(lexicon: pl.DataFrame) -> pl.DataFrame:
    """Return one row for each sense in `lexicon`, with `idiom`, `literal` and `sense`."""
    return lexicon.explode("senses").select("idiom", "literal", sense="senses").drop_nulls("sense")


def _mine_plurals(
    books: Sequence[Book], lexicon: pl.DataFrame, limits: SentenceLimits
) -> pl.DataFrame:
    """Mine the plural of each sense. The result's `idiom` and `sense` keep the lexicon's forms."""
    senses = list_senses(lexicon)
    forms = senses.with_columns(
        pl.Series(
            f"{name}_form", [phrase and pluralize(phrase) for phrase in senses[name]], pl.String
        )
        for name in _PHRASE_COLUMNS
    ).filter(pl.col("sense_form") != pl.col("sense"))
    if forms.is_empty():
        return pl.DataFrame(schema=TRIPLES)
    substitutions = forms.select(
        idiom="idiom_form", literal="literal_form", senses=pl.concat_list("sense_form")
    )
    return (
        Miner(substitutions, limits)
        .mine(books)
        .rename({"idiom": "idiom_form", "sense": "sense_form"})
        .join(forms, on=["idiom_form", "sense_form"])
        .with_columns(origin=pl.lit(Origin.PLURAL))
    )


def _find_templates(books: Sequence[Book], limits: SentenceLimits) -> pl.DataFrame:
    text = pl.col("text")
    return (
        list_sentences(books)
        .with_columns(previous=text.shift(1).over("book"), next=text.shift(-1).over("book"))
        .filter(text.str.len_chars() <= limits.max_characters)
        .filter(text.str.count_matches(" ", literal=True) + 1 >= limits.min_words)
        .filter(text.str.contains(_PROSE_SENTENCE))
        .with_columns(sense=text.str.extract(_UNMODIFIED_NOUN))
        .filter(text.str.to_lowercase().str.count_matches(pl.col("sense"), literal=True) == 1)
        .with_columns(id=text.hash().cast(pl.String), correct=text, origin=pl.lit(Origin.TEMPLATE))
    )
