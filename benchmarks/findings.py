"""Regenerate the report files in results/reference/ and the tables of docs/findings.md.

Usage: python -m benchmarks.findings

It reads each result that has bootstrap replicates, and trains nothing. table1.csv is not rewritten,
because it needs the tiers.
"""

import re
from pathlib import Path

from benchmarks.reference import SPLIT, ReferenceResults, ReferenceStudies, read_studies
from ncssb.evaluation.result import ExperimentResult
from ncssb.experiments.exhibits import BASELINES, CONTROLS, EXHIBITS, FIGURES, LONGER_GOLD
from ncssb.experiments.hypotheses import HYPOTHESES
from ncssb.report.labels import METRIC_LABELS, format_difference
from ncssb.report.verdicts import Finding, estimate_difference

PAGE_PATH = Path(__file__).parents[1] / "docs/findings.md"

_PAPER_FIGURES = [name for name in FIGURES if name.startswith("figure")]
_FOUR_EPOCH_EXPERIMENTS = [
    *CONTROLS,
    *(f"{data}_sentence" for data in ("silver1", "gold", "randomgold")),
    LONGER_GOLD,
    *(f"{data}_sentence" for data in ("silver10", "randomsilver10")),
    *(f"{data}_paracomet{count}" for data in ("gold", "silver10") for count in (5, 12)),
]
_BASELINE_LABELS = {BASELINES[0]: "Pre-train", BASELINES[1]: "Fine-tune"}
# On dev, from the notebook in the task's repository.
_PUBLISHED_SCORES = {BASELINES[0]: (0.758, 0.232, 0.849), BASELINES[1]: (0.711, 0.358, 0.653)}
_TABLE_PATTERN = re.compile(r"(?s)(<!-- table: (\S+) -->\n).*?(<!-- end -->)")

type Table = list[dict[str, str]]


def render_page(page: str, studies: ReferenceStudies) -> str:
    """Return `page` with a new table between each `<!-- table: NAME -->` and `<!-- end -->`."""
    mbert, minilm, one_epoch = studies
    main_findings = [
        *mbert.select_findings(_PAPER_FIGURES),
        *minilm.select_findings(_PAPER_FIGURES),
    ]
    main_findings.sort(key=lambda finding: HYPOTHESES.index(finding.hypothesis))
    main_claims = {finding.hypothesis.text for finding in main_findings}
    other_findings = [
        f for f in one_epoch.select_findings(_PAPER_FIGURES) if f.hypothesis.text not in main_claims
    ]
    tables = {
        "baselines": _tabulate_baselines(mbert),
        "mbert-scores": _tabulate_scores(mbert, _FOUR_EPOCH_EXPERIMENTS),
        "minilm-scores": _tabulate_scores(minilm, _FOUR_EPOCH_EXPERIMENTS),
        "verdicts": _tabulate_verdicts(main_findings),
        "mbert-differences": _tabulate_differences(mbert, _PAPER_FIGURES),
        "minilm-differences": _tabulate_differences(minilm, _PAPER_FIGURES),
        "one-epoch-verdicts": _tabulate_verdicts(other_findings),
        "natural-verdicts": _tabulate_verdicts(minilm.select_findings(["natural"])),
        "natural-differences": _tabulate_differences(minilm, ["natural"]),
        "ranking-verdicts": _tabulate_verdicts(one_epoch.select_findings(["ranking"])),
        "ranking-differences": _tabulate_differences(one_epoch, ["ranking"]),
        "teaching": _tabulate_teaching(one_epoch),
    }
    return _TABLE_PATTERN.sub(lambda m: f"{m[1]}\n{_format_table(tables[m[2]])}\n{m[3]}", page)


def _tabulate_baselines(reference: ReferenceResults) -> Table:
    rows = []
    for name, label in _BASELINE_LABELS.items():
        scores = [reference.results[name].scores["dev"][metric] for metric in METRIC_LABELS]
        for source, values in (("Published", _PUBLISHED_SCORES[name]), ("Ours", scores)):
            cells = dict(zip(METRIC_LABELS.values(), map(_format_number, values), strict=True))
            rows.append({"Baseline": label, "Source": source, **cells})
    return rows


