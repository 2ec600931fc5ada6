"""The report's exhibits (tables and figures), and the experiments that each compares."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ncssb.experiments.differences import (
    Difference,
    build_interaction,
    compare_contexts,
    compare_gold_with_silver,
    compare_ranked_tier,
    compare_scores,
    compare_with_unaugmented,
    get_names,
)
from ncssb.experiments.names import AUGMENTATIONS

# Each data set's row count in the paper, which counts a Bronze triple as two rows.
TABLE1 = {
    "bronze": 1_400_000,
    "silver10": 100_000,
    "silver5": 50_000,
    "silver1": 10_000,
    "gold": 1_551,
    "semeval": 4_700,
}
# The experiments that every figure shows as reference lines, with their legend labels.
CONTROLS = {
    "none_sentence_bagofwords": "bag of words",
    "none_sentence_untouched": "untouched encoder",
    "none_sentence_tokens": "untrained idiom tokens",
}
MAIN_TIERS = ("gold", "silver1", "silver5", "silver10")
GLOSS_COUNTS = (1, 2, 3, 4, 5, 7)
INFERENCE_CONTEXTS = tuple(
    f"{prefix}paracomet{count}{suffix}"
    for prefix in ("", "paragraph-")
    for count in (5, 12)
    for suffix in ("", "wide")
)
BASELINES = ("none_sentence_pretrain", "semeval_sentence_finetune")
# The paper's choice from each family, which avoids model selection on the reported split.
BEST_OF_FAMILY = (
    "silver10_sentence",
    "gold+semeval-tfidfinsert_sentence",
    "silver10_paragraph",
    "silver1_gloss5",
    "gold_paracomet5",
)
EQUAL_SIZE_TIERS = ("ranked10", "silver10", "randomsilver10")
# The tiers that have the size of `natural`, with the labels that hypotheses use.
NATURAL_SIZE_TIERS = {
    "silvernatural": "Silver",
    "rankednatural": "ranked",
    "randomnatural": "random",
}
LONGER_GOLD = "gold_sentence_longer"

type XAxis = Literal["glosses", "size"]


class Exhibit(NamedTuple):
    """A table or figure of the report.

    Attributes:
        title: Its caption.
        experiments: The names of its experiments, in display order.
        differences: The paired differences that it shows.
        x_axis: What scores are plotted over, or None for one row per experiment.
    """

    title: str
    experiments: list[str]
    differences: Sequence[Difference] = ()
    x_axis: XAxis | None = None


def _combine_names(data: Iterable[str], *contexts: str) -> list[str]:
    return [f"{name}_{context}" for name in data for context in contexts]


def _list_augmented_experiments(data: str) -> list[str]:
    return _combine_names([data, *(f"{data}-{name}" for name in AUGMENTATIONS)], "sentence")


EXHIBITS = {
    "table1": Exhibit("Table 1. Data set sizes", []),
    "figure2": Exhibit(
        "Figure 2. Number of glosses, on Silver 1",
        _combine_names(["silver1"], "sentence", *(f"gloss{count}" for count in GLOSS_COUNTS)),
        compare_scores("silver1_gloss5", *(f"silver1_gloss{count}" for count in GLOSS_COUNTS)),
        x_axis="glosses",
    ),
    "figure3": Exhibit(
        "Figure 3. Gold and Silver 10 against random Bronze",
        [
            *get_names("gold", "randomgold", "matchedgold"),
            LONGER_GOLD,
            *get_names("silver10", "randomsilver10", "matchedsilver10"),
        ],
        compare_scores(*get_names("gold", "randomgold", "matchedgold"))
        + compare_scores(*get_names("silver10", "randomsilver10", "matchedsilver10", "gold"))
        + compare_scores("silver10_sentence", LONGER_GOLD),
    ),
    "figure4": Exhibit(
        "Figure 4. Augmentation",
        _list_augmented_experiments("gold") + _list_augmented_experiments("gold+semeval"),
        sorted(compare_with_unaugmented(AUGMENTATIONS), key=lambda d: d.minus, reverse=True),
    ),
    "figure5": Exhibit(
        "Figure 5. Sentence and paragraph",
        _combine_names(MAIN_TIERS, "sentence", "paragraph"),
        compare_scores(*get_names("silver10", "silver1"))
        + compare_contexts(MAIN_TIERS, "paragraph", "sentence"),
        x_axis="size",
    ),
    "figure6": Exhibit(
        "Figure 6. Glosses on each data set",
        _combine_names(["gold"], "sentence", "gloss1", "gloss3", "gloss5")
        + _combine_names(MAIN_TIERS[1:], "sentence", "gloss5"),
        compare_contexts(["gold"], "gloss1", "sentence")
        + compare_contexts(["gold"], "gloss3", "sentence")
        + compare_contexts(MAIN_TIERS, "gloss5", "sentence"),
        x_axis="size",
    ),
    "figure7": Exhibit(
        "Figure 7. Glosses on idiom pairs and STS pairs",
        _combine_names(["silver1"], "sentence", "gloss5"),
        compare_contexts(["silver1"], "gloss5", "sentence"),
    ),
    "figure8": Exhibit(
        "Figure 8. Commonsense inferences, on Silver 1",
        _combine_names(
            ["silver1"], "sentence", *INFERENCE_CONTEXTS, "paracomet12each", "paracomet12shuffled"
        ),
        compare_scores(
            "silver1_paragraph-paracomet12", *_combine_names(["silver1"], *INFERENCE_CONTEXTS)
        )
        + compare_contexts(["silver1"], "paracomet12", "paracomet12shuffled"),
    ),
    "figure9": Exhibit(
        "Figure 9. Five and twelve inferences on each data set",
        _combine_names(MAIN_TIERS, "sentence", "paracomet5", "paracomet12"),
        [
            *compare_contexts(MAIN_TIERS, "paracomet12", "paracomet5"),
            *compare_gold_with_silver("silver10"),
            build_interaction("paracomet5"),
            build_interaction("paracomet12"),
        ],
        x_axis="size",
    ),
    "figure10": Exhibit(
        "Figure 10. The best of each family against the task's baseline",
        [*BEST_OF_FAMILY, *BASELINES],
        [Difference((name,), (BASELINES[1],)) for name in BEST_OF_FAMILY],
    ),
    "ranking": Exhibit(
        "Ranked, Silver and random triples, at the same size and recipe",
        [
            f"{data}_sentence{recipe}"
            for recipe in ("", "_teach", "_heldout")
            for data in EQUAL_SIZE_TIERS
        ],
        [
            difference
            for recipe in ("", "_teach", "_heldout")
            for tier in EQUAL_SIZE_TIERS[1:]
            for difference in compare_ranked_tier(tier, recipe)
        ],
    ),
    "natural": Exhibit(
        "Natural uses against Silver, ranked and random triples, at the same size",
        list(get_names("natural", *NATURAL_SIZE_TIERS)),
        compare_scores(*get_names("natural", *NATURAL_SIZE_TIERS)),
    ),
    "teaching": Exhibit(
        "Teaching idioms to a frozen encoder",
        [
            "none_sentence_contextualboth",
            "none_sentence_contextual",
            "none_sentence_both",
            "none_sentence_lexicon",
            "none_sentence_oddwording",
            "none_sentence_examples",
            "none_sentence_dictionary",
        ],
    ),
    "detection": Exhibit("Detection and retrieval", []),
}
# The other exhibits are tables.
FIGURES = [name for name, exhibit in EXHIBITS.items() if exhibit.experiments]


def list_experiments(exhibits: Iterable[str]) -> list[str]:
    """Return the names of the controls and of the experiments in `exhibits`, with any duplicates.

    Raises:
        KeyError: An item of `exhibits` is not a key of `EXHIBITS`.
    """
    return [*CONTROLS, *(name for exhibit in exhibits for name in EXHIBITS[exhibit].experiments)]
