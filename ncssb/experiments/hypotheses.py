"""The paper's findings and this project's hypotheses, as tests on differences of scores."""

from typing import NamedTuple

from ncssb.experiments.differences import (
    Difference,
    build_interaction,
    compare_augmentations,
    compare_contexts,
    compare_gold_with_silver,
    compare_ranked_tier,
    compare_scores,
    compare_with_unaugmented,
    get_names,
    negate_differences,
)
from ncssb.experiments.exhibits import (
    BASELINES,
    BEST_OF_FAMILY,
    GLOSS_COUNTS,
    INFERENCE_CONTEXTS,
    LONGER_GOLD,
    MAIN_TIERS,
    NATURAL_SIZE_TIERS,
)
from ncssb.experiments.names import AUGMENTATIONS

# The largest advantage, in Spearman correlation, that still counts as "no better than".
NON_INFERIORITY_MARGIN = 0.02


class Hypothesis(NamedTuple):
    """A statement that holds if all its differences are above `-margin`.

    Attributes:
        exhibit: The key in `EXHIBITS` of the exhibit that shows it.
        text: The statement, as the report prints it.
        differences: The score differences that are tested.
        ascending_size: A precondition: experiments whose row counts must strictly increase.
        metrics: The metrics on which it is evaluated.
        is_main: Whether it is also listed at the top of the report.
        margin: 0 for a test of superiority, and otherwise the margin of a non-inferiority test.
        requires_equal_steps: A precondition that replaces equal epochs: similar step counts.
        assumes_equal_size: Whether unequal row counts are stated in the note.
    """

    exhibit: str
    text: str
    differences: list[Difference]
    ascending_size: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ("all", "idiom")
    is_main: bool = False
    margin: float = 0.0
    requires_equal_steps: bool = False
    assumes_equal_size: bool = False


_SILVER_TIERS = MAIN_TIERS[1:]
_GLOSS_EXPERIMENTS = [f"silver1_gloss{count}" for count in GLOSS_COUNTS]
_INFERENCE_EXPERIMENTS = [f"silver1_{context}" for context in INFERENCE_CONTEXTS]
_GOLD_IS_SMALLER = get_names("gold", "silver10")
_RECIPE_LABELS = {"": "the paper's recipe", "_teach": "teaching", "_heldout": "idioms held out"}