def _tabulate_scores(reference: ReferenceResults, names: list[str]) -> Table:
    return [
        {
            "Knew": result.knew,
            "Experiment": f"`{result.experiment}`",
            "Rows": f"{result.data.row_count:,}",
            "All": _format_number(result.scores[SPLIT]["all"]),
            "Idiom": _format_idiom_score(result, SPLIT),
            "STS": _format_number(result.scores[SPLIT]["sts"]),
            "Sense accuracy": _format_number(result.scores[SPLIT]["sense"]),
        }
        for result in reference.select_results(names)
    ]


def _tabulate_verdicts(findings: list[Finding]) -> Table:
    rows = []
    for finding in findings:
        encoder, epochs, seeds, version = (f or "" for f in finding.conditions.format_fields())
        margin = finding.hypothesis.margin
        claim = finding.hypothesis.text + (f" (margin {_format_number(margin)})" if margin else "")
        rows.append(
            {
                "Figure": _get_figure_number(finding.hypothesis.exhibit),
                "Claim": claim,
                **{
                    label: finding.verdicts.get(metric, "")
                    for metric, label in METRIC_LABELS.items()
                },
                "Encoder": encoder.rpartition("/")[2],
                "Epochs": epochs,
                "Seeds": seeds,
                "ncssb": version,
                "Note": finding.note,
            }
        )
    return rows


def _tabulate_differences(reference: ReferenceResults, exhibits: list[str]) -> Table:
    rows = []
    for exhibit in exhibits:
        for difference in EXHIBITS[exhibit].differences:
            compared = reference.select_results(difference.experiments)
            if len(compared) < len(difference.experiments):
                continue
            marker = " †" * any(len(result.runs) == 1 for result in compared)
            row = {
                "Figure": _get_figure_number(exhibit),
                "Difference": format_difference(difference) + marker,
            }
            for metric, label in METRIC_LABELS.items():
                _, value, low, high = estimate_difference(
                    difference, metric, reference.results, reference.replicates, SPLIT
                )
                row[label] = f"{_format_number(value, '+')} {_format_interval(low, high)}"
            rows.append(row)
    return rows


def _tabulate_teaching(reference: ReferenceResults) -> Table:
    names = ["none_sentence_untouched", *reversed(EXHIBITS["teaching"].experiments)]
    return [
        {
            "Recipe": f"`{result.experiment.rpartition('_')[2]}`",
            "Knew": " and ".join(result.knew_all),
            **{f"Idiom, {split}": _format_idiom_score(result, split) for split in result.scores},
            **{
                label: " / ".join(_format_number(s[metric]) for s in result.scores.values())
                for label, metric in {"All": "all", "STS": "sts", "Sense accuracy": "sense"}.items()
            },
        }
        for result in reference.select_results(names)
    ]


def _get_figure_number(exhibit: str) -> str:
    return exhibit.removeprefix("figure") if exhibit in _PAPER_FIGURES else ""


def _format_number(value: float | None, sign: str = "") -> str:
    return "" if value is None else f"{value:{sign}z.3f}".replace("0.", ".").replace("-", "−")


def _format_interval(low: float | None, high: float | None) -> str:
    return "" if low is None else f"[{_format_number(low)}, {_format_number(high)}]"


def _format_idiom_score(result: ExperimentResult, split: str) -> str:
    low, high = result.intervals[split]["idiom"] or (None, None)
    return f"{_format_number(result.scores[split]['idiom'])} {_format_interval(low, high)}"


def _format_table(rows: Table) -> str:
    """Return a Markdown table of the columns that are not empty."""
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    lines = [columns, ["---"] * len(columns), *([row[name] for name in columns] for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def main() -> None:
    studies = read_studies()
    for study in studies:
        study.write_report_files()
    page = render_page(PAGE_PATH.read_text(encoding="utf-8"), studies)
    PAGE_PATH.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
