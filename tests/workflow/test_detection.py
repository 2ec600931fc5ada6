"""The choice of the classifier's examples, and the checks of the section `detection`."""

import json

import polars as pl
import pytest

from ncssb.detection.models import BUILTIN_CLASSIFIER, SENSE_ENCODER
from ncssb.detection.usage.inputs import CONFIG_NAME, ClassifierConfig
from ncssb.errors import InputError
from ncssb.workflow.config import load_config, read_yaml
from ncssb.workflow.detection_jobs import check_detection_sources, needs_detection_sources
from ncssb.workflow.experiment_jobs import describe_experiment
from ncssb.workflow.study import Study
from ncssb.workflow.tasks.detection import select_usage_examples
from tests.paths import ROOT

IDIOMS = ["red tape", "cold feet", "old hand", "wet blanket", "black sheep", "early bird"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load_study(name):
    return Study(load_config(read_yaml(ROOT / f"studies/{name}.yaml")))


def make_usages(training_idioms, dev_idiom):
    rows = [("train", idiom) for idiom in training_idioms] + [("dev", dev_idiom)]
    return pl.DataFrame(
        [(split, idiom, f"{idiom} again", 0, len(idiom), True) for split, idiom in rows],
        schema=["split", "idiom", "text", "start", "end", "is_figurative"],
        orient="row",
    )


def select_idioms(directory, training_idioms):
    """Return the selected examples' idioms. All of `IDIOMS` but the first are evaluation idioms."""
    tables = {
        "magpie": make_usages(training_idioms, "cold feet"),
        "subtask_a": make_usages(training_idioms, "old hand"),
        "queries": pl.DataFrame({"idiom": ["wet blanket"]}),
        "documents": pl.DataFrame({"idiom": ["Black sheep"]}),
        "pairs": pl.DataFrame({"idiom": ["early bird", None]}),
        "lexicon": pl.DataFrame({"idiom": IDIOMS, "senses": [["sense"]] * len(IDIOMS)}),
    }
    for name, table in tables.items():
        table.write_parquet(directory / name)
    sentences, output = directory / "sentences.csv", directory / "examples.json"
    rows = "".join(f"{idiom},sense,literal,{idiom} again\n" for idiom in training_idioms)
    sentences.write_text(f"idiom,sense,label,sentence\n{rows}")
    paths = {name: directory / name for name in tables}
    select_usage_examples(**paths, written_sentences=sentences, examples=output)
    return [example[0] for example in json.loads(output.read_text())]


def test_no_source_contributes_an_evaluation_idiom(tmp_path):
    assert select_idioms(tmp_path, IDIOMS) == ["red tape"] * 3


def test_empty_training_set_is_an_error(tmp_path):
    with pytest.raises(InputError, match="has no training examples"):
        select_idioms(tmp_path, IDIOMS[1:])


@pytest.mark.parametrize("name", ["laptop", "own", "paper"])
def test_real_studies_name_the_models_and_architecture_of_the_builtin_detector(name):
    detection = load_study(name).config.detection
    builtin = ClassifierConfig.read(BUILTIN_CLASSIFIER / CONFIG_NAME)
    assert (detection.builtin_encoder, detection.sense_encoder) == (builtin.encoder, SENSE_ENCODER)
    assert detection.training == load_study("paper").config.detection.training


@pytest.mark.parametrize("classifier, has_notice", [("trained", True), ("builtin", False)])
def test_classifier_trained_on_the_sample_puts_a_notice_on_a_real_result(classifier, has_notice):
    detection = {"classifier": classifier, "magpie": "sample"}
    config = read_yaml(ROOT / "studies/laptop.yaml") | {"detection": detection}
    description = describe_experiment(Study(load_config(config)), "none_sentence_contextual")
    assert ("detection.magpie" in description.notice) == has_notice
    assert description.settings["classifier"] == classifier
    assert description.settings["paraphrases_literal_uses"] is True


@pytest.mark.parametrize(
    "name, expected",
    [
        ("gold_sentence_contextual", "requires the data set 'none'"),
        ("none_gloss1_contextual", "requires the context 'sentence'"),
        ("none_sentence_blind", r"requires knows=\['lexicon'\] or"),
    ],
)
def test_contextual_rejects_what_it_would_ignore(name, expected):
    recipes = {"blind": {"method": "contextual", "knows": ["lexicon", "dictionary"]}}
    with pytest.raises(InputError, match=expected):
        Study(load_config({"recipes": recipes})).get_plan(name)


def test_unset_source_is_an_error_only_for_targets_that_read_it():
    study = Study(load_config({"detection": {"idiolink": {"queries": None}}}))
    for targets in ([], ["results/detection.json"], ["results/models/usage_classifier/"]):
        assert needs_detection_sources(study, targets)
    assert not needs_detection_sources(study, ["results/gold_sentence.json"])
    with pytest.raises(InputError, match=r"`detection\.idiolink\.queries`, which is not set"):
        check_detection_sources(study)
