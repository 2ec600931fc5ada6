import pytest

from ncssb.tiers.holdout import hold_out_idioms
from tests.tables import make_pairs, make_triples

UNRELATED = {"idiom": "red tape", "idiomatic": "Stop dogs; top it.", "correct": "Dog, top."}


def hold_out(idiom, *rows):
    pairs = make_pairs({"idiom": idiom, "first": "a", "second": "b"}, {"first": "c", "second": "d"})
    return hold_out_idioms(make_triples(*(UNRELATED | row for row in rows)), pairs)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("top dog", "Top-Dog"),
        ("top dog", "topdog"),
        ("top dog", "top_dog"),
        ("top dog", "top dogs"),
        ("bête noire", "bete noire"),
        ("cat’s paw", "cats-paw"),
        ("24/7", "24-7"),
    ],
)
def test_idiom_is_held_out_in_any_spelling(first, second):
    for evaluation_idiom, training_idiom in ((first, second), (second, first)):
        kept = hold_out(evaluation_idiom, {"idiom": training_idiom}, {})
        assert kept["idiom"].to_list() == ["red tape"]


@pytest.mark.parametrize("role", ["idiomatic", "correct", "incorrect"])
@pytest.mark.parametrize(
    ("idiom", "sentence"),
    [
        ("top-dog", "The TOP DOGS hate it."),
        ("topdog", "A _top dog_."),
        ("top dog", "A topdog."),
        ("bete noire", "Her be\u0302te noire."),
        ("top dog", "The top d\u00adog."),
        ("pull someone's leg", "He pulled my leg."),
        ("rock and roll", "Rock & roll."),
    ],
)
def test_row_is_held_out_if_a_sentence_contains_the_idiom(role, idiom, sentence):
    assert hold_out(idiom, {role: sentence}, {})[role].to_list() == [UNRELATED.get(role)]


def test_neighbor_that_contains_the_idiom_is_set_to_null():
    kept = hold_out("top dog", {"previous": "Top dog.", "next": "Sun."}, {"next": "A top-dog."})
    assert kept["previous", "next"].rows() == [(None, "Sun."), (None, None)]


def test_pairs_without_idioms_hold_out_nothing():
    assert len(hold_out(None, {}, {"idiomatic": "Café."})) == 2
