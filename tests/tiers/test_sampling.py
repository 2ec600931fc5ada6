import polars as pl
import pytest

from ncssb.errors import InputError
from ncssb.tiers.sampling import draw_matched, draw_random, select_data, take_top
from tests.tables import make_pairs, make_triples

PAIRS = make_pairs({"idiom": "Top Dog", "first": "The top dog won.", "second": "Rain fell."})


def make_triples_by_idiom(**counts):
    names = [idiom for idiom, count in counts.items() for _ in range(count)]
    return make_triples(
        *({"idiom": n, "idiomatic": f"{n} {i}", "correct": str(i)} for i, n in enumerate(names))
    )


def test_take_top_returns_nested_prefixes_despite_ties():
    bronze = make_triples_by_idiom(a=200)
    ranking = bronze.select("id", score=pl.int_range(200) // 50 * 1.0)
    top = {
        p: take_top(bronze, ranking.reverse(), p, bronze.lazy())["id"].to_list()
        for p in (1, 10, 25)
    }
    assert top[25] == bronze["id"][150:].to_list()
    assert top[1] == top[10][:2] and top[10] == top[25][:20]


def test_random_controls_match_size_and_idiom_distribution():
    bronze, reference = (
        make_triples_by_idiom(a=50, b=2, c=50, d=500),
        make_triples_by_idiom(a=6, b=4, c=6),
    )
    sample = draw_random(bronze, reference, "x")
    assert sample["id"].n_unique() == 16 and sample.equals(
        draw_random(bronze.reverse(), reference, "x")
    )
    counts = dict(draw_matched(bronze, reference, "x")["idiom"].value_counts().rows())
    assert counts == {"a": 7, "b": 2, "c": 7}
    with pytest.raises(InputError, match="needs 602 rows"):
        draw_random(reference, bronze, "x")
    with pytest.raises(InputError, match="lacks 2 of the 3 idioms, such as 'a'"):
        draw_matched(bronze.filter(idiom="b"), reference, "x")


def test_select_data_removes_evaluation_sentences_in_any_role_and_case():
    tier = make_triples(
        "THE {}  won!",
        {"idiom": "x", "idiomatic": "x", "correct": "y", "incorrect": "rain fell"},
        {"idiom": "x", "idiomatic": "z", "correct": "y", "previous": "Rain fell.", "next": "Sun."},
    )
    data, summary = select_data([tier], PAIRS, "tier")
    assert data["idiomatic", "previous", "next"].rows() == [("z", None, "Sun.")]
    assert summary.evaluation_rows_removed == 2


def test_select_data_deduplicates_union_and_rejects_empty_tier():
    union, _ = select_data([make_triples("A {}.", "B {}."), make_triples("B {}.")], PAIRS, "u")
    assert len(union) == 2
    with pytest.raises(InputError, match="silver1 is empty"):
        select_data([make_triples("A {}.").clear()], PAIRS, "silver1")
