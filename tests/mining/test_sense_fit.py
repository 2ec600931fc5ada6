import numpy as np
import polars as pl
import pytest

from ncssb.mining.coverage.natural import build_natural_triples
from ncssb.mining.coverage.sense_fit import add_sense_fit, filter_by_sense_fit, locate_sense
from ncssb.mining.natural import classify_candidates
from ncssb.workflow.tasks.natural import select_natural
from tests.mining.test_natural import PIPELINE, collect_candidates, make_sentences

TEXTS = ["We signed the red tape today.", "We ate the red tape.", "It is literally red tape."]


def make_uses():
    candidates = collect_candidates([make_sentences(a=TEXTS)], 9)
    return classify_candidates(candidates, PIPELINE).sort("position")


def score_by_verb(contexts):
    scores = {"We signed the ": -1.0, "We ate the ": -9.0, "the ": -6.0}
    assert {context.text for context in contexts} == {"paperwork"}
    return np.array([scores[context.before] for context in contexts])


def test_fit_is_the_gain_over_the_previous_word_and_filters_triples():
    uses = add_sense_fit(make_uses(), score_by_verb, min_probability=0.9)
    assert uses["sense_fit"].to_list() == [5.0, -3.0, None]
    assert build_natural_triples(uses, 0.9, min_sense_fit=5)["idiomatic"].to_list() == TEXTS[:1]
    assert len(build_natural_triples(uses, 0.9, min_sense_fit=None)) == 2


def test_sense_that_fits_a_third_of_its_scored_uses_is_dropped():
    fits = {"rare": [9.0, 0.0, 0.0], "common": [3.0, 0.0, None, None]}
    rows = [("box office", sense, fit) for sense, values in fits.items() for fit in values]
    uses = pl.DataFrame(rows, ["idiom", "sense", "sense_fit"], orient="row")
    assert filter_by_sense_fit(uses, 2).rows() == [("box office", "common", 3.0)]


@pytest.mark.parametrize(
    ("text", "match", "expected"),
    [
        ("Red tape, alas.", "Red tape", ("", "Paperwork", ", alas.")),
        ("She is a top dog.", "top dog", ("She is ", "an expert", ".")),
        ("He did not lose face", "lose face", ("He ", "was not humiliated", "")),
    ],
)
def test_located_sense_includes_changed_words_before_the_match(text, match, expected):
    start = text.index(match)
    assert locate_sense(text, start, start + len(match), "".join(expected)) == expected


@pytest.mark.parametrize(("min_probability", "row_count"), [(0.9, 2), (1.0, 0)])
def test_only_an_empty_tier_prints_a_warning(tmp_path, capsys, min_probability, row_count):
    scored, tier, uses = (tmp_path / f"{name}.parquet" for name in ("scored", "tier", "uses"))
    add_sense_fit(make_uses(), None, min_probability).write_parquet(scored)
    select_natural([scored], tier, uses, min_probability, None)
    assert len(pl.read_parquet(tier)) == row_count
    assert ("natural is empty. Of 3 uses, 2 are" in capsys.readouterr().err) == (row_count == 0)
