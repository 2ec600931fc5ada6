import math

import pytest

from ncssb.errors import InputError
from ncssb.ranking.lexical_overlap import rank_by_word_overlap
from tests.tables import make_triples


def test_silver_score_is_max_cosine_of_lemma_counts_within_idiom():
    examples = make_triples(
        "The {} wins races.", "A {} slept.", {"idiom": "x", "idiomatic": "Cats purr."}
    )
    mined = make_triples(
        "Some {} won a race, a race!", "Cats purr at the {}.", {"idiom": "y", "idiomatic": "Cats."}
    )
    # "top" is a stop word. (dog, win, race) is (1, 1, 2) against (1, 1, 1).
    expected = [4 / math.sqrt(6 * 3), 1 / math.sqrt(3 * 2), 0]
    assert rank_by_word_overlap(mined, examples)["score"].to_list() == pytest.approx(expected)


def test_silver_requires_examples_of_mined_idioms():
    with pytest.raises(InputError, match=r"sources\.examples"):
        rank_by_word_overlap(make_triples("A {}."), make_triples({"idiom": "x", "idiomatic": "X."}))


@pytest.mark.parametrize(
    ("mined", "example"), [("It is.", "Dogs."), ("Dogs.", "It is."), ("3", "4")]
)
def test_silver_score_is_zero_for_sentence_without_lemmas(mined, example):
    tables = (make_triples({"idiom": "x", "idiomatic": text}) for text in (mined, example))
    assert rank_by_word_overlap(*tables)["score"].to_list() == [0]
