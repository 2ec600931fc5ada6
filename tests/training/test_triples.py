import polars as pl

from ncssb.training.triples import assign_group_ids


def test_rows_that_share_a_sentence_or_an_original_have_equal_group_ids():
    rows = [("1", "a", "b"), ("2", "c", "B"), ("2~spelling", "d", "e"), ("3", "f", "g")]
    table = pl.DataFrame(rows, schema=["id", "idiomatic", "correct"], orient="row")
    group_ids = assign_group_ids(table)
    assert group_ids[0] == group_ids[1] == group_ids[2] != group_ids[3]
