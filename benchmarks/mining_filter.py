"""Whether the usage classifier or a language model tells good mined triples from nonsense.

    python -m benchmarks.mining_filter MIRROR

The verbal sample is mined again from the laptop study's books, and joined to its labels by ID.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from sklearn.metrics import roc_auc_score

from benchmarks.context import BenchmarkContext
from benchmarks.harness import ROOT
from ncssb.detection.detector import convert_lexicon
from ncssb.detection.lexicon import Category, LexiconEntry, load_builtin_lexicon
from ncssb.detection.models import DetectorModels
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.mining.bronze import mine_shard
from ncssb.mining.fit import LANGUAGE_MODEL, compute_idiom_fits
from ncssb.mining.search import SentenceLimits
from ncssb.modeling.masked_language_model import MaskedLanguageModel
from ncssb.sources.catalog import PUBLIC_FILES
from ncssb.sources.models import download_model
from ncssb.sources.semeval import read_candidates
from ncssb.storage.schemas import LEXICON

CANDIDATE_COUNT = 500
THRESHOLDS = (0, 2, 4, 6)


def list_verbal_entries() -> list[LexiconEntry]:
    """Return the verbs, adverbs and adjectives that have no slot and a first sense of one word."""
    return [
        entry
        for entry in load_builtin_lexicon()
        if entry.category in (Category.VERB, Category.ADVERB, Category.ADJECTIVE)
        and not any(slot in entry.idiom for slot in ("one's", "someone", "something", "oneself"))
        and " " not in entry.senses[0]
    ]


def mine_labeled_rows(entries: Sequence[LexiconEntry], shard: Path) -> pl.DataFrame:
    """Return the model-labelled mined triples, with the label as `accepted`."""
    labels = pl.read_csv(ROOT / "results/reference/model_labelled_rows.csv").filter(origin="mined")
    lexicon = pl.DataFrame([(e.idiom, None, [e.senses[0]]) for e in entries], LEXICON, orient="row")
    triples, _ = mine_shard(
        pl.read_parquet(shard), lexicon, shard.parents[1] / "packs", SentenceLimits()
    )
    return triples.join(labels.select("id", accepted="right"), on="id")


def compute_probabilities(
    triples: pl.DataFrame, entries: Sequence[LexiconEntry], models: DetectorModels
) -> list[float]:
    """Return the probability that each row's idiom is figurative, or 0 if it has no match."""
    detections = DetectionPipeline(entries, [], models).detect(triples["idiomatic"].to_list())
    return [
        max((d.probability for d in found if d.entry.idiom.lower() == idiom.lower()), default=0)
        for idiom, found in zip(triples["idiom"], detections, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path, help="a directory that holds the public data")
    mirror = parser.parse_args().mirror.resolve()
    with TemporaryDirectory() as temporary_directory:
        lexicon, shard = BenchmarkContext(mirror, Path(temporary_directory)).build_laptop_files(
            "work/lexicon.parquet", "work/shards/0.parquet"
        )
    reviewed = read_candidates(*(mirror / PUBLIC_FILES[key].path for key in ("gold", "candidates")))
    verbal_entries = list_verbal_entries()
    samples = {
        "Verbal, model-labelled": (mine_labeled_rows(verbal_entries, shard), verbal_entries),
        "Reviewed candidates": (
            reviewed.sample(CANDIDATE_COUNT, seed=0, shuffle=True),
            convert_lexicon(pl.read_parquet(lexicon)),
        ),
    }
    models = DetectorModels()
    language_model = MaskedLanguageModel(download_model(LANGUAGE_MODEL), "auto")
    for name, (triples, entries) in samples.items():
        accepted = triples["accepted"]
        fits = compute_idiom_fits(triples, language_model.score_spans).fill_null(strategy="min")
        classifier_auc = roc_auc_score(accepted, compute_probabilities(triples, entries, models))
        print(f"{name}: {accepted.sum()} of {len(triples)} are acceptable")
        print(f"  AUC: classifier {classifier_auc:.3f}, fit {roc_auc_score(accepted, fits):.3f}")
        for threshold in THRESHOLDS:
            kept = accepted.filter(fits >= threshold)
            print(f"  fit of at least {threshold}: {kept.sum()} of {len(kept)} are acceptable")


if __name__ == "__main__":
    main()
