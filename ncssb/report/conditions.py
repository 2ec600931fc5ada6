"""The encoder, epochs, seeds and ncssb version behind a set of results."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ncssb.evaluation.result import ExperimentResult

_UNRECORDED_VERSION = "0.1.0"  # the only release whose results do not state their version


class Conditions(NamedTuple):
    """The distinct values among some results, sorted. A result that lacks a value adds none."""

    encoders: list[str]
    epochs: list[int]
    seed_counts: list[int]
    versions: list[str]

    def find_mismatch(self, ignores_epochs: bool = False) -> str | None:
        """Return the reason why the results do not compare, or None. Seed counts may differ."""
        fields: dict[str, Sequence[object]] = {
            "encoders": self.encoders,
            "epochs": [] if ignores_epochs else self.epochs,
            "versions": self.versions,
        }
        mixed = [f"{name} ({_join(values)})" for name, values in fields.items() if len(values) > 1]
        return f"the runs differ in {' and '.join(mixed)}" if mixed else None

    def format_fields(self) -> list[str | None]:
        """Return each field as text, or None if it is empty."""
        return [_join(values) or None for values in self]

    def format_summary(self) -> str:
        """Return text such as `encoder: owner/model; epochs: 4; seeds: 3; ncssb: 0.1.0`."""
        fields = zip(("encoder", "epochs", "seeds", "ncssb"), self.format_fields(), strict=True)
        return "; ".join(f"{name}: {text}" for name, text in fields if text)


def collect_conditions(results: Iterable[ExperimentResult]) -> Conditions:
    """Return the conditions under which `results` were produced."""
    results = list(results)
    schedules = [result.settings.get("schedule") for result in results]
    epochs = [schedule["epochs"] for schedule in schedules if isinstance(schedule, dict)]
    return Conditions(
        encoders=sorted({result.model.name for result in results if result.model}),
        epochs=sorted({count for count in epochs if isinstance(count, int)}),
        seed_counts=sorted({len(result.runs) for result in results}),
        versions=sorted({result.ncssb_version or _UNRECORDED_VERSION for result in results}),
    )


def _join(values: Iterable[object]) -> str:
    return " and ".join(map(str, values))
