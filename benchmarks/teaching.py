"""Measure a taught encoder: its scores, its handling of literal uses, and the time to teach it.

    python -m benchmarks.teaching MIRROR [--measure dev eval literal time] [--seeds 0 1 2]

Prints one line of JSON for each measurement.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import mean

import polars as pl
from sentence_transformers import SentenceTransformer

from ncssb.evaluation.metrics import (
    attach_similarities,
    build_accuracy_expressions,
    build_correlation_expressions,
)
from ncssb.sources.lexicon import read_lexicon
from ncssb.sources.pairs import import_pairs
from ncssb.sources.semeval import read_example_rows
from ncssb.sources.wordnet import open_wordnet
from ncssb.text.alignment import find_replacement_span
from ncssb.training.teaching.dictionary import look_up_meanings
from ncssb.training.teaching.inputs import Example, Meanings
from ncssb.training.teaching.token_training import teach_idioms

FOLD_COUNT = 5
TIMED_IDIOM_COUNT = 50
TIMED_SENTENCE_COUNT = 10_000
SETTINGS = ["lexicon", "examples", "lexicon+examples", "dictionary"]

type Measurement = dict[str, object]
"""One line of JSON output."""


@dataclass
class TeachingBenchmark:
    mirror: Path
    encoder: str
    settings: list[str]
    seeds: list[int]

    def __post_init__(self) -> None:
        lexicon = read_lexicon(next((self.mirror / "lexicon").glob("*.csv")))
        triples = read_example_rows(self.mirror / "semeval/train_data.csv")
        wordnet = open_wordnet(self.mirror / "nltk_data/corpora/wordnet.zip")
        self.lexicon = [Meanings(i, literal, tuple(s)) for i, literal, s in lexicon.iter_rows()]
        self.examples = [Example(*row) for row in triples.select(Example._fields).iter_rows()]
        self.dictionary = look_up_meanings(lexicon["idiom"], wordnet)

    def load_model(self) -> SentenceTransformer:
        return SentenceTransformer(self.encoder)

    def teach_model(
        self,
        model: SentenceTransformer,
        setting: str,
        seed: int,
        idioms: set[str],
        held_out: set[str],
    ) -> SentenceTransformer:
        """Teach only `idioms`, which is valid because each idiom is trained independently."""
        meanings = self.lexicon if "lexicon" in setting else []
        meanings = self.dictionary if setting == "dictionary" else meanings
        examples = self.examples if "examples" in setting else []
        teach_idioms(
            model,
            [row for row in meanings if row.idiom in idioms],
            [e for e in examples if e.idiom in idioms and e.idiomatic not in held_out],
            seed,
        )
        return model


def measure_scores(benchmark: TeachingBenchmark, split: str) -> Iterator[Measurement]:
    directory = benchmark.mirror / "semeval"
    pairs = import_pairs(directory / f"{split}.csv", directory / f"{split}.gold.csv", [], split)
    idioms, sentences = set(pairs["idiom"].drop_nulls()), {*pairs["first"], *pairs["second"]}

    def score_model(model: SentenceTransformer) -> pl.DataFrame:
        similarity = compute_similarities(
            model, pairs["first"].to_list(), pairs["second"].to_list()
        )
        scored = attach_similarities(pairs, pairs.select("id", similarity=pl.Series(similarity)))
        return scored.select(**build_correlation_expressions(), **build_accuracy_expressions())

    yield {"setting": "untouched", **score_model(benchmark.load_model()).row(0, named=True)}
    for setting in benchmark.settings:
        models = (
            benchmark.teach_model(benchmark.load_model(), setting, s, idioms, sentences)
            for s in benchmark.seeds
        )
        scores = pl.concat(map(score_model, models))
        by_seed = [round(x, 3) for x in scores["idiom"]]
        yield {"setting": setting, **scores.mean().row(0, named=True), "idiom_by_seed": by_seed}


def measure_literal_uses(benchmark: TeachingBenchmark) -> Iterator[Measurement]:
    """Preference accuracy on held-out literal uses, and on the same idioms' other uses."""
    literal_meanings = {row.idiom: row.literal.lower() for row in benchmark.lexicon if row.literal}
    triples = {(e.idiomatic, e.correct): e for e in reversed(benchmark.examples) if e.incorrect}
    complete = [e for e in triples.values() if e.idiom in literal_meanings]
    literal = {e for e in complete if is_paraphrased_as(e, literal_meanings[e.idiom])}
    idioms = {example.idiom for example in literal}
    test_examples = [example for example in complete if example.idiom in idioms]

    def summarize_outcomes(setting: str, outcomes: list[tuple[Example, bool]]) -> Measurement:
        return {
            "setting": setting,
            "literal_triples": len(literal),
            "literal": mean(is_correct for example, is_correct in outcomes if example in literal),
            "other_triples": len(test_examples) - len(literal),
            "other": mean(is_correct for example, is_correct in outcomes if example not in literal),
        }

    yield summarize_outcomes(
        "untouched", evaluate_preferences(benchmark.load_model(), test_examples)
    )
    for setting in benchmark.settings:
        outcomes = []
        for seed in benchmark.seeds:
            for fold in make_stratified_folds(
                test_examples, FOLD_COUNT if "examples" in setting else 1, seed
            ):
                model = benchmark.teach_model(benchmark.load_model(), setting, seed, idioms, fold)
                outcomes += evaluate_preferences(
                    model, [e for e in test_examples if e.idiomatic in fold]
                )
        yield summarize_outcomes(setting, outcomes)


