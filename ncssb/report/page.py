"""Writing the report: CSV tables, figures, and a self-contained HTML page with all of them."""

from base64 import b64encode
from pathlib import Path

import polars as pl
from jinja2 import Template

from ncssb.evaluation.detection_result import DetectionResult
from ncssb.evaluation.result import ExperimentResult
from ncssb.experiments.exhibits import EXHIBITS, TABLE1
from ncssb.experiments.hypotheses import HYPOTHESES
from ncssb.report.figures import draw_exhibit
from ncssb.report.score_panels import KNOWLEDGE_COLORS
from ncssb.report.verdicts import evaluate_hypothesis, tabulate_findings

_TEMPLATE_PATH = Path(__file__).with_name("page.html")


def write_report(
    results: list[ExperimentResult],
    replicates: list[pl.DataFrame],
    tiers: list[pl.LazyFrame],
    split: str,
    exhibits: list[str],
    page_path: Path,
    summary_path: Path,
    findings_path: Path,
    sizes_path: Path,
    figure_paths: list[Path],
    detection: DetectionResult | None = None,
) -> None:
    """Write a study's report. If any result has a notice, each CSV file gains a `notice` column.

    Args:
        results: At least one result.
        replicates: The bootstrap replicates of each result, in the same order.
        tiers: The tiers of `TABLE1` in its order, or an empty list to omit that table.
        split: The evaluation split of the page, the figures and the findings.
        exhibits: The keys of `EXHIBITS` to plot and to evaluate the hypotheses of.
        page_path: The HTML file to write.
        summary_path: The CSV file for the scores of each experiment and split.
        findings_path: The CSV file for the verdicts.
        sizes_path: The CSV file for Table 1.
        figure_paths: The PNG file for each of `exhibits`.
        detection: The scores of detection and retrieval, or None to omit that section.
    """
    results_by_name = {result.experiment: result for result in results}
    replicates_by_name = dict(zip(results_by_name, replicates, strict=True))
    notice = max((result.notice for result in results), key=len)
    findings = [
        evaluate_hypothesis(hypothesis, results_by_name, replicates_by_name, split)
        for hypothesis in HYPOTHESES
        if hypothesis.exhibit in exhibits
    ]
    scores, sizes = _tabulate_scores(results), _tabulate_sizes(tiers)
    tables = {summary_path: scores, findings_path: tabulate_findings(findings), sizes_path: sizes}
    for path, table in tables.items():
        output = table.with_columns(notice=pl.lit(notice)) if notice else table
        output.write_csv(path, float_precision=4)
    figures = {}
    for name, path in zip(exhibits, figure_paths, strict=True):
        draw_exhibit(EXHIBITS[name], results_by_name, replicates_by_name, split, path)
        figures[name] = (EXHIBITS[name].title, b64encode(path.read_bytes()).decode())
    template = Template(_TEMPLATE_PATH.read_text(encoding="utf-8"), autoescape=True)
    html = template.render(
        study=results[0].study,
        split=split,
        notice=notice,
        sizes=sizes.to_dicts(),
        findings=findings,
        figures=figures,
        detection=detection,
        detection_title=EXHIBITS["detection"].title,
        groups={
            source: rows
            for source in KNOWLEDGE_COLORS
            if (rows := scores.filter(split=split, knew=source).to_dicts())
        },
    )
    page_path.write_text(html, encoding="utf-8")


def _tabulate_scores(results: list[ExperimentResult]) -> pl.DataFrame:
    rows = []
    for result in results:
        for split, scores in result.scores.items():
            row: dict[str, str | float | None] = {
                "experiment": result.experiment,
                "knew": result.knew,
                "split": split,
                "knew_all": " and ".join(result.knew_all),
                "rows": result.data.row_count,
                "seeds": len(result.runs),
            }
            for metric, score in scores.items():
                low, high = result.intervals[split][metric] or (None, None)
                row |= {metric: score, f"{metric}_low": low, f"{metric}_high": high}
            for exposure, subset in result.scores_by_exposure[split].items():
                row |= {f"idiom_{exposure}": subset.idiom, f"idioms_{exposure}": subset.idiom_count}
            rows.append(row)
    return pl.DataFrame(rows, infer_schema_length=None)


def _tabulate_sizes(tiers: list[pl.LazyFrame]) -> pl.DataFrame:
    rows = [
        (name, *tier.select(pl.len(), pl.col("idiom").n_unique()).collect().row(0), paper_row_count)
        for (name, paper_row_count), tier in zip(TABLE1.items(), tiers, strict=False)
    ]
    return pl.DataFrame(rows, schema=["data", "rows", "idioms", "paper_rows"], orient="row")
