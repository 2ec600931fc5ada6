import pytest

from ncssb.text.inflection import (
    VerbForm,
    choose_indefinite_article,
    conjugate_verb,
    pluralize,
    singularize,
)

NOUN_PHRASES = [
    ("person in charge", "people in charge"),
    ("source of fortune", "sources of fortune"),
    ("hanger-on", "hangers-on"),
    ("run-down area", "run-down areas"),
    ("midlife crisis", "midlife crises"),
    ("golden calf", "golden calves"),
    ("unlikely story", "unlikely stories"),
    ("boss", "bosses"),
]


@pytest.mark.parametrize(("singular", "plural"), NOUN_PHRASES)
def test_number_changes_on_the_head_noun(singular, plural):
    assert (pluralize(singular), singularize(plural)) == (plural, singular)
    assert (pluralize(plural), singularize(singular)) == (plural, singular)


@pytest.mark.parametrize(
    "expected",
    ["a U-turn", "an F-bomb", "a UN envoy", "an hour", "an X factor", "an élan", "an 11th hour"],
)
def test_indefinite_article_follows_the_sound(expected):
    article, _, phrase = expected.partition(" ")
    assert choose_indefinite_article(phrase) == article


def test_conjugate_verb_knows_irregular_forms():
    assert [conjugate_verb("go", form) for form in VerbForm] == [
        "go",
        "went",
        "gone",
        "going",
        "goes",
    ]
