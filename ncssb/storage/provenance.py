"""Records that one stage writes and that a result file includes. See docs/formats.md."""

from typing import Annotated

from pydantic import Field

from ncssb.storage.records import Record


class ModelReference(Record):
    """A model's hub name or directory, with its commit hash or content hash."""

    name: str
    revision: str


class CorpusSummary(Record):
    """The number of books kept, and the number dropped for each reason."""

    book_count: Annotated[int, Field(alias="books")]
    drop_counts: Annotated[dict[str, int], Field(alias="dropped")]


class DatasetSummary(Record):
    """A data set's name, and the number of its rows that held an evaluation sentence."""

    name: str
    evaluation_rows_removed: int


class AnnotatorAgreement(Record):
    """Agreement between the first two reviewers. `kappa` is None where it is undefined."""

    candidate_count: Annotated[int, Field(alias="candidates")]
    disagreement_count: Annotated[int, Field(alias="disagreements")]
    agreement: float
    kappa: float | None
