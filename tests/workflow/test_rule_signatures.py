"""Every rule's inputs, outputs and parameters match the signature of its task. No job runs."""

import inspect
import re
import shlex
import subprocess
import sys
from contextlib import chdir
from importlib import import_module
from itertools import product
from pathlib import Path
from pkgutil import resolve_name

import pytest
from snakemake.api import SnakemakeApi
from snakemake.iocontainers import Wildcards
from snakemake.settings.types import ConfigSettings, OutputSettings, ResourceSettings

from ncssb.detection.models import BUILTIN_CLASSIFIER
from ncssb.experiments.augmenters import AUGMENTERS
from ncssb.experiments.datasets import CONTROLS, DATASET_KINDS, RANKED_KINDS
from ncssb.experiments.generators import GENERATORS
from ncssb.experiments.methods import METHODS
from ncssb.sources.catalog import PUBLIC_FILES
from ncssb.workflow.bundle import SNAKEFILE
from ncssb.workflow.config import load_config, merge_configs
from ncssb.workflow.signatures import Job, bind_job
from ncssb.workflow.study import Study
from tests.paths import ROOT, SAMPLE

# Any existing path serves as a source, since no job reads it.
PLACEHOLDER = str(SAMPLE / "lexicon.csv")
BASE_CONFIG = {
    "sources": {"review": PLACEHOLDER, "books": ["sample", "gutenberg"]},
    "gutenberg": {"ebooks": "laptop"},
    "inference": {"file": PLACEHOLDER},
}
VARIANTS = {name: {"inference": {"generator": name}} for name in GENERATORS}
VARIANTS["trained"] |= {"keep_models": True, "sources": {"word_vectors": PLACEHOLDER}}
VARIANTS["table"] |= {"sources": {"glossary": "public"}, "splits": {"dev": {"labels": None}}}
VARIANTS["paracomet"] |= {
    "detection": {
        "classifier": "builtin",
        "magpie": "public",
        "training": {"written_sentences": True},
    },
    "natural": {"lexicon": "builtin"},
    "coverage": {"language_model": "distilbert/distilgpt2"},
    "report": {"exhibits": ["teaching"]},
}
TASK_MODULES = {path.stem: f"ncssb.workflow.tasks.{path.stem}" for path in ROOT.glob("rules/*.smk")}


def list_wildcard_values(study):
    experiments = ["gold+newgold-spelling_gloss2", "silver5_paracomet12"]
    for name, recipe in study.config.recipes.items():
        experiments.append(f"{'gold' if METHODS[recipe.method].learns else 'none'}_sentence_{name}")
    return {
        "augmentation": list(AUGMENTERS),
        "context": ["sentence", "gloss2", "paragraph-paracomet5wide"],
        "control": list(CONTROLS),
        "experiment": experiments,
        "holdout": ["", ".heldout"],
        "model": list(study.model_names),
        "pack": list(study.sources.packs),
        "path": [PUBLIC_FILES["lexicon"].path],
        "percent": ["5"],
        "ranker": RANKED_KINDS,
        "scope": ["first", "each-wide"],
        "seed": ["1"],
        "shard": ["0"],
        "split": study.splits,
        "stage": ["if-bare", "always"],
        "table": ["pairs", "gold"],
        "tier": ["gold"],
        "union": ["gold+semeval"],
    }


def expand_jobs(rule, study):
    """Yield the job in the rule's command for each combination of example wildcard values."""
    values, names = list_wildcard_values(study), sorted(rule.wildcard_names)
    for combination in product(*(values[name] for name in names)):
        wildcards = dict(zip(names, combination, strict=True))
        outputs = rule.expand_output(wildcards)[0]
        is_baseline = re.fullmatch(study.build_baseline_pattern(), wildcards.get("experiment", ""))
        if not rule.is_producer(outputs[0]) or (is_baseline and rule.name.startswith("train_")):
            continue
        wildcards = Wildcards(fromdict=wildcards)
        inputs = rule.expand_input(wildcards)[0]
        command = rule.params.command(wildcards, inputs, outputs, 1)
        yield Job.model_validate_json(shlex.split(command)[-1])


