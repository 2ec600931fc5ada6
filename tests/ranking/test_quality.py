"""The quality ranker, on the sample's candidates with a small real encoder."""

import polars as pl
import pytest

from ncssb.errors import InputError
from ncssb.ranking.quality.ranker import QualityRanker, fit_quality_ranker, rank_by_quality
from ncssb.ranking.quality.spans import find_span_contexts
from ncssb.sources.semeval import read_candidates
from ncssb.storage.schemas import RANKING
from ncssb.text.spans import SpanContext
from tests.paths import SAMPLE

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def candidates():
    return read_candidates(SAMPLE / "gold_dataset.csv", SAMPLE / "all_chunks.csv")


@pytest.fixture(scope="module")
def ranker(candidates):
    return fit_quality_ranker(candidates, MODEL, "auto")


@pytest.mark.parametrize(
    ("idiom", "idiomatic", "correct", "phrases"),
    [
        ("old hand", "He is an old hand.", "He is a veteran.", ("old hand", "veteran")),
        ("top dog", "Top dogs met top dogs.", "Leaders met leaders.", ("Top dogs", "Leaders")),
        ("head hunter", "A head hunter came.", "A hunter came.", ("head hunter", "hunter")),
        ("top dog", "No idiom.", "No sense.", ("No idiom.", "No sense.")),
    ],
)
def test_find_span_contexts_locates_idiom_and_replacement(idiom, idiomatic, correct, phrases):
    assert (
        tuple(context.text for context in find_span_contexts(idiom, idiomatic, correct)) == phrases
    )


def test_find_span_contexts_keeps_four_words_on_each_side():
    template = "1 2 3 4 5 {}, 6 7 8 9 10"
    _, sense = find_span_contexts("top dog", template.format("top dog"), template.format("leader"))
    assert sense == SpanContext("2 3 4 5 ", "leader", ", 6 7 8 9")


def test_ranker_scores_noun_above_adjective(ranker):
    templates = ["We asked an {} for advice.", "She gave it an {} twist."]
    triples = pl.DataFrame(
        {
            "id": ["noun", "adjective"],
            "idiom": "old hand",
            "idiomatic": [template.format("old hand") for template in templates],
            "correct": [template.format("expert") for template in templates],
        }
    )
    noun, adjective = rank_by_quality(triples, ranker, MODEL, "auto")["score"]
    assert 1 > noun > adjective > 0


def test_scores_are_independent_of_sharding_and_metadata(candidates, ranker):
    unsharded = rank_by_quality(candidates, ranker, MODEL, "auto")
    required_columns = candidates.select("idiom", "idiomatic", "correct", id=pl.lit("x"))
    shard = rank_by_quality(required_columns.reverse()[:7], ranker, MODEL, "auto")
    assert shard["score"].to_list() == pytest.approx(unsharded["score"].reverse()[:7], abs=1e-3)


def test_empty_shard_has_empty_ranking(candidates, ranker):
    assert rank_by_quality(candidates.clear(), ranker, MODEL, "auto").equals(RANKING.to_frame())


def test_fit_rejects_single_class_candidates(candidates):
    with pytest.raises(InputError, match="both accepted and rejected"):
        fit_quality_ranker(candidates.filter("accepted"), MODEL, "auto")


def test_ranker_round_trips_with_released_keys(ranker, tmp_path):
    ranker.write(tmp_path / "ranker.json")
    assert QualityRanker.read(tmp_path / "ranker.json") == ranker
    assert list(ranker.model_dump()) == ["centre", "spread", "weights", "bias"]
