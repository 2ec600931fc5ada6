"""Agreement between each generator and ParaCOMET on held-out dev sentences.

python -m benchmarks.generator MIRROR GENERATOR_DIRECTORY [--sentences N]
"""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import polars as pl

from ncssb.context.generators.paracomet import open_paracomet
from ncssb.context.generators.prompt import open_prompted
from ncssb.context.generators.table import read_inferences
from ncssb.context.stories import PER_RELATION, RELATIONS
from ncssb.sources.catalog import PUBLIC_FILES
from ncssb.sources.models import fetch_model
from ncssb.workflow.config import load_config


def group_by_relation(inferences: list[str]) -> list[list[str]]:
    texts = [" ".join(re.findall(r"\w+", text.lower())) for text in inferences]
    return [texts[i : i + PER_RELATION] for i in range(0, len(texts), PER_RELATION)]


def compute_set_f1(predicted: set[str], expected: set[str]) -> float:
    return 2 * len(predicted & expected) / max(1, len(predicted) + len(expected))


def compute_f1_scores(predicted: list[str], expected: list[str]) -> tuple[float, float]:
    """Return the F1 of whole strings and of words, each averaged over the six relations."""
    groups = list(zip(group_by_relation(predicted), group_by_relation(expected), strict=True))
    string_f1 = np.mean([compute_set_f1(set(a), set(b)) for a, b in groups])
    word_f1 = np.mean(
        [compute_set_f1(set(" ".join(a).split()), set(" ".join(b).split())) for a, b in groups]
    )
    return float(string_f1), float(word_f1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path)
    parser.add_argument("generator", type=Path)
    parser.add_argument("--sentences", type=int, default_config=300)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary_directory:
        dev = pl.read_csv(
            options.mirror / "ncssb/original_dev_with_inferences.csv", infer_schema=False
        )
        dev.filter(Language="EN").write_csv(english_path := Path(temporary_directory, "dev.csv"))
        expected_inferences = read_inferences(english_path)
        sample = Random(0).sample(sorted(expected_inferences), options.sentences)
        stories = sorted(sample, key=lambda story: len(story.text))
        training_inferences = read_inferences(
            options.mirror / PUBLIC_FILES["gold-inferences"].path
        ).values()
        most_frequent = [
            inference
            for i in range(len(RELATIONS))
            for inference, _ in Counter(
                a for texts in training_inferences for a in group_by_relation(texts)[i]
            ).most_common(2)
        ]
        default_config = load_config({}).config.inference
        fetch_model(
            flan_directory := Path(temporary_directory, "flan_directory"), default_config.model
        )
        wording = {str(relation): text for relation, text in (default_config.wording or {}).items()}
        prompt_generator = open_prompted(
            flan_directory, default_config.template, wording, 2, 10, "auto"
        )
        outputs = {
            "trained": open_paracomet(options.generator, 2, 10, "auto")(stories),
            "most frequent": [most_frequent] * len(stories),
            "flan_directory-t5-small": prompt_generator(stories),
        }
    scores = {
        name: np.array(
            [
                compute_f1_scores(predicted, expected_inferences[story])
                for predicted, story in zip(texts, stories, strict=True)
            ]
        )
        for name, texts in outputs.items()
    }
    for name, values in scores.items():
        differences = scores["trained"] - values
        margin = 1.96 * differences.std(axis=0) / np.sqrt(len(differences))
        print(f"{name}: string and word F1 {values.mean(axis=0).round(3)}", end="; ")
        print(f"trained leads by {differences.mean(axis=0).round(3)} ± {margin.round(3)}")


if __name__ == "__main__":
    main()
