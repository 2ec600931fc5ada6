"""Cross-validate the quality ranker on the reviewed candidates, against the paper's ranking."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from ncssb.modeling.devices import choose_device
from ncssb.ranking.lexical_overlap import rank_by_word_overlap
from ncssb.ranking.quality.ranker import encode_triples, fit_span_vectors, score_span_vectors
from ncssb.ranking.quality.span_encoder import SpanEncoder
from ncssb.sources.catalog import PUBLIC_FILES
from ncssb.sources.models import fetch_model
from ncssb.sources.semeval import read_candidates, read_examples

FOLD_COUNT = 5
REPEAT_COUNT = 5


def cross_validate(
    span_vectors: np.ndarray, accepted: np.ndarray, groups: pl.Series, seed: int
) -> np.ndarray:
    """Return each row's score from a ranker that was fitted without the row's group."""
    scores = np.empty(len(accepted))
    folds = GroupKFold(FOLD_COUNT, shuffle=True, random_state=seed)
    for train, test in folds.split(accepted, groups=groups.to_numpy()):
        scores[test] = score_span_vectors(
            span_vectors[test], fit_span_vectors(span_vectors[train], accepted[train])
        )
    return scores


def compute_aucs(candidates: pl.DataFrame, scores: np.ndarray) -> tuple[float, float]:
    """Return the AUC over all rows, and the mean AUC within an idiom, weighted by its rows."""
    scored = candidates.with_columns(score=scores)
    idioms = scored.filter(pl.col("accepted").n_unique().over("idiom") == 2).partition_by("idiom")
    overall, *within = (
        roc_auc_score(rows["accepted"], rows["score"]) for rows in [scored, *idioms]
    )
    return overall, np.average(within, weights=[len(rows) for rows in idioms])


def print_row(name: str, auc_pairs: list[tuple[float, float]]) -> None:
    cells = [
        f"{np.mean(aucs):.3f}" + (f" ({min(aucs):.3f} to {max(aucs):.3f})" if aucs[1:] else "")
        for aucs in zip(*auc_pairs, strict=True)
    ]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path, help="a directory that holds the public data")
    parser.add_argument("--model", default="FacebookAI/roberta-base", help="a Hugging Face name")
    parser.add_argument("--device", default="auto", choices=["auto", "cpu", "cuda"])
    arguments = parser.parse_args()
    files = {name: arguments.mirror / file.path for name, file in PUBLIC_FILES.items()}
    candidates = read_candidates(files["gold"], files["candidates"])
    with TemporaryDirectory() as temporary_directory:
        model = Path(temporary_directory) / "model"
        fetch_model(model, arguments.model)
        span_vectors = encode_triples(
            candidates, SpanEncoder(model, choose_device(arguments.device))
        )

    print("| Ranker | AUC | AUC within an idiom |\n| --- | --- | --- |")
    overlap = rank_by_word_overlap(candidates, read_examples(files["examples"]))
    print_row(
        "The paper's word-count cosine", [compute_aucs(candidates, overlap["score"].to_numpy())]
    )
    accepted = candidates["accepted"].to_numpy()
    for name, column in {"sentence": "correct", "idiom": "idiom"}.items():
        runs = (
            cross_validate(span_vectors, accepted, candidates[column], n)
            for n in range(REPEAT_COUNT)
        )
        print_row(
            f"Quality, folds grouped by {name}", [compute_aucs(candidates, run) for run in runs]
        )


if __name__ == "__main__":
    main()
