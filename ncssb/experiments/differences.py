"""Differences between the scores of experiments, from which hypotheses are built."""

from collections.abc import Iterable
from typing import NamedTuple

from ncssb.experiments.names import AUGMENTATIONS


class Difference(NamedTuple):
    """The sum of the scores of the experiments in `plus`, minus that of those in `minus`."""

    plus: tuple[str, ...]
    minus: tuple[str, ...]

    @property
    def experiments(self) -> tuple[str, ...]:
        return self.plus + self.minus


def compare_scores(higher: str, *lower_names: str) -> list[Difference]:
    """Return `higher` minus each of `lower_names`, skipping `higher` itself."""
    return [Difference((higher,), (lower,)) for lower in lower_names if lower != higher]


def compare_contexts(tiers: Iterable[str], higher: str, lower: str) -> list[Difference]:
    """Return the context `higher` minus the context `lower`, on each of `tiers`."""
    return [Difference((f"{tier}_{higher}",), (f"{tier}_{lower}",)) for tier in tiers]


def get_names(*data: str) -> tuple[str, ...]:
    """Return each data set's experiment name for the `sentence` context and default recipe."""
    return tuple(f"{name}_sentence" for name in data)


def compare_augmentations(data: str, best: str) -> list[Difference]:
    """Return the augmentation `best` minus no augmentation and each other one, on `data`."""
    return compare_scores(
        *get_names(f"{data}-{best}", data, *(f"{data}-{name}" for name in AUGMENTATIONS))
    )


def compare_with_unaugmented(augmentations: Iterable[str]) -> list[Difference]:
    """Return each augmentation minus no augmentation, on Gold and on Gold + SemEval."""
    pairs = [
        (f"{data}-{name}", data) for name in augmentations for data in ("gold", "gold+semeval")
    ]
    return [difference for pair in pairs for difference in compare_scores(*get_names(*pair))]


def negate_differences(differences: list[Difference]) -> list[Difference]:
    """Return `differences` with their signs reversed."""
    return [Difference(minus, plus) for plus, minus in differences]


def compare_gold_with_silver(silver: str) -> list[Difference]:
    """Return Gold minus the tier `silver`, with 5 and with 12 inferences."""
    return [
        d for n in (5, 12) for d in compare_scores(f"gold_paracomet{n}", f"{silver}_paracomet{n}")
    ]


def build_interaction(context: str) -> Difference:
    """Return (Gold - Silver 10) with `context`, minus the same difference with no context."""
    return Difference(
        (f"gold_{context}", "silver10_sentence"), (f"silver10_{context}", "gold_sentence")
    )


def compare_ranked_tier(reference_tier: str, recipe: str) -> list[Difference]:
    """Return Ranked 10 minus `reference_tier`. `recipe` is a name suffix such as `_teach`."""
    return compare_scores(f"ranked10_sentence{recipe}", f"{reference_tier}_sentence{recipe}")
