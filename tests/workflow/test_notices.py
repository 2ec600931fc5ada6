"""The sources that an experiment is said to depend on."""

from pathlib import Path

import pytest

from ncssb.workflow.config import load_config, merge_configs, read_yaml
from ncssb.workflow.experiment_jobs import build_model_card, describe_experiment
from ncssb.workflow.study import Study
from tests.paths import ROOT

SAMPLE_STS, SAMPLE_BOOKS = {"sources": {"sts": "sample"}}, {"sources": {"books": "sample"}}
SAMPLE_CLASSIFIER = {"detection": {"classifier": "trained", "magpie": "sample"}}
DERIVED_LABELS = {"splits": {"dev": {"labels": None}}}


@pytest.fixture(autouse=True)
def empty_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load_study(changes):
    return Study(load_config(merge_configs(read_yaml(ROOT / "studies/laptop.yaml"), changes)))


@pytest.mark.parametrize(
    ("name", "changes", "expected_key"),
    [
        ("gold_sentence", {"splits": {"eval": {"labels": "sample"}}}, "splits.eval.labels"),
        ("gold_sentence", SAMPLE_STS | DERIVED_LABELS, "sources.sts"),
        ("gold_sentence_finetune", SAMPLE_STS, "sources.sts"),
        ("gold-tfidfinsert_sentence", SAMPLE_BOOKS, "sources.books"),
        ("gold-word2vecinsert_sentence", SAMPLE_BOOKS, "sources.books"),
        ("randomnatural_sentence", SAMPLE_CLASSIFIER, "detection.magpie"),
        ("silvernatural_sentence", SAMPLE_CLASSIFIER, "detection.magpie"),
        ("silvergold_sentence", {"sources": {"gold": "sample"}}, "sources.gold"),
        ("silvergold_sentence", SAMPLE_CLASSIFIER, None),
        ("ranked10_sentence", SAMPLE_CLASSIFIER, "detection.magpie"),
        ("silver10_sentence", SAMPLE_CLASSIFIER, None),
        ("gold-spelling_sentence", SAMPLE_BOOKS, None),
        (
            "gold-word2vecinsert_sentence",
            {"sources": {"books": "sample", "word_vectors": "v"}},
            None,
        ),
    ],
)
def test_notice_names_the_only_sample_source(name, changes, expected_key):
    notice = describe_experiment(load_study(changes), name).notice
    assert f"({expected_key})" in notice if expected_key else not notice


@pytest.mark.parametrize(("file", "is_bare"), [("config.json", True), ("modules.json", False)])
def test_notice_names_sample_sts_pairs_only_for_a_bare_encoder(file, is_bare):
    study = load_study(SAMPLE_STS)
    model_directory = Path(study.get_model_path(study.config.training.encoder))
    model_directory.mkdir(parents=True)
    (model_directory / file).touch()
    description = describe_experiment(study, "gold_sentence", inspects_encoder=True)
    for notice in (description.notice, build_model_card(study, "gold_sentence").notice):
        assert ("sources.sts" in notice) == is_bare


def test_derived_labels_use_the_public_sts_pairs():
    inputs = load_study(DERIVED_LABELS).sources.get_pair_inputs("dev")
    assert [Path(path).stem for path in inputs["sts"]] == [
        f"stsb-en-{split}" for split in ("train", "dev", "test")
    ]
