import pytest

from ncssb.errors import InputError
from ncssb.workflow.config import load_config
from ncssb.workflow.study import Study


def test_sweep_has_a_recipe_and_an_experiment_per_combination():
    overrides = {
        "recipes": {"grid": {"warmup": [0.1, 0.5], "epochs": [2, 4], "batch_size": 8}},
        "epochs_by_name": {"*": 9},
        "report": {"experiments": ["gold_sentence_grid", "gold_sentence"]},
    }
    study = Study(load_config(overrides))
    *swept, unswept = study.config.report.experiments
    recipes = {name: study.get_plan(name).recipe for name in swept}
    assert {name: (r.epochs, r.warmup, r.batch_size) for name, r in recipes.items()} == {
        "gold_sentence_grid-2-0p1": (2, 0.1, 8),
        "gold_sentence_grid-2-0p5": (2, 0.5, 8),
        "gold_sentence_grid-4-0p1": (4, 0.1, 8),
        "gold_sentence_grid-4-0p5": (4, 0.5, 8),
    }
    assert unswept == "gold_sentence"


def test_knows_is_swept_only_by_a_list_of_lists():
    recipes = load_config({"recipes": {"x": {"knows": [[], ["lexicon"]]}}}).config.recipes
    assert (recipes["x-none"].knows, recipes["x-lexicon"].knows) == ([], ["lexicon"])
    assert recipes["both"].knows == ["lexicon", "examples"]


@pytest.mark.parametrize(
    ("recipes", "message"),
    [
        ({"x": {"epochs": []}}, "`recipes.x.epochs` is an empty list"),
        ({"x": {"epochs": [2, 2]}}, "a second recipe is named 'x-2'"),
        ({"x": {"epochs": [2]}, "x-2": {}}, "a second recipe is named 'x-2'"),
        ({"x": {"batch_size": [8, 0]}}, "'recipes.x-0.batch_size' is invalid"),
    ],
)
def test_invalid_sweep_error_names_the_recipe(recipes, message):
    with pytest.raises(InputError, match=message):
        load_config({"recipes": recipes})
