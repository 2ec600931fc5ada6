import importlib.util
from pathlib import Path

import pytest

from ncssb.errors import InputError
from ncssb.mining.fit import LANGUAGE_MODEL
from ncssb.workflow.config import load_config, read_yaml
from ncssb.workflow.experiment_jobs import get_training_inputs
from ncssb.workflow.resources import ResourceEstimator
from ncssb.workflow.study import Study
from ncssb.workflow.study_directory import init_study
from tests.paths import ROOT


def load_study(name):
    return Study(load_config(read_yaml(ROOT / f"studies/{name}.yaml")))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"seed": [1]}, "no setting 'seed'. Did you mean 'seeds'"),
        ({"training": {"epoch": 2}}, "no setting 'training.epoch'. Did you mean 'epochs'"),
        ({"recipes": {"x": {"encodr": "y"}}}, "'recipes.x.encodr'. Did you mean 'encoder'"),
        ({"splits": {"dev": {"pair": "x"}}}, "Did you mean 'pairs'"),
        ({"mining": {"shards": 0}}, "'mining.shards' is invalid"),
        ({"training": {"method": "x"}}, "should be 'paper', 'cosine', 'teach'"),
        ({"training": {"triplet_margin": 5}}, "triplet_margin=5 requires triplet_distance"),
        ({"training": 3}, "'training' is invalid"),
        ({"report": {"exhibits": ["figur3"]}}, "Did you mean 'figure3'"),
        ({"study": "reference"}, "cannot be called"),
    ],
)
def test_invalid_setting_error_names_the_key(overrides, message):
    with pytest.raises(InputError, match=message):
        load_config(overrides)


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({}, (0.5, None)),
        ({"sources": {"lexicon": "idioms.csv"}}, (0.99, 2)),
        ({"detection": {"classifier": "builtin"}}, (0.99, 2)),
        ({"natural": {"min_probability": 0.8, "min_sense_fit": 0}}, (0.8, 0)),
        *((read_yaml(path), (0.99, 2)) for path in sorted(ROOT.glob("studies/*.yaml"))),
    ],
)
def test_only_the_sample_classifier_lowers_the_natural_thresholds(overrides, expected):
    natural = load_config(overrides).config.natural
    assert (natural.min_probability, natural.min_sense_fit) == expected


def test_study_and_library_score_fit_with_the_same_model():
    assert load_config({}).config.natural.language_model == LANGUAGE_MODEL


def test_only_the_default_study_writes_to_the_results_root(tmp_path, monkeypatch):
    assert load_config({}).results_directory == Path("results")
    assert load_config({}, [Path("studies/mine.yaml")]).results_directory == Path("results/mine")
    init_study(tmp_path, "laptop")
    monkeypatch.chdir(tmp_path)
    loaded = load_config({})
    assert (loaded.results_directory, loaded.config.sources.lexicon) == (Path("results"), "public")
    assert load_config(read_yaml(Path("studies/sample.yaml"))).results_directory == Path(
        "results/sample"
    )
    with pytest.raises(InputError, match="already exists"):
        init_study(tmp_path, "paper")


def test_paper_study_has_the_papers_epochs():
    names = ["gold_sentence", "silver1_gloss5", "silver10_gloss5", "none_gloss5_tokens"]
    assert [load_study("paper").get_plan(name).recipe.epochs for name in names] == [4, 15, 5, 0]


def test_longest_matching_pattern_selects_the_seeds():
    patterns = {"gold*": [3, 2], "gold_gloss*": [4], "none*": [5]}
    study = Study(load_config({"seeds": [1], "seeds_by_name": patterns}))
    names = ["gold_sentence", "gold_gloss1", "silver1_sentence", "none_sentence_untouched"]
    assert [study.get_plan(name).seeds for name in names] == [[2, 3], [4], [1], [0]]


@pytest.mark.parametrize(
    ("name", "knew"),
    [
        ("silver5_sentence", ["lexicon"]),
        ("gold+semeval_gloss1", ["lexicon", "examples", "dictionary"]),
        ("none_sentence_examples", ["examples"]),
        ("none_sentence_dictionary", ["dictionary"]),
        ("ranked10_sentence_heldout", ["nothing"]),
        ("none_sentence_untouched", ["nothing"]),
    ],
)
def test_plan_lists_its_knowledge_sources(name, knew):
    assert load_study("laptop").get_plan(name).knowledge == knew


def test_only_recipes_that_know_the_lexicon_receive_its_meanings():
    laptop = load_study("laptop")
    names = {
        name
        for name in laptop.list_reported_experiments()
        if laptop.get_plan(name).method.uses_model
        and "lexicon" in Path(get_training_inputs(laptop, name)["lexicon"]).name
    }
    recipes = ("lexicon", "both", "contextual", "contextualboth")
    assert names == {f"none_sentence_{recipe}" for recipe in recipes}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gold_sentence_untouched", "requires the data set 'none', got 'gold'"),
        ("gold_gloss5_teach", "requires the context 'sentence', got 'gloss5'"),
        ("none_sentence_teach", "requires a data set or a non-empty `knows`"),
        ("gold_sentence_x", "not one of the config's recipes"),
    ],
)
def test_name_that_conflicts_with_its_recipe_is_rejected(name, message):
    with pytest.raises(InputError, match=message):
        load_study("laptop").get_plan(name)


def test_conda_environment_matches_the_pip_versions():
    spec = importlib.util.spec_from_file_location("writer", ROOT / "envs/write_environment.py")
    spec.loader.exec_module(writer := importlib.util.module_from_spec(spec))
    assert (ROOT / "envs/ncssb.yaml").read_text() == writer.describe_environment()


@pytest.mark.parametrize(
    ("table_kb", "model_mb", "threads"), [(50, 90, 1), (150, 90, 8), (50, 700, 8), (5, 700, 1)]
)
def test_thread_count_grows_with_table_or_model_size(tmp_path, table_kb, model_mb, threads):
    table, weights = tmp_path / "triples.parquet", tmp_path / "model/model.safetensors"
    weights.parent.mkdir()
    for path, size in ((table, table_kb * 10**3), (weights, model_mb * 10**6)):
        with path.open("wb") as file:
            file.truncate(size)
    estimator = ResourceEstimator(load_study("laptop").config.scheduler)
    assert estimator.estimate_threads()(None, [table, weights.parent]) == threads


def test_study_with_its_own_lexicon_does_not_detect_with_sample_data():
    sample, own = (load_config(c).config.detection for c in ({}, {"sources": {"lexicon": "l.csv"}}))
    assert (sample.classifier, sample.magpie) == ("trained", "sample")
    assert (own.classifier, own.magpie) == ("builtin", "public")


def test_paper_study_has_the_objective_of_the_recipe_authors():
    authors = load_study("laptop").get_plan("gold_sentence_authors").method
    assert authors.model_dump(exclude={"name", "schedule"}) == {
        "triplet_margin": 5,
        "triplet_distance": "euclidean",
        "alternate_losses": True,
        "weight_decay": 0.01,
        "mask_duplicates": False,
    }
    paper = load_study("paper").get_plan("gold_sentence").method
    assert paper.model_dump(exclude={"schedule"}) == authors.model_dump(exclude={"schedule"})


def test_default_objective_has_the_settings_of_stored_results():
    method = load_study("laptop").get_plan("gold_sentence").method
    assert method.model_dump(exclude={"name", "schedule"}) == {"triplet_margin": 0.1}
