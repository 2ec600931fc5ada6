"""Everything that a study can run has a cost model and rates."""

import re

from ncssb.context.stories import RELATIONS
from ncssb.experiments.methods import METHODS
from ncssb.ranking.quality.span_encoder import LAYER_COUNT
from ncssb.sources.catalog import PUBLIC_FILES
from ncssb.workflow.config import load_config, read_yaml
from ncssb.workflow.estimation.costs import COST_MODELS
from ncssb.workflow.estimation.costs.detection import RANKER_LAYER_COUNT
from ncssb.workflow.estimation.costs.training import METHOD_MODELS
from ncssb.workflow.estimation.rates import load_rates
from ncssb.workflow.estimation.work import RELATION_COUNT
from ncssb.workflow.study import Study
from tests.paths import ROOT


def test_each_rule_has_a_cost_model_and_one_rate():
    text = "".join(path.read_text() for path in ROOT.glob("rules/*.smk"))
    rule_names = re.findall(r"(?m)^ *(?:rule|checkpoint|use rule \w+ as) (\w+)", text)
    assert sorted(COST_MODELS) == sorted(rule_names)
    rated_names = [name for rules in load_rates().stages.values() for name in rules]
    assert sorted(rated_names) == sorted(rule_names)


def test_each_encoder_method_has_a_cost_model():
    assert set(METHOD_MODELS) == {name for name in METHODS if METHODS[name].uses_model}


def test_each_public_file_has_a_size():
    assert set(load_rates().download_mb) == {file.path for file in PUBLIC_FILES.values()}


def test_each_model_of_the_bundled_studies_has_a_size():
    for overrides in ({}, *map(read_yaml, ROOT.glob("studies/*.yaml"))):
        names = Study(load_config(overrides)).model_names.values()
        assert {name.partition("@")[0] for name in names} <= set(load_rates().models)


def test_copied_constants_equal_the_originals():
    assert (len(RELATIONS), LAYER_COUNT) == (RELATION_COUNT, RANKER_LAYER_COUNT)
