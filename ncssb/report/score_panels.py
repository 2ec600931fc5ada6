"""The score panels of a figure: one row per experiment, or lines over size or gloss count."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes

from ncssb.evaluation.result import ExperimentResult
from ncssb.experiments.exhibits import CONTROLS, XAxis
from ncssb.experiments.names import Experiment
from ncssb.report.labels import build_label_parts, format_experiment

# By the value of `ExperimentResult.knew`, in display order.
KNOWLEDGE_COLORS = {
    "lexicon": "#0072b2",
    "examples": "#d55e00",
    "dictionary": "#009e73",
    "nothing": "#555555",
}
_SERIES_COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
_SERIES_OFFSET = 0.08  # separates the intervals of series at one x value
_CONTROL_STYLES = dict(zip(CONTROLS, [":", "-", "--"], strict=True))

type Panels = Mapping[str, Axes]
"""A panel by metric name."""


def draw_score_rows(panels: Panels, plotted: list[ExperimentResult], split: str) -> None:
    """Plot one row per result. Rows are grouped by `knew`, and keep their order within a group."""
    plotted = sorted(plotted, key=lambda result: list(KNOWLEDGE_COLORS).index(result.knew))
    for metric, panel in panels.items():
        for row, result in enumerate(plotted):
            color = KNOWLEDGE_COLORS[result.knew]
            if row and result.knew != plotted[row - 1].knew:
                panel.axhline(row - 0.5, color="black", linewidth=0.6)
            if interval := result.intervals[split][metric]:
                panel.plot(interval, [row, row], color=color, linewidth=1)
            if (score := result.scores[split][metric]) is not None:
                panel.plot(score, row, "o", color=color, label=f"knew {result.knew}")
    labels = [
        format_experiment(r.experiment) + f" ({r.data.row_count:,} rows)" * bool(r.data.row_count)
        for r in plotted
    ]
    label_rows(panels["all"], labels)
    panels["idiom"].set_xlabel(f"Spearman on {split}, with 95% interval", fontsize=9)


def draw_score_lines(
    panels: Panels, plotted: list[ExperimentResult], split: str, x_axis: XAxis
) -> None:
    """Plot scores over the gloss count, or one line per context over data sets sorted by size."""
    series: dict[str, dict[tuple[int, str], ExperimentResult]] = defaultdict(dict)
    for result in plotted:
        parts = build_label_parts(result.experiment)
        if x_axis == "glosses":
            count = Experiment.parse(result.experiment).context.glosses
            series[parts.data][count, str(count)] = result
        else:
            count = result.data.row_count
            series[parts.context][count, f"{parts.data}\n{count:,}"] = result
    ticks = sorted({tick for points in series.values() for tick in points})
    positions = {t: t[0] if x_axis == "glosses" else index for index, t in enumerate(ticks)}
    for metric, panel in panels.items():
        colors = cycle(_SERIES_COLORS)
        for index, (label, points) in enumerate(series.items()):
            color, offset = next(colors), _SERIES_OFFSET * (index - (len(series) - 1) / 2)
            x_values, scores = [], []
            for tick, result in sorted(points.items()):
                x_value = positions[tick] + offset
                if interval := result.intervals[split][metric]:
                    panel.plot([x_value] * 2, interval, color=color, linewidth=1, alpha=0.5)
                if (score := result.scores[split][metric]) is None:
                    continue
                if result.data.name == "gold":  # not a size of Silver, so not on its line
                    panel.plot(x_value, score, "D", color=color)
                else:
                    x_values.append(x_value)
                    scores.append(score)
            panel.plot(x_values, scores, "o-", color=color, label=label)
        panel.set_xticks(list(positions.values()), [text for _, text in ticks])
    x_label = "Glosses per word" if x_axis == "glosses" else "Data set and its rows"
    panels["idiom"].set_xlabel(x_label, fontsize=9)
    panels["all"].set_ylabel(f"Spearman on {split}, with 95% interval", fontsize=9)


def draw_controls(
    panels: Panels, results: Mapping[str, ExperimentResult], split: str, is_vertical: bool
) -> None:
    """Draw a reference line for each of `CONTROLS` that is in `results`."""
    for metric, panel in panels.items():
        for name, label in CONTROLS.items():
            if name in results and (score := results[name].scores[split][metric]) is not None:
                style: dict[str, Any] = {"linestyle": _CONTROL_STYLES[name], "linewidth": 1}
                draw_line = panel.axvline if is_vertical else panel.axhline
                draw_line(score, color="#999999", label=label, zorder=0, **style)


def label_rows(panel: Axes, labels: list[str]) -> None:
    """Label the rows of `panel` from top to bottom."""
    panel.set_yticks(range(len(labels)), labels)
    panel.set_ylim(max(len(labels), 1) - 0.5, -0.5)