def load_jobs(overrides):
    """Return the example jobs by rule name."""
    study = Study(load_config(overrides))
    with SnakemakeApi(OutputSettings()) as api:
        workflow = api.workflow(
            ResourceSettings(cores=1), ConfigSettings(config=overrides), snakefile=SNAKEFILE
        )._workflow
        rules = [rule for rule in workflow.rules if rule.name != "all"]
        return {rule.name: list(expand_jobs(rule, study)) for rule in rules}


@pytest.fixture(scope="module")
def jobs_by_variant(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("study")):
        return {name: load_jobs(merge_configs(BASE_CONFIG, c)) for name, c in VARIANTS.items()}


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_rule_binds_to_the_task_of_its_name(jobs_by_variant, variant):
    for rule_name, jobs in jobs_by_variant[variant].items():
        assert jobs, f"No example wildcards match the rule {rule_name}."
        for job in jobs:
            task = resolve_name(job.task)
            assert task.__name__ == rule_name
            assert set(bind_job(task, job)) == {*job.inputs, *job.outputs, *job.params}


def test_each_task_has_a_rule_in_the_file_of_its_module_name(jobs_by_variant):
    rule_names = {name for jobs in jobs_by_variant.values() for name in jobs}
    task_names = set()
    for stem, module in TASK_MODULES.items():
        rule_text = (ROOT / f"rules/{stem}.smk").read_text()
        # Unlike getattr, vars leaves lazy imports unresolved.
        for name, value in vars(import_module(module)).items():
            if inspect.isfunction(value) and value.__module__ == module and name[0] != "_":
                assert re.search(rf"(rule|checkpoint|as) {name}( with)?:", rule_text)
                task_names.add(name)
    assert task_names == rule_names


def test_each_dataset_kind_names_the_rule_that_writes_it(jobs_by_variant):
    for kind in DATASET_KINDS.values():
        jobs = jobs_by_variant["prompt"][kind.rule]
        outputs = {path for job in jobs for paths in job.outputs.values() for path in paths}
        assert (
            Path(f"results/tiers/{kind.name}{'5' if kind.ranked_pool else ''}.parquet") in outputs
        )


def test_torch_and_gpu_are_declared_separately(jobs_by_variant):
    def get_flags(variant, rule_name):
        job = jobs_by_variant[variant][rule_name][0]
        return job.imports_torch, job.uses_gpu

    assert get_flags("prompt", "generate_inferences") == (True, True)
    assert get_flags("table", "generate_inferences") == (False, False)
    assert get_flags("paracomet", "convert_paracomet") == (True, False)
    assert get_flags("prompt", "select_usage_examples") == (False, False)
    assert get_flags("prompt", "train_usage_classifier") == (True, True)


@pytest.mark.parametrize(
    "variant, classifier",
    [("prompt", Path("results/models/usage_classifier")), ("paracomet", BUILTIN_CLASSIFIER)],
)
def test_scores_and_recipes_read_the_selected_classifier(jobs_by_variant, variant, classifier):
    jobs = jobs_by_variant[variant]
    (evaluation,) = jobs["evaluate_detection"]
    assert evaluation.inputs["classifier"] == [classifier]
    expected = [*evaluation.inputs["classifier_encoder"], *evaluation.inputs["sense_encoder"]]
    runs = [j for j in jobs["train_and_predict"] if j.params["method"]["name"] == "contextual"]
    assert [job.inputs["method_models"] for job in runs] == [[*expected, classifier]] * 2


def test_loading_the_snakefile_imports_no_heavy_library(tmp_path):
    script = (
        "import sys; from ncssb.workflow.bundle import SNAKEFILE; from snakemake import api\n"
        "with api.SnakemakeApi() as snakemake:\n"
        "    snakemake.workflow(api.ResourceSettings(cores=1), snakefile=SNAKEFILE).list_rules()\n"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert "ncssb.workflow.tasks.training" in modules.split()
    assert not {"torch", "transformers", "polars", "spacy", "nlpaug"} & set(modules.split())
