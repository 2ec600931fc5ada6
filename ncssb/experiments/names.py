"""Names of experiments: `<data>[-<augmentation>]_<context>[_<recipe>]`."""

import re
from dataclasses import dataclass
from typing import Self

from ncssb.errors import InputError, format_suggestion
from ncssb.experiments.augmenters import AUGMENTERS
from ncssb.experiments.datasets import (
    CONTROLS,
    DATASET_KINDS,
    RANKED_KINDS,
    UNRANKED_KINDS,
    DatasetKind,
)

AUGMENTATIONS = tuple(AUGMENTERS)
PERCENT_PATTERN = r"100|[1-9]\d?"
RECIPE_PATTERN = r"[a-z0-9]+(?:-[a-z0-9]+)*"

_TIER = re.compile(
    f"(?P<control>{'|'.join(CONTROLS)})?"
    f"(?:(?P<ranked>{'|'.join(RANKED_KINDS)})"
    f"(?:(?P<percent>{PERCENT_PATTERN})|(?P<size_reference>{'|'.join(UNRANKED_KINDS)}))"
    f"|(?P<unranked>{'|'.join(UNRANKED_KINDS)}))"
)
_TIER_EXAMPLES = (
    *UNRANKED_KINDS,
    *(kind + size for size in ("5", "natural") for kind in RANKED_KINDS),
    "none",
    "randomgold",
)
_CONTEXT = re.compile(
    r"sentence|paragraph|gloss(?P<glosses>[1-9]\d{0,2})"
    r"|(?:paragraph-)?paracomet(?P<inferences>1[0-2]|[1-9])(?P<variant>each|shuffled)?(?P<wide>wide)?"
)
_CONTEXT_EXAMPLES = ["sentence", "paragraph", "gloss5", "paracomet12", "paragraph-paracomet5wide"]


@dataclass(frozen=True)
class Tier:
    """One data set.

    Attributes:
        kind: A key of `DATASET_KINDS`.
        percent: For a ranked kind, its size as a percentage of Bronze.
        control: If set, the data set is a random sample of Bronze of the same size.
        size_reference: For a ranked kind without `percent`, the unranked kind whose size it has.
    """

    kind: str
    percent: int | None = None
    control: str | None = None
    size_reference: str | None = None

    @classmethod
    def parse(cls, name: str) -> Self:
        """Parse a name such as `randomsilver10`. An invalid `name` raises InputError."""
        if not (match := _TIER.fullmatch(name)):
            hint = format_suggestion(name, _TIER_EXAMPLES)
            raise InputError(f"'{name}' is not a data set (percentages are 1 to 100). {hint}")
        percent = int(match["percent"]) if match["percent"] else None
        kind = match["ranked"] or match["unranked"]
        return cls(kind, percent, match["control"], match["size_reference"])

    @property
    def spec(self) -> DatasetKind:
        return DATASET_KINDS[self.kind]

    @property
    def required_specs(self) -> list[DatasetKind]:
        """The kinds that determine its rows or its size."""
        return [DATASET_KINDS[kind] for kind in (self.kind, self.size_reference) if kind]

    def __str__(self) -> str:
        return f"{self.control or ''}{self.kind}{self.percent or self.size_reference or ''}"


@dataclass(frozen=True)
class Data:
    """A union of tiers, optionally augmented. With no tiers, it is `none`."""

    tiers: tuple[Tier, ...]
    augmentation: str | None = None

    @classmethod
    def parse(cls, name: str) -> Self:
        """Parse a name such as `gold+semeval-spelling`. An invalid `name` raises InputError."""
        union, dash, augmentation = name.partition("-")
        if dash and augmentation not in AUGMENTATIONS:
            hint = format_suggestion(augmentation, AUGMENTATIONS)
            raise InputError(f"'{augmentation}' is not an augmentation. {hint}")
        tiers = () if union == "none" else tuple(map(Tier.parse, union.split("+")))
        if dash and not tiers:
            raise InputError("'none' has no rows to augment.")
        if len(set(tiers)) < len(tiers):
            raise InputError(f"'{union}' names a data set twice.")
        return cls(tiers, augmentation or None)

    @property
    def union(self) -> str:
        return "+".join(map(str, self.tiers)) or "none"

    def __str__(self) -> str:
        return self.union + (f"-{self.augmentation}" if self.augmentation else "")


@dataclass(frozen=True)
class Context:
    """The text that is added to a sentence. `glosses` and `inferences` are counts."""

    paragraph: bool = False
    glosses: int = 0
    inferences: int = 0
    variant: str | None = None
    wide: bool = False

    @classmethod
    def parse(cls, name: str) -> Self:
        """Parse a name such as `paragraph-paracomet5wide`. An invalid `name` raises InputError."""
        if not (match := _CONTEXT.fullmatch(name)):
            hint = format_suggestion(name, _CONTEXT_EXAMPLES)
            raise InputError(f"'{name}' is not a context (inferences are 1 to 12). {hint}")
        counts = int(match["glosses"] or 0), int(match["inferences"] or 0)
        return cls(name.startswith("paragraph"), *counts, match["variant"], bool(match["wide"]))

    def __str__(self) -> str:
        if self.glosses:
            return f"gloss{self.glosses}"
        if not self.inferences:
            return "paragraph" if self.paragraph else "sentence"
        name = f"paracomet{self.inferences}{self.variant or ''}{'wide' * self.wide}"
        return f"paragraph-{name}" if self.paragraph else name


@dataclass(frozen=True)
class Experiment:
    """A parsed result name. A `recipe` of None selects the config's `training`."""

    data: Data
    context: Context
    recipe: str | None = None

    @classmethod
    def parse(cls, name: str) -> Self:
        """Parse a name such as `gold_gloss5_heldout`. An invalid `name` raises InputError."""
        parts = name.split("_")
        if len(parts) not in (2, 3) or not all(re.fullmatch(RECIPE_PATTERN, p) for p in parts[2:]):
            raise InputError(
                f"'{name}' is not of the form <data>[-<augmentation>]_<context>[_<recipe>]."
            )
        return cls(Data.parse(parts[0]), Context.parse(parts[1]), *parts[2:])

    def __str__(self) -> str:
        return f"{self.data}_{self.context}" + (f"_{self.recipe}" if self.recipe else "")
