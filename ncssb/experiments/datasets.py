"""The specs and the registries of data set kinds and of their random controls."""

from dataclasses import dataclass

lazy import polars as pl

from ncssb.experiments.specs import Spec, SpecRegistry
lazy from ncssb.tiers.sampling import draw_matched, draw_random


@dataclass(frozen=True)
class DatasetKind:
    """A kind of tier.

    Attributes:
        name: Its spelling in an experiment's name.
        rule: The rule that writes `tiers/<name>.parquet`.
        source_keys: Config keys of the sources that it is made from, besides books and the lexicon.
        uses_books: Whether it is made from the books.
        uses_natural: Whether it has rows of `natural`, and so depends on the detector.
        knowledge: The value of a result's `knew` that training on it implies.
        ranked_pool: For a kind that takes the top of a ranking, the tier whose rows
            `rankings/<name>.parquet` ranks.
        is_reviewed: Whether results include the annotator agreement of `sources.review`.
    """

    name: str
    rule: str
    source_keys: tuple[str, ...] = ()
    uses_books: bool = False
    knowledge: str = "lexicon"
    ranked_pool: str | None = None
    is_reviewed: bool = False
    uses_natural: bool = False


DATASET_KINDS = {
    kind.name: kind
    for kind in (
        DatasetKind("bronze", "merge_bronze", uses_books=True),
        DatasetKind("natural", "select_natural", uses_books=True, uses_natural=True),
        DatasetKind("extended", "extend_bronze", uses_books=True, uses_natural=True),
        DatasetKind(
            "silver", "take_top", ("sources.examples",), uses_books=True, ranked_pool="bronze"
        ),
        DatasetKind(
            "ranked",
            "take_top",
            ("sources.gold", "sources.candidates"),
            uses_books=True,
            ranked_pool="extended",
            uses_natural=True,
        ),
        DatasetKind("gold", "read_gold", ("sources.gold",)),
        DatasetKind("newgold", "import_review", ("sources.review",), is_reviewed=True),
        DatasetKind("semeval", "read_semeval", ("sources.examples",), knowledge="examples"),
    )
}
RANKED_KINDS = [name for name, kind in DATASET_KINDS.items() if kind.ranked_pool]
UNRANKED_KINDS = [name for name, kind in DATASET_KINDS.items() if not kind.ranked_pool]


class ControlSpec(Spec):
    """A random sample of Bronze that has the size of another tier."""

    def draw_sample(self, bronze: pl.DataFrame, reference: pl.DataFrame, name: str) -> pl.DataFrame:
        """Return `len(reference)` rows of `bronze`. Errors call the sample `name`."""
        raise NotImplementedError


class RandomControl(ControlSpec):
    name: str = "random"

    def draw_sample(self, bronze: pl.DataFrame, reference: pl.DataFrame, name: str) -> pl.DataFrame:
        return draw_random(bronze, reference, name)


class MatchedControl(ControlSpec):
    name: str = "matched"

    def draw_sample(self, bronze: pl.DataFrame, reference: pl.DataFrame, name: str) -> pl.DataFrame:
        return draw_matched(bronze, reference, name)


CONTROLS: SpecRegistry[ControlSpec] = SpecRegistry(RandomControl, MatchedControl)
