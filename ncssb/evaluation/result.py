"""The records of a result file, which docs/formats.md describes. No torch import."""

import datetime
from typing import Annotated

from pydantic import Field, JsonValue, field_validator
from pydantic_core import PydanticCustomError

from ncssb.modeling.tokenization import TruncationCounts
from ncssb.storage.provenance import (
    AnnotatorAgreement,
    CorpusSummary,
    DatasetSummary,
    ModelReference,
)
from ncssb.storage.records import Record
from ncssb.training.stats import MethodStats

FORMAT_VERSION = 1

type MetricValues = dict[str, float | None]
"""Values by metric name. None means that the metric is undefined."""

type Interval = tuple[float, float]

_OMIT_IF_NONE = Field(exclude_if=lambda value: value is None)


class EvaluationStats(Record):
    """The evaluation passages that exceeded the model's maximum length."""

    truncated: TruncationCounts


class RunRecord(Record):
    """One seed's run. A baseline that uses no model has only `seed` and `device`."""

    seed: int
    training: Annotated[MethodStats | None, _OMIT_IF_NONE] = None
    evaluation: Annotated[EvaluationStats | None, _OMIT_IF_NONE] = None
    device: str
    threads: Annotated[int | None, _OMIT_IF_NONE] = None
    training_precision: Annotated[str | None, _OMIT_IF_NONE] = None
    versions: Annotated[dict[str, str] | None, _OMIT_IF_NONE] = None
    seconds: Annotated[float | None, _OMIT_IF_NONE] = None


class ExperimentDescription(Record):
    """The part of a result that the configuration determines.

    Attributes:
        experiment: The experiment's name.
        study: The study's name.
        notice: A warning if sample data was used, and otherwise empty.
        knew: The first item of `knew_all`.
        knew_all: The model's sources of information on the evaluation idioms, strongest first.
        setting: SemEval's setting, `pre_train` or `fine_tune`.
        settings: The configuration values that apply to the method and the data set.
        generator: The inference generator's name and settings, if the context uses one.
    """

    experiment: str
    study: str
    notice: str
    knew: str
    knew_all: list[str]
    setting: str
    settings: dict[str, JsonValue]
    generator: dict[str, JsonValue] | None


class SubsetScores(Record):
    """The size of a subset of the idiom pairs, and its metrics as means over seeds."""

    idiom_count: Annotated[int, Field(alias="idioms")]
    pair_count: Annotated[int, Field(alias="pairs")]
    idiom: float | None
    preference: float | None
    sense: float | None


class TrainingDataSummary(DatasetSummary):
    """A data set's summary with its numbers of rows and distinct idioms."""

    row_count: Annotated[int, Field(alias="rows")]
    idiom_count: Annotated[int, Field(alias="idioms")]


class _VersionedRecord(Record):
    """A base class, so that `format` is the first key stored and the first field validated."""

    format: int

    @field_validator("format")
    @classmethod
    def check_format(cls, version: int) -> int:
        if version != FORMAT_VERSION:
            raise PydanticCustomError(
                "unsupported_format",
                "this version of ncssb reads format {expected}, not format {actual}",
                {"expected": FORMAT_VERSION, "actual": version},
            )
        return version


class ExperimentResult(ExperimentDescription, _VersionedRecord):
    """An experiment's scores, their intervals and their provenance.

    `read` raises InputError if the file's `format` is not `FORMAT_VERSION`.

    Attributes:
        scores: Means over seeds, by split.
        intervals: Bootstrap intervals, by split and metric.
        scores_per_seed: By split and seed.
        scores_by_exposure: By split, for the idioms `seen` and `unseen` in training.
        scores_per_idiom: By split and idiom.
        inputs: The SHA-256 of each input file.
        ncssb_version: The version that wrote the result. Results of 0.1.0 have none.
        date: The day on which it was written, in UTC. Results of 0.1.0 have none.
    """

    scores: dict[str, MetricValues]
    intervals: dict[str, dict[str, Interval | None]]
    scores_per_seed: dict[str, dict[str, MetricValues]]
    scores_by_exposure: dict[str, dict[str, SubsetScores]]
    scores_per_idiom: dict[str, dict[str, SubsetScores]]
    data: TrainingDataSummary
    model: ModelReference | None
    corpus: CorpusSummary | None
    review: AnnotatorAgreement | None
    inputs: dict[str, str]
    runs: list[RunRecord]
    ncssb_version: Annotated[str | None, _OMIT_IF_NONE] = None
    date: Annotated[datetime.date | None, _OMIT_IF_NONE] = None
