import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncssb.text.substitution import compile_phrase_regex, substitute

WORDS = st.lists(st.sampled_from(["the", "Cat", "cats", "café", "--", "(sat)", "x.", "\\1"]))


@pytest.mark.parametrize(
    ("phrase", "article"),
    [
        ("hour glass", "an"),
        ("European tour", "a"),
        ("unit test", "a"),
        ("unusual cat", "an"),
        ("one liner", "a"),
    ],
)
def test_substitute_selects_article_by_pronunciation(phrase, article):
    matches = list(compile_phrase_regex("cat").finditer("a cat"))
    assert substitute("a cat", matches, phrase) == f"{article} {phrase}"


@given(WORDS, WORDS, st.sampled_from(["top dog", "c++ (x)", "\\g<0>", "élan"]))
def test_substitute_changes_only_the_phrase(before, after, phrase):
    sentence = " ".join([*before, "leader", *after])
    matches = list(compile_phrase_regex("leader").finditer(sentence))
    assert substitute(sentence, matches, phrase) == " ".join([*before, phrase, *after])