def measure_time(benchmark: TeachingBenchmark) -> Iterator[Measurement]:
    """Time teaching a sample of the idioms that each setting covers, relative to encoding."""
    sentences = list(dict.fromkeys(s for _, *triple in benchmark.examples for s in triple if s))
    model = benchmark.load_model()
    encoding = time_call(model.encode, list(islice(cycle(sentences), TIMED_SENTENCE_COUNT)))
    for setting in benchmark.settings:
        rows = {"lexicon": benchmark.lexicon, "dictionary": benchmark.dictionary}
        teachable_idioms = sorted({row.idiom for row in rows.get(setting, benchmark.examples)})
        runs = []
        for seed in benchmark.seeds:
            idioms = set(Random(seed).sample(teachable_idioms, TIMED_IDIOM_COUNT))
            runs.append(
                time_call(
                    benchmark.teach_model, benchmark.load_model(), setting, seed, idioms, set()
                )
            )
        measurements: Measurement = {"setting": setting}
        for name, seconds in encoding.items():
            teaching = mean(run[name] for run in runs)
            measurements |= {f"encoding_{name}": seconds, f"ratio_{name}": teaching / seconds}
        yield measurements


def is_paraphrased_as(example: Example, phrase: str) -> bool:
    span = find_replacement_span(example.idiomatic, example.correct, example.idiom)
    return span is not None and example.correct[slice(*span)].lower() in (phrase, f"{phrase}s")


def make_stratified_folds(examples: list[Example], count: int, seed: int) -> list[set[str]]:
    """Assign sentences to `count` folds round-robin, stratified by idiom."""
    idiom_by_sentence = {e.idiomatic: e.idiom for e in Random(seed).sample(examples, len(examples))}
    sentences = sorted(idiom_by_sentence, key=idiom_by_sentence.__getitem__)
    return [set(sentences[fold::count]) for fold in range(count)]


def evaluate_preferences(
    model: SentenceTransformer, examples: list[Example]
) -> list[tuple[Example, bool]]:
    _, idiomatic, correct, incorrect = zip(*examples, strict=True)
    correct_scores, incorrect_scores = (
        compute_similarities(model, idiomatic, correct),
        compute_similarities(model, idiomatic, incorrect),
    )
    return [(e, a > b) for e, a, b in zip(examples, correct_scores, incorrect_scores, strict=True)]


def compute_similarities(
    model: SentenceTransformer, first_texts: Sequence[str], second_texts: Sequence[str]
) -> list[float]:
    texts = sorted({*first_texts, *second_texts})
    vectors = dict(zip(texts, model.encode(texts, normalize_embeddings=True), strict=True))
    return [float(vectors[a] @ vectors[b]) for a, b in zip(first_texts, second_texts, strict=True)]


def time_call(function: Callable[..., object], *arguments: object) -> dict[str, float]:
    """Return the wall time and the CPU time, which is less sensitive to load, in seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    function(*arguments)
    return {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}


MEASUREMENTS = {
    "dev": lambda benchmark: measure_scores(benchmark, "dev"),
    "eval": lambda benchmark: measure_scores(benchmark, "eval"),
    "literal": measure_literal_uses,
    "time": measure_time,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "mirror", type=Path, help="directory with lexicon/, semeval/ and nltk_data/"
    )
    parser.add_argument("--measure", nargs="+", choices=MEASUREMENTS, default=["literal", "time"])
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=SETTINGS)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    options = parser.parse_args()
    benchmark = TeachingBenchmark(options.mirror, options.encoder, options.settings, options.seeds)
    for measure in options.measure:
        for measurements in MEASUREMENTS[measure](benchmark):
            rounded = {
                k: round(v, 3) if isinstance(v, float) else v for k, v in measurements.items()
            }
            print(json.dumps({"measure": measure, **rounded}), flush=True)


if __name__ == "__main__":
    main()
