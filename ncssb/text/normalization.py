"""Normalization of idioms and other phrases, for strings and for polars columns."""

import re
import unicodedata

lazy import polars as pl

# Python counts U+001C to U+001F as whitespace, and polars does not.
_WHITESPACE = r"\s\x1c-\x1f"
_HYPHENS = r"\-‐‑"
_WORD_SEPARATORS = re.compile(f"[{_WHITESPACE}{_HYPHENS}]+")


def normalize_phrase(phrase: str) -> str:
    """Return `phrase` with single spaces and straight apostrophes. Case and hyphens are kept."""
    return " ".join(phrase.replace("’", "'").split())


def normalize_idiom(idiom: str) -> str:
    """Return the key under which all spellings of `idiom` are equal.

    Example:
        >>> normalize_idiom(" Cat’s-Paw ")
        "cat's paw"
    """
    return normalize_phrase(_WORD_SEPARATORS.sub(" ", idiom.lower()))


def normalize_phrase_column(phrases: pl.Expr) -> pl.Expr:
    """Return an expression that applies `normalize_phrase` to each value. Nulls stay null."""
    single_spaced = phrases.str.replace_all(f"[{_WHITESPACE}]+", " ")
    return single_spaced.str.strip_chars().str.replace_all("’", "'")


def normalize_idiom_column(idioms: pl.Expr) -> pl.Expr:
    """Return an expression that applies `normalize_idiom` to each value. Nulls stay null."""
    lowercase = idioms.str.to_lowercase()
    return normalize_phrase_column(lowercase.str.replace_all(_WORD_SEPARATORS.pattern, " "))


def fold_for_search(texts: pl.Expr) -> pl.Expr:
    """Return an expression that folds case, apostrophes and hyphens for a substring search.

    Unlike `normalize_idiom_column`, it expects single-spaced `texts`, which makes it faster, and
    it turns the dash "--" into two spaces, so that a phrase does not match across a dash.
    """
    lowercase = texts.str.to_lowercase()
    return lowercase.str.replace_all("’", "'").str.replace_all(f"[{_HYPHENS}] ?", " ")


def remove_accents(text: str) -> str:
    """Return `text` without diacritics, whether they are precomposed or combining."""
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
