"""Files that version 0.1.0 wrote must stay readable.

`released/` has the output of that version's `ncssb mine` for the sample book pg90001.txt, and a
review of the first six triples. The book and verdicts are model-written. Never regenerate them.
"""

import shutil
from pathlib import Path

import polars as pl
import pytest

from ncssb.sources.triples import read_triples
from ncssb.storage.schemas import TRIPLES
from ncssb.tiers.annotation import compare_reviews, import_review

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def review_directory(tmp_path):
    return shutil.copytree(RELEASED / "review", tmp_path / "review")


def test_read_triples_reads_every_row_and_column():
    triples = read_triples(RELEASED / "triples.parquet")
    assert triples.schema == TRIPLES
    assert (len(triples), triples["idiom"].n_unique()) == (40, 9)
    assert triples.equals(pl.read_parquet(RELEASED / "triples.parquet"))
    assert triples.row(0, named=True) == {
        "id": "02bb9a0b93bc7f64",
        "idiom": "early bird",
        "sense": "early riser",
        "idiomatic": "Being an early bird, he had seen the doctor draw water there.",
        "correct": "Being an early riser, he had seen the doctor draw water there.",
        "incorrect": "Being a morning sparrow, he had seen the doctor draw water there.",
        "previous": "He had watched the outcast geese that nested by the clean spring.",
        "next": "The expert agreed that the water had done it all.",
        "book": "90001",
        "origin": "mined",
    }


def test_compare_reviews_reads_both_sheets(review_directory):
    # The verdicts are YYYYNN and YYNYYN, so observed agreement is 4/6 and chance agreement is 5/9.
    expected = {"candidates": 6, "disagreements": 2, "agreement": 2 / 3, "kappa": 0.25}
    assert compare_reviews(review_directory).model_dump() == pytest.approx(expected)


def test_import_review_applies_third_sheet(review_directory):
    # The third sheet rejects the candidate at index 2 and accepts the one at index 4.
    accepted, _ = import_review(review_directory)
    expected = pl.read_parquet(RELEASED / "triples.parquet")[[0, 1, 3, 4]]
    assert accepted.equals(expected.with_columns(origin=pl.lit("reviewed")))
