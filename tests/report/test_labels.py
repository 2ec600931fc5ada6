import pytest

from ncssb.experiments.differences import build_interaction, compare_scores
from ncssb.report.labels import format_difference, format_experiment


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gold+semeval-tfidfinsert_sentence", "Gold + SemEval, TF-IDF insert"),
        ("randomsilver10_gloss1_mine", "Random, size of Silver 10, 1 gloss, mine"),
        ("silver1_paragraph-paracomet5wide", "Silver 1, paragraph + 5 wide inferences"),
        ("silvernatural_sentence", "Silver, size of Natural"),
        ("gold_sentence_longer", "Gold, more epochs"),
        ("none_sentence_untouched", "Untouched encoder"),
    ],
)
def test_experiment_label_omits_default_parts(name, expected):
    assert format_experiment(name) == expected


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (("gold_paragraph", "gold_sentence"), "Gold: paragraph − sentence"),
        (("silver10_sentence", "gold_sentence"), "Silver 10 − Gold"),
        (("gold_gloss3", "silver1_sentence"), "Gold, 3 glosses − Silver 1"),
    ],
)
def test_difference_label_starts_with_the_shared_parts(names, expected):
    assert format_difference(*compare_scores(*names)) == expected


def test_interaction_label_names_both_factors():
    label = format_difference(build_interaction("paracomet5"))
    assert label == "(Gold − Silver 10): 5 inferences − sentence"
