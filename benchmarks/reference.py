"""The stored studies in results/reference/."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl

from ncssb.evaluation.result import ExperimentResult
from ncssb.experiments.exhibits import FIGURES
from ncssb.experiments.hypotheses import HYPOTHESES
from ncssb.report.verdicts import Finding, evaluate_hypothesis
lazy from ncssb.report.page import write_report

REFERENCE_DIRECTORY = Path(__file__).parents[1] / "results/reference"
SPLIT = "eval"


class ReferenceResults:
    """The results and replicates in a directory, by experiment name, with their findings.

    Attributes:
        exhibits: The figures that the results cover.
    """

    def __init__(self, directory: Path, exhibits: Sequence[str]) -> None:
        self.directory, self.exhibits = directory, list(exhibits)
        paths = sorted(directory.glob("replicates/*.parquet"), key=lambda path: path.stem)
        self.replicates = {path.stem: pl.read_parquet(path, glob=False) for path in paths}
        self.results = {
            name: ExperimentResult.read(directory / f"{name}.json") for name in self.replicates
        }
        self.findings = [
            evaluate_hypothesis(hypothesis, self.results, self.replicates, SPLIT)
            for hypothesis in HYPOTHESES
            if hypothesis.exhibit in exhibits
        ]

    def select_results(self, names: Iterable[str]) -> list[ExperimentResult]:
        return [self.results[name] for name in names if name in self.results]

    def select_findings(self, exhibits: Sequence[str]) -> list[Finding]:
        """Return the findings of `exhibits` for which some comparison was built."""
        return [
            finding
            for finding in self.findings
            if finding.hypothesis.exhibit in exhibits and any(finding.estimates.values())
        ]

    def write_report_files(self) -> None:
        """Write summary.csv, findings.csv and the figures into the directory."""
        with TemporaryDirectory() as temporary_directory:
            write_report(
                list(self.results.values()),
                list(self.replicates.values()),
                tiers=[],
                split=SPLIT,
                exhibits=self.exhibits,
                page_path=Path(temporary_directory, "index.html"),
                summary_path=self.directory / "summary.csv",
                findings_path=self.directory / "findings.csv",
                sizes_path=Path(temporary_directory, "table1.csv"),
                figure_paths=[self.directory / f"{name}.png" for name in self.exhibits],
            )


class ReferenceStudies(NamedTuple):
    """The two four-epoch studies, and the one-epoch study that covers all the paper's figures."""

    mbert: ReferenceResults
    minilm: ReferenceResults
    one_epoch: ReferenceResults


def read_studies() -> ReferenceStudies:
    shared_figures = ["figure3", "figure5", "figure9"]
    return ReferenceStudies(
        ReferenceResults(REFERENCE_DIRECTORY / "mbert", [*shared_figures, "figure10"]),
        ReferenceResults(REFERENCE_DIRECTORY / "minilm", [*shared_figures, "natural"]),
        ReferenceResults(REFERENCE_DIRECTORY, [name for name in FIGURES if name != "natural"]),
    )
