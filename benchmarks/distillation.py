"""Distill encoders from the mirror's books, and score them on MAGPIE dev, IdioLink and STS dev.

Only the names of the benchmarks' idioms are used for training. Their senses are the built-in ones.
"""

import argparse
import logging
import time
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from scipy.stats import spearmanr
from sentence_transformers import SentenceTransformer

import ncssb
from ncssb.detection.detections import Detection, replace_detections
from ncssb.detection.lexicon import find_builtin_entry
from ncssb.detection.models import SENSE_ENCODER, DetectorModels
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.evaluation.retrieval import score_retrieval
from ncssb.modeling.embedding import load_encoder
from ncssb.sources.catalog import PUBLIC_FILES
from ncssb.sources.idiolink import read_retrieval_texts
from ncssb.sources.magpie import fetch_magpie
from ncssb.sources.models import download_model
from ncssb.sources.semeval import read_similarities


def distill_idioms(
    idioms: Iterable[str], base: Path, mirror: Path, output: Path
) -> SentenceTransformer:
    """Run `ncssb.distill` with its defaults on the mirror's books, and print its CPU time."""
    with TemporaryDirectory() as directory:
        lexicon = Path(directory, "lexicon.csv")
        pl.DataFrame({"idiom": sorted(set(idioms))}).write_csv(lexicon)
        start_time = time.process_time()
        ncssb.distill(sorted(mirror.glob("gutenberg/*.tar.xz")), base, output, lexicon=lexicon)
        print(f"Distilling took {time.process_time() - start_time:.0f} CPU seconds.", flush=True)
        return SentenceTransformer(str(output))


def embed_texts(model: SentenceTransformer, texts: pl.Series) -> np.ndarray:
    return model.encode(texts.to_list(), normalize_embeddings=True, show_progress_bar=False)


def add_rewrites(usages: pl.DataFrame) -> pl.DataFrame:
    """Add each sentence with its idiom replaced by the first sense, whatever its label.

    The rewrite is null if the matcher does not find the labeled span.
    """
    entries = [find_builtin_entry(idiom) for idiom in usages["idiom"].unique().sort()]
    pipeline = DetectionPipeline(list(dict.fromkeys(filter(None, entries))), [], DetectorModels())

    def rewrite_usage(text: str, start: int, end: int) -> str | None:
        for match in pipeline.matcher.find_matches(text):
            if match.start < end and match.end > start:
                entry = pipeline.entries[match.entry_index]
                detection = Detection(match, entry, 1.0, entry.senses[:1], (1.0,))
                return replace_detections(text, [(detection, entry.senses[0])])
        return None

    rewrites = [rewrite_usage(*row) for row in usages["text", "start", "end"].rows()]
    return usages.with_columns(rewrite=pl.Series(rewrites, dtype=pl.String))


def print_readings(
    student: SentenceTransformer, base: SentenceTransformer, usages: pl.DataFrame
) -> None:
    """Print how often the student's vector is nearer to the right one of the base model's two."""
    usages = add_rewrites(usages)
    is_matched = usages["rewrite"].is_not_null().to_numpy()
    matched = usages.drop_nulls("rewrite")
    directions = embed_texts(base, matched["rewrite"]) - embed_texts(base, matched["text"])
    is_read_figuratively = np.zeros(len(usages), dtype=bool)
    is_read_figuratively[is_matched] = (embed_texts(student, matched["text"]) * directions).sum(
        1
    ) > 0
    labels = usages["is_figurative"].to_numpy()
    subsets = {"all (unmatched as literal)": np.ones_like(is_matched), "matched": is_matched}
    for name, selected in subsets.items():
        figurative = is_read_figuratively[selected & labels].mean()
        literal = 1 - is_read_figuratively[selected & ~labels].mean()
        print(
            f"MAGPIE dev, {name}, {selected.sum()} sentences: figurative {figurative:.3f}, "
            f"literal {literal:.3f}, balanced accuracy {(figurative + literal) / 2:.3f}",
            flush=True,
        )


def score_sts(model: SentenceTransformer, pairs: pl.DataFrame) -> float:
    """Return the Spearman correlation of `model`'s cosines with the labels of `pairs`."""
    first, second = (embed_texts(model, pairs[column]) for column in ("first", "second"))
    return float(spearmanr((first * second).sum(1), pairs["label"]).statistic)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path, help="a directory that holds the public data")
    parser.add_argument("output", type=Path, help="a new directory for the two models")
    parser.add_argument("--base", default=SENSE_ENCODER, help="a Hugging Face name")
    parser.add_argument("--only", choices=["magpie", "idiolink"], help="default: both")
    parser.add_argument("--sample", type=int, metavar="N", help="score N MAGPIE rows per label")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ncssb").setLevel(logging.INFO)
    mirror, output = arguments.mirror, arguments.output
    base_directory = download_model(arguments.base)
    files = {name: mirror / file.path for name, file in PUBLIC_FILES.items()}
    base, sts = load_encoder(base_directory), read_similarities(files["sts-dev"])

    if arguments.only != "magpie":
        queries, documents = (
            read_retrieval_texts(files[f"idiolink-{name}"]) for name in ("queries", "documents")
        )
        student = distill_idioms(queries["idiom"], base_directory, mirror, output / "idiolink")
        for name, model in {"base": base, "distilled": student}.items():
            print(f"IdioLink nDCG@10, {name}: {score_retrieval(model, queries, documents):.3f}")
        print(f"STS dev, distilled for IdioLink: {score_sts(student, sts):.4f}", flush=True)
    if arguments.only != "idiolink":
        usages = fetch_magpie(mirror).filter(split="dev")
        student = distill_idioms(usages["idiom"], base_directory, mirror, output / "magpie")
        print(f"STS dev, distilled for MAGPIE: {score_sts(student, sts):.4f}", flush=True)
        if arguments.sample:
            rank = pl.int_range(pl.len()).shuffle(seed=0).over("is_figurative")
            usages = usages.filter(rank < arguments.sample)
        print_readings(student, base, usages)
    print(f"STS dev, base: {score_sts(base, sts):.4f}")


if __name__ == "__main__":
    main()