HYPOTHESES = [
    Hypothesis(
        "figure2", "Five glosses are best", compare_scores("silver1_gloss5", *_GLOSS_EXPERIMENTS)
    ),
    Hypothesis(
        "figure3",
        "Gold beats random Bronze",
        compare_scores(*get_names("gold", "randomgold")),
        is_main=True,
    ),
    Hypothesis(
        "figure3",
        "Gold beats random Bronze of its idioms",
        compare_scores(*get_names("gold", "matchedgold")),
    ),
    Hypothesis(
        "figure3",
        "Silver is no better than random",
        compare_scores(*get_names("randomsilver10", "silver10")),
        margin=NON_INFERIORITY_MARGIN,
    ),
    Hypothesis(
        "figure3",
        "Silver is no better than random Bronze of its idioms",
        compare_scores(*get_names("matchedsilver10", "silver10")),
        margin=NON_INFERIORITY_MARGIN,
    ),
    Hypothesis(
        "figure3",
        "Silver 10 beats Gold",
        compare_scores(*get_names("silver10", "gold")),
        _GOLD_IS_SMALLER,
    ),
    Hypothesis(
        "figure3",
        "Silver 10 beats Gold at equal steps",
        compare_scores("silver10_sentence", LONGER_GOLD),
        (LONGER_GOLD, "silver10_sentence"),
        requires_equal_steps=True,
    ),
    Hypothesis(
        "figure4",
        "All augmentations but spelling help",
        compare_with_unaugmented(AUGMENTATIONS[1:]),
    ),
    Hypothesis(
        "figure4",
        "Spelling does not help",
        negate_differences(compare_with_unaugmented(["spelling"])),
        margin=NON_INFERIORITY_MARGIN,
    ),
    Hypothesis(
        "figure4",
        "TF-IDF insert is best on Gold + SemEval",
        compare_augmentations("gold+semeval", "tfidfinsert"),
    ),
    Hypothesis(
        "figure4", "TF-IDF replace is best on Gold", compare_augmentations("gold", "tfidfreplace")
    ),
    Hypothesis(
        "figure5",
        "More Silver helps",
        compare_scores(*get_names("silver10", "silver1")),
        get_names("silver1", "silver10"),
        is_main=True,
    ),
    Hypothesis(
        "figure5",
        "Silver 1, being larger, beats Gold",
        compare_scores(*get_names("silver1", "gold")),
        get_names("gold", "silver1"),
    ),
    Hypothesis(
        "figure5",
        "Paragraph is always worse",
        compare_contexts(MAIN_TIERS, "sentence", "paragraph"),
    ),
    Hypothesis(
        "figure6",
        "Five glosses help on Silver 1",
        compare_contexts(["silver1"], "gloss5", "sentence"),
    ),
    Hypothesis(
        "figure6",
        "Five glosses help nowhere else",
        compare_contexts(["gold", *_SILVER_TIERS[1:]], "sentence", "gloss5"),
        margin=NON_INFERIORITY_MARGIN,
    ),
    Hypothesis("figure6", "One gloss helps Gold", compare_contexts(["gold"], "gloss1", "sentence")),
    Hypothesis(
        "figure7",
        "Glosses help STS",
        compare_contexts(["silver1"], "gloss5", "sentence"),
        metrics=("sts",),
    ),
    Hypothesis(
        "figure7",
        "Glosses hurt idioms",
        compare_contexts(["silver1"], "sentence", "gloss5"),
        metrics=("idiom",),
    ),
    Hypothesis(
        "figure8",
        "Paragraph with 12 inferences from the target is best",
        compare_scores("silver1_paragraph-paracomet12", *_INFERENCE_EXPERIMENTS),
    ),
    Hypothesis(
        "figure8",
        "Control: inferences beat shuffled ones",
        compare_contexts(["silver1"], "paracomet12", "paracomet12shuffled"),
    ),
    *(
        Hypothesis(
            "figure9",
            f"With inferences, Gold beats the larger Silver {silver[6:]}",
            compare_gold_with_silver(silver),
            get_names("gold", silver),
        )
        for silver in _SILVER_TIERS
    ),
    Hypothesis(
        "figure9",
        "Five inferences suit Gold",
        compare_contexts(["gold"], "paracomet5", "paracomet12"),
    ),
    Hypothesis(
        "figure9",
        "Twelve inferences suit Silver",
        compare_contexts(_SILVER_TIERS, "paracomet12", "paracomet5"),
    ),
    Hypothesis(
        "figure9",
        "Headline: quality matters more with context, quantity without",
        [build_interaction("paracomet5"), build_interaction("paracomet12")],
        _GOLD_IS_SMALLER,
        is_main=True,
    ),
    Hypothesis(
        "figure10",
        "The plain model beats the baseline",
        compare_scores(BEST_OF_FAMILY[0], BASELINES[1]),
    ),
    Hypothesis(
        "figure10",
        "No model with context beats the baseline",
        compare_scores(BASELINES[1], *BEST_OF_FAMILY[2:]),
        margin=NON_INFERIORITY_MARGIN,
    ),
    *(
        Hypothesis(
            "ranking",
            f"Ours: ranked beats {label}, with {recipe_label}",
            compare_ranked_tier(reference_tier, recipe),
            is_main=reference_tier != "silver10",
        )
        for recipe, recipe_label in _RECIPE_LABELS.items()
        for reference_tier, label in (("silver10", "Silver"), ("randomsilver10", "random"))
    ),
    *(
        Hypothesis(
            "natural",
            f"Ours: natural beats {label}",
            compare_scores(*get_names("natural", tier)),
            requires_equal_steps=True,
            assumes_equal_size=True,
        )
        for tier, label in NATURAL_SIZE_TIERS.items()
    ),
]
