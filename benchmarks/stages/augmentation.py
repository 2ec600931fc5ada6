"""The five augmentations against nlpaug called on each sentence, with the same fitted models."""

import tempfile
from pathlib import Path

import polars as pl

from benchmarks.context import BenchmarkContext
from benchmarks.harness import (
    build_call_command,
    measure_command,
    print_comparison,
    time_computation,
)
from ncssb.experiments.augmenters import AUGMENTERS
from ncssb.storage.schemas import ROLES


def run_benchmark(context: BenchmarkContext) -> None:
    tfidf, _ = context.build_laptop_files(
        "work/augmentation/tfidf.parquet", "work/augmentation/word2vec.parquet"
    )
    for data in context.build_laptop_files("work/data/silver1.parquet", "work/data/gold.parquet"):
        size = f"{len(pl.read_parquet(data)):,} triples"
        for name in AUGMENTERS:
            ours, reference = (
                measure_command(build_call_command(f, name, data, tfidf.parent))
                for f in (augment_with_ncssb, augment_with_reference)
            )
            print_comparison(f"Augmentation, {name}", size, "library", ours, reference)
            existing_files = {"work/data/gold.parquet": data, "work/augmentation": tfidf.parent}
            workflow = context.measure_workflow(
                f"work/data/gold-{name}.parquet", {}, existing_files, "--allowed-rules", "augment"
            )
            print_comparison(f"Augmentation, {name}", size, "Snakemake", workflow, reference)


def augment_with_ncssb(name: str, data: str, models: str) -> None:
    from ncssb.augmentation import edits

    spec = AUGMENTERS.create_spec(name)
    model_path = Path(models, f"{spec.fitted_model}.parquet")
    model = pl.read_parquet(model_path) if spec.fitted_model else None
    editor = spec.get_editor_factory()(model)
    with time_computation():
        edits.augment(pl.read_parquet(data), model, lambda _: editor, name, seed=0)


def augment_with_reference(name: str, data: str, models: str) -> None:
    """Augment each sentence independently, which can edit the idiom and misalign a triple."""
    import nlpaug.augmenter.word as words
    from gensim.models import KeyedVectors

    action = "insert" if name.endswith("insert") else "substitute"
    with tempfile.TemporaryDirectory() as directory:
        if name.startswith("tfidf"):
            table = pl.read_parquet(Path(models, "tfidf.parquet"))
            for column, file in (("idf", "w2idf"), ("chance", "w2tfidf")):
                table["word", column].write_csv(
                    f"{directory}/tfidfaug_{file}.txt", separator=" ", include_header=False
                )
            augmenter = words.TfIdfAug(directory, action=action)
        elif name.startswith("word2vec"):
            table = pl.read_parquet(Path(models, "word2vec.parquet"))
            vectors = KeyedVectors(len(table["vector"][0]))
            vectors.add_vectors(table["word"].to_list(), table["vector"].to_numpy())
            vectors.save_word2vec_format(f"{directory}/vectors.bin", binary=True)
            augmenter = words.WordEmbsAug("word2vec", f"{directory}/vectors.bin", action=action)
        else:
            augmenter = words.SpellingAug()
    with time_computation():
        for sentence in pl.read_parquet(data).select(ROLES).unpivot()["value"].drop_nulls():
            augmenter.augment(sentence)
