"""The table of scores that ends a run."""

from collections.abc import Sequence
from pathlib import Path

from ncssb.experiments.exhibits import EXHIBITS
lazy from ncssb.evaluation.result import ExperimentResult

_MAX_ROW_COUNT = 12
_METRICS = ("all", "idiom", "sts")


def format_score_table(result_paths: Sequence[Path], split: str) -> str:
    """Return the scores on `split` of up to 12 results, the comparisons of data sets first.

    Args:
        result_paths: At least one result file, each named after its experiment.
        split: The evaluation split.
    """
    main_names = {*EXHIBITS["figure3"].experiments, *EXHIBITS["figure10"].experiments}
    paths = sorted(result_paths, key=lambda path: (path.stem not in main_names, path.stem))
    results = [ExperimentResult.read(path) for path in paths[:_MAX_ROW_COUNT]]
    rows = [[f"Spearman on {split}", "knew", *_METRICS]]
    for result in results:
        scores = (result.scores[split][metric] for metric in _METRICS)
        cells = ["-" if score is None else f"{score:.3f}" for score in scores]
        rows.append([result.experiment, result.knew, *cells])
    width = max(len(row[0]) for row in rows)
    lines = ["{:<{width}}  {:<10} {:>6} {:>6} {:>6}".format(*row, width=width) for row in rows]
    if len(paths) > len(results):
        lines.append(f"... and {len(paths) - len(results)} more in {paths[0].parent}/")
    notice = max((result.notice for result in results), key=len)
    return "\n".join([*lines, notice]).strip()
