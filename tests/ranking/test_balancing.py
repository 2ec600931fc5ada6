"""The balanced order of ranked triples."""

import polars as pl

from ncssb.ranking.balancing import order_balanced
from ncssb.storage.schemas import RANKING, TRIPLES, conform_to_schema


def make_tables(scores):
    """Each ID's first letter is its sense."""
    rows = [{"id": key, "idiom": key[0], "sense": key[0]} for key in scores]
    ranking = pl.DataFrame(list(scores.items()), schema=RANKING, orient="row")
    return conform_to_schema(pl.DataFrame(rows), TRIPLES), ranking


def get_ordered_ids(scores):
    return order_balanced(*make_tables(scores))["id"].to_list()


def test_balance_discounts_priority_by_rank_within_sense():
    # Priorities: a1 1, a2 (3/4)²/2 = .28, a3 (1/4)²/3 = .02, b1 (2/4)² = .25.
    assert get_ordered_ids({"a1": 9, "a2": 8, "b1": 7, "a3": 6}) == ["a1", "a2", "b1", "a3"]
    # Priorities: a1 1, a2 (4/5)²/2 = .32, b1 (3/5)² = .36.
    assert get_ordered_ids({"a1": 9, "a2": 8, "b1": 7, "a3": 6, "a4": 5})[:3] == ["a1", "b1", "a2"]


def test_balance_limits_share_of_highest_scoring_sense():
    frequent = {f"a{n}": 1000 + n for n in range(100)}
    others = {f"{sense}{n}": n for sense in "bcdef" for n in range(100)}
    assert sum(key in frequent for key in get_ordered_ids(frequent | others)[:60]) < 20


def test_balance_does_not_promote_low_scoring_sense():
    good = {f"{sense}{n}": 1 + n for sense in "ab" for n in range(50)}
    assert "z0" not in get_ordered_ids(good | {"z0": 0})[:50]


def test_balance_is_invariant_to_row_order_and_score_scale():
    triples, ranking = make_tables({f"{sense}{n}": n % 3 for sense in "abc" for n in range(9)})
    rescaled = ranking.with_columns(pl.col("score") * 100 - 7).reverse()
    assert order_balanced(triples.reverse(), rescaled).equals(order_balanced(triples, ranking))


def test_balance_sorts_unscored_rows_last():
    triples, ranking = make_tables({"a1": 3, "a2": 2, "b1": 1})
    ordered = order_balanced(triples, ranking[1:])
    assert ordered["id"].to_list() == ["a2", "b1", "a1"]
    assert ordered.schema == TRIPLES
