"""The statistics that training methods return. This module does not import torch."""

import math
from collections.abc import Mapping, Sequence
from itertools import batched
from statistics import fmean
from typing import Annotated, Self

from pydantic import ConfigDict, Field

from ncssb.modeling.tokenization import TruncationCounts
from ncssb.storage.records import Record

_MAX_CURVE_POINTS = 20

type LossCurve = dict[int, float | None]


class TrainingStats(Record):
    """The optimizer steps of a fine-tuning run, its losses, and its truncated training passages.

    Attributes:
        loss_curves: For each objective, the mean loss of up to 20 consecutive intervals of its
            steps, by the interval's last step. A mean that is not finite is stored as null.
    """

    step_count: Annotated[int, Field(alias="steps")]
    truncated: TruncationCounts
    loss_curves: dict[str, LossCurve] = Field(default={}, exclude_if=lambda curves: not curves)

    @classmethod
    def from_losses(
        cls, losses: Mapping[str, Sequence[float]], truncated: TruncationCounts
    ) -> Self:
        """Summarize the loss of every step, given by objective name."""
        return cls(
            step_count=sum(map(len, losses.values())),
            truncated=truncated,
            loss_curves={
                name: _downsample_losses(values) for name, values in losses.items() if values
            },
        )


def _downsample_losses(losses: Sequence[float]) -> LossCurve:
    intervals = batched(losses, width := math.ceil(len(losses) / _MAX_CURVE_POINTS), strict=False)
    return {
        index * width + len(interval): round(fmean(interval), 6)
        for index, interval in enumerate(intervals)
    }


class TokenTrainingStats(Record):
    """The numbers of idioms taught, examples used, idiom tokens added and optimizer steps."""

    taught_idioms: list[str] = Field(default=[], exclude=True)
    idiom_count: Annotated[int, Field(alias="idioms")]
    example_count: Annotated[int, Field(alias="examples")]
    token_count: Annotated[int, Field(alias="tokens")]
    step_count: Annotated[int, Field(alias="steps")]


class TeachingStats(TokenTrainingStats):
    """Adds the sources that supplied meanings, and the idioms that got no tokens."""

    sources: Annotated[list[str], Field(alias="learnt_from")]
    skipped_idioms: Annotated[list[str], Field(alias="not_taught")]


class DistillationStats(Record):
    """The counts of a distillation run, and the idioms that had template sentences alone."""

    idiom_count: Annotated[int, Field(alias="idioms")]
    use_count: Annotated[int, Field(alias="uses")]
    example_count: Annotated[int, Field(alias="examples")]
    step_count: Annotated[int, Field(alias="steps")]
    template_idioms: list[str]


class EmptyStats(Record):
    """The statistics of a run that evaluates an encoder without training it."""

    model_config = ConfigDict(extra="forbid")


type MethodStats = TrainingStats | TeachingStats | DistillationStats | EmptyStats
