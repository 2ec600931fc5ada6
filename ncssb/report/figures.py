"""Plotting an exhibit: its scores above, and its paired differences below."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from ncssb.evaluation.result import ExperimentResult
from ncssb.experiments.differences import Difference
from ncssb.experiments.exhibits import Exhibit
from ncssb.report.conditions import collect_conditions
from ncssb.report.labels import METRIC_LABELS, format_difference
from ncssb.report.score_panels import draw_controls, draw_score_lines, draw_score_rows, label_rows
from ncssb.report.verdicts import estimate_difference

_ROW_INCHES = 0.27
_MARGIN_INCHES = 1.5
_LINE_PLOT_INCHES = 4.0


def draw_exhibit(
    exhibit: Exhibit,
    results: Mapping[str, ExperimentResult],
    replicates: Mapping[str, pl.DataFrame],
    split: str,
    path: Path,
) -> None:
    """Plot the scores and the paired differences, each with one panel per metric.

    Args:
        exhibit: What to plot. Experiments that are not in `results` are omitted.
        results: The results, by experiment name.
        replicates: The bootstrap replicates, by experiment name.
        split: The evaluation split.
        path: The PNG file to write.
    """
    plotted = [results[name] for name in exhibit.experiments if name in results]
    differences = [d for d in exhibit.differences if all(n in results for n in d.experiments)]
    heights = [_LINE_PLOT_INCHES if exhibit.x_axis else _compute_height(len(plotted))]
    if differences:
        heights.append(_compute_height(len(differences)) - 0.4)  # it has no legend
    figure = Figure(figsize=(11, sum(heights) + 0.6), layout="constrained")
    notice = next((result.notice for result in plotted if result.notice), "")
    title_lines = [exhibit.title, collect_conditions(plotted).format_summary(), notice]
    figure.suptitle("\n".join(filter(None, title_lines)), fontsize=11, wrap=True)
    sections = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]

    panels = _create_panels(sections[0], shares_y_axis=not exhibit.x_axis)
    if exhibit.x_axis:
        draw_score_lines(panels, plotted, split, exhibit.x_axis)
    else:
        draw_score_rows(panels, plotted, split)
    draw_controls(panels, results, split, is_vertical=not exhibit.x_axis)
    legend = {
        label: handle
        for panel in panels.values()
        for handle, label in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    sections[0].legend(
        legend.values(), legend, loc="outside lower center", ncols=7, frameon=False, fontsize=8
    )
    if differences:
        _draw_differences(sections[1], differences, results, replicates, split)
    figure.savefig(path, format="png", dpi=100)


def _compute_height(row_count: int) -> float:
    return _MARGIN_INCHES + _ROW_INCHES * row_count


def _create_panels(section: SubFigure, shares_y_axis: bool) -> dict[str, Axes]:
    axes = section.subplots(1, len(METRIC_LABELS), sharey=shares_y_axis, squeeze=False)[0]
    panels = dict(zip(METRIC_LABELS, axes, strict=True))
    for metric, panel in panels.items():
        panel.set_title(METRIC_LABELS[metric], fontsize=10)
        panel.tick_params(labelsize=9)
        panel.xaxis.set_major_locator(MaxNLocator(4))
        panel.spines[["top", "right"]].set_visible(False)
    return panels


def _draw_differences(
    section: SubFigure,
    differences: Sequence[Difference],
    results: Mapping[str, ExperimentResult],
    replicates: Mapping[str, pl.DataFrame],
    split: str,
) -> None:
    panels = _create_panels(section, shares_y_axis=True)
    for metric, panel in panels.items():
        if panel is not panels["all"]:  # one scale, so that a negligible difference looks small
            panel.sharex(panels["all"])
        panel.axvline(0, color="black", linewidth=0.8)
        for row, difference in enumerate(differences):
            _, value, low, high = estimate_difference(
                difference, metric, results, replicates, split
            )
            if value is not None and low is not None and high is not None:
                fill_color = "white" if low <= 0 <= high else "black"
                panel.plot([low, high], [row, row], color="black", linewidth=1)
                panel.plot(value, row, "o", color="black", markerfacecolor=fill_color)
    label_rows(panels["all"], list(map(format_difference, differences)))
    section.supxlabel(
        "Paired difference with 95% interval. A filled marker's interval excludes zero.", fontsize=9
    )
