"""The enumerated values of table columns. Each value is the string that is stored."""

from enum import StrEnum
from typing import Self


class Origin(StrEnum):
    """How a triple was made. An augmented copy has the augmentation's name instead."""

    MINED = "mined"
    PLURAL = "plural"
    NATURAL = "natural"
    PLACED = "placed"
    TEMPLATE = "host"
    GOLD = "gold"
    SEMEVAL = "semeval"
    REVIEWED = "reviewed"


class PairKind(StrEnum):
    """The role of an evaluation pair."""

    IDIOM = "idiom"
    STS = "sts"
    HELPER = "helper"
    PREFERENCE = "preference"
    DISTRACTOR = "decoy"


class DropReason(StrEnum):
    """Why a book was excluded from the corpus. A catalogue's `dropped` column starts with one."""

    COPYRIGHTED = "copyrighted"
    DUPLICATE = "copy"
    EMPTY = "empty"
    HIDDEN = "hidden"
    MISSING = "not at the source"
    NO_TEXT_COLUMN = "no text column"
    NOT_ENGLISH = "not English"
    OWN_OUTPUT = "written by ncssb"
    TOO_LARGE = "too large"
    UNREADABLE = "unreadable"
    UNSUPPORTED = "unsupported format"

    def format_detail(self, detail: str) -> str:
        """Return the stored form of this reason with a detail, such as "not English: french"."""
        return f"{self}: {detail}"

    @classmethod
    def parse(cls, stored: str) -> Self:
        """Return the reason in a value of the `dropped` column, without its detail."""
        return cls(stored.partition(":")[0])
