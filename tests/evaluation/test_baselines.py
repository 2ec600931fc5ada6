import math

import pytest

from ncssb.evaluation.baselines import predict_by_rule, score_bag_of_words, score_odd_wording
from ncssb.evaluation.metrics import attach_similarities, build_accuracy_expressions, score_pairs
from ncssb.sources.lexicon import read_lexicon
from ncssb.sources.pairs import add_probes
from ncssb.sources.semeval import read_pairs
from tests.tables import make_lexicon, make_pairs


@pytest.fixture
def dev_pairs(mirror):
    return add_probes(read_pairs(mirror / "semeval/dev.csv", mirror / "semeval/dev.gold.csv"))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Dog eats a dog.", "dog sleeps", 2 / math.sqrt(5 * 2)),
        ("one two three", "Three, two, one!", 1),
        ("?", "dog", 0),
        ("?", "a", 0),
    ],
)
def test_bag_of_words_is_cosine_of_word_counts(first, second, expected):
    pairs = make_pairs({"first": first, "second": second})
    assert score_bag_of_words(pairs, make_lexicon()) == [expected]


def test_bag_of_words_matches_reference_scores(dev_pairs):
    similarities, run = predict_by_rule(dev_pairs, make_lexicon(), score_bag_of_words)
    expected = {"all": 0.771, "idiom": 0.103, "sts": 0.634}
    assert score_pairs(dev_pairs, similarities) == pytest.approx(expected, abs=1e-3)
    assert run.model_dump() == {"seed": 0, "device": "cpu"}


def test_odd_wording_has_high_idiom_score_but_chance_sense_accuracy(mirror, dev_pairs):
    lexicon = read_lexicon(next(mirror.glob("lexicon/*.csv")))
    similarities, _ = predict_by_rule(dev_pairs, lexicon, score_odd_wording)
    assert score_pairs(dev_pairs, similarities)["idiom"] > 0.8
    scored_pairs = attach_similarities(dev_pairs, similarities)
    assert scored_pairs.select(build_accuracy_expressions()["sense"]).item() < 0.55
