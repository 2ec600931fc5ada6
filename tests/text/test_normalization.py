import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ncssb.text.normalization import (
    fold_for_search,
    normalize_idiom,
    normalize_idiom_column,
    normalize_phrase,
    normalize_phrase_column,
)

WHITESPACE = "".join(chr(code) for code in range(0x3001) if chr(code).isspace())
TEXTS = st.text(
    st.sampled_from("aBÉéİΣß3.") | st.sampled_from("'’-‐‑—") | st.sampled_from(WHITESPACE)
)
WORDS = st.lists(st.sampled_from(["top", "dog", "cat's", "café"]), min_size=1)


def evaluate_expression(build_expression, text):
    return pl.select(build_expression(pl.lit(text, pl.String))).item()


def test_normalize_phrase_keeps_case_and_hyphens():
    assert normalize_phrase(" Cat’s-Paw \n now") == "Cat's-Paw now"


@given(WORDS, st.sampled_from([" ", "-", "‐", "‑", " - ", "\r\n  ", "\u00a0"]))
def test_normalize_idiom_maps_all_spellings_to_one_key(words, separator):
    spelling = separator.join(words).upper().replace("'", "’")
    assert normalize_idiom(f" {spelling} ") == " ".join(words)


@pytest.mark.parametrize("normalize", [normalize_phrase, normalize_idiom])
@given(text=TEXTS)
def test_normalization_is_idempotent(normalize, text):
    assert normalize(normalize(text)) == normalize(text)


@given(TEXTS)
@example("A".join(WHITESPACE))
def test_column_expressions_equal_string_functions(text):
    assert evaluate_expression(normalize_phrase_column, text) == normalize_phrase(text)
    assert evaluate_expression(normalize_idiom_column, text) == normalize_idiom(text)


@pytest.mark.parametrize("build_expression", [normalize_phrase_column, normalize_idiom_column])
def test_column_expressions_preserve_null(build_expression):
    assert evaluate_expression(build_expression, None) is None


def test_fold_for_search_distinguishes_dash_from_hyphen():
    folded = evaluate_expression(fold_for_search, "Cat’s-Paw, top- dog, top--dog")
    assert folded == "cat's paw, top dog, top  dog"
