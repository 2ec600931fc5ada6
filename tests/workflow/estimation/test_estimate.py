"""Estimates of real job graphs, with a constant in place of the CPU's calibration."""

import json
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from ncssb.cli.estimate import format_estimate
from ncssb.cli.main import main
from ncssb.workflow.estimation.costs import COST_MODELS
from ncssb.workflow.estimation.estimate import Cost, Estimate, estimate_run
from ncssb.workflow.estimation.jobs import list_pending_jobs
from ncssb.workflow.estimation.rates import load_rates
from ncssb.workflow.estimation.sizes import SizeResolver
from ncssb.workflow.study_directory import init_study
from tests.paths import SAMPLE
from tests.project import parse_jobs

LAPTOP = ("--configfile", "studies/laptop.yaml")


@pytest.fixture(autouse=True)
def study_directory(tmp_path, monkeypatch):
    init_study(tmp_path, "sample")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


def compute_estimate(*arguments, seconds_per_operation=1e-10):
    return estimate_run(list_pending_jobs(arguments), lambda *_: seconds_per_operation)


def list_work(rule, *arguments):
    """Return the work of each pending job of `rule`."""
    run = list_pending_jobs(arguments)
    sizes, work_list = SizeResolver(run, load_rates()), []
    for job in run.jobs:
        work = COST_MODELS[job.rule](job, sizes)
        sizes.predicted |= dict.fromkeys(job.outputs, work.output)
        work_list += [work] * (job.rule == rule)
    return work_list


def count_steps(experiment, *arguments):
    target = f"results/laptop/{experiment}.json"
    work_list = list_work("train_and_predict", target, *LAPTOP, *arguments)
    return sum(each.steps for work in work_list for each in work.passes)


def run_ncssb(*arguments):
    command = [sys.executable, "-m", "ncssb", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_jobs_are_those_of_a_dry_run_and_nothing_is_built():
    estimate = compute_estimate()
    assert not Path("results").exists()
    assert estimate.total.jobs == len(parse_jobs(run_ncssb("run", "--dry-run").stdout))
    assert estimate.total.gpu_hours == 0


@pytest.mark.parametrize(
    "experiment, expected_steps",
    [  # from results/reference/
        ("gold_sentence", 49),
        ("randomsilver10_sentence", 95),
        ("gold+semeval-spelling_sentence", 265),
        ("silver10_sentence_heldout", 66),
        ("semeval_sentence_finetune", 281),
        ("none_sentence_untouched", 0),
    ],
)
def test_step_counts_are_predicted_before_anything_is_built(experiment, expected_steps):
    assert count_steps(experiment) == pytest.approx(expected_steps, rel=0.02)


def test_steps_follow_epochs_seeds_and_alternate_losses():
    # 673 of Gold's rows feed the ranking loss: 22 batches, for each of two losses.
    overrides = ("--config", "seeds=[1,2,3]", "training={epochs: 4}")
    assert count_steps("gold_sentence_authors", *overrides) == 3 * 4 * 2 * 22


def test_tier_can_have_the_size_of_natural():
    work_list = list_work("take_top_at_size", "results/laptop/rankednatural_sentence.json", *LAPTOP)
    assert [work.output.rows for work in work_list] == [pytest.approx(202, rel=0.02)]


def test_nested_tiers_generate_each_story_once():
    def count_tokens(*tiers):
        targets = [f"results/laptop/{tier}_paracomet5.json" for tier in tiers]
        work_list = list_work("generate_inferences", *targets, *LAPTOP)
        return sum(p.tokens for work in work_list for p in work.passes if p.mode == "generation")

    assert count_tokens("silver1", "silver5", "silver10") == pytest.approx(count_tokens("silver10"))
    assert count_tokens("gold", "silver10") > count_tokens("silver10")


def test_finished_jobs_cost_nothing_and_their_outputs_are_measured():
    lines = (SAMPLE / "gold_dataset.csv").read_text().splitlines()
    Path("gold.csv").write_text("\n".join(lines + lines[1:]))  # the reader merges the duplicates
    config = ("--config", "sources={gold: gold.csv}")

    def get_selected_rows():
        (work,) = list_work("select_data", "results/work/data/gold.parquet", *config)
        return work.output.rows

    assert get_selected_rows() == 2 * (len(lines) - 1)
    assert run_ncssb("run", "results/tiers/gold.parquet", *config).returncode == 0
    assert 0 < get_selected_rows() <= len(lines) - 1
    assert compute_estimate("results/tiers/gold.parquet", *config).total == Cost()
    assert compute_estimate("results/tiers/gold.parquet", "--force", *config).total.jobs == 1

    directory = Path.cwd()
    init_study(directory / "other", "sample")
    with chdir("other"):
        arguments = ("results/work/data/gold.parquet", "--directory", str(directory), *config)
        assert compute_estimate(*arguments).stages["tiers"].disk_gb > 0


def test_slower_cpu_scales_models_only():
    target = "results/laptop/gold_sentence.json"
    fast, slow = (compute_estimate(target, *LAPTOP, seconds_per_operation=s) for s in (1e-9, 6e-9))
    assert slow.stages["sources"] == fast.stages["sources"]
    ratio = slow.stages["training"].cpu_hours / fast.stages["training"].cpu_hours
    assert ratio == pytest.approx(6, rel=0.01)


def test_keep_models_adds_one_model_for_each_seed():
    arguments = ("results/laptop/gold_sentence.json", *LAPTOP, "--config", "seeds=[1,2]")
    default, kept = (compute_estimate(*arguments, f"keep_models={v}") for v in (False, True))
    assert kept.total.disk_gb - default.total.disk_gb == pytest.approx(2 * 0.092, rel=0.02)


def test_unknown_encoder_is_stated_and_gets_the_sts_stage():
    arguments = ("results/gold_sentence.json", "--config", "training={encoder: nobody/unknown}")
    assert any("nobody/unknown is unknown" in a for a in compute_estimate(*arguments).assumptions)
    assert [len(work.passes) for work in list_work("prepare_encoder", *arguments)] == [1]
    assert [work.passes for work in list_work("prepare_encoder", arguments[0])] == [()]


@pytest.mark.parametrize("gpu_count", [0, 1])
def test_cluster_uses_gpus_if_jobs_request_them(gpu_count):
    arguments = ("results/gold_sentence.json", "--profile", "profiles/slurm")
    estimate = compute_estimate(*arguments, "--config", f"scheduler={{gpus: {gpu_count}}}")
    assert estimate.device == ("cuda" if gpu_count else "cpu")
    assert (estimate.total.gpu_hours > 0) == bool(gpu_count)
    assert estimate.stages["sources"].gpu_hours == 0


def test_command_prints_json_for_the_paper_study(capsys):
    assert main(["estimate", "--configfile", "studies/paper.yaml", "--json"]) == 0
    estimate = json.loads(capsys.readouterr().out)
    for key, total in estimate["total"].items():
        assert total == pytest.approx(sum(stage[key] for stage in estimate["stages"].values()))
    assert ("assumed" in estimate["assumptions"][0]) != load_rates().gpu.is_measured
    assert "write_report" in estimate["assumptions"][-1]


def test_table_has_a_row_for_each_stage_and_the_assumptions():
    cost = Cost(jobs=3, cpu_hours=1234.5, gpu_hours=0, disk_gb=0.001)
    lines = format_estimate(Estimate("own", "cpu", {"training": cost}, cost, ["A."])).splitlines()
    assert [line.split() for line in lines[1:]] == [
        ["training", "3", "1,234", "-", "<0.01"],
        ["total", "3", "1,234", "-", "<0.01"],
        [],
        ["Assumptions:"],
        ["-", "A."],
    ]


@pytest.mark.parametrize(
    "arguments, expected_pattern",
    [
        (["results/golf_sentence.json"], "'golf' is not a data set"),
        (["results/work/nothing.txt"], "No rule to produce results/work/nothing.txt"),
        (["--configfile", "missing.yaml"], "missing.yaml"),
        (["--delete-all-output"], "--delete-all-output runs no jobs"),
    ],
)
def test_invalid_arguments_exit_without_a_traceback(arguments, expected_pattern):
    process = run_ncssb("estimate", *arguments)
    assert (process.returncode, process.stdout) == (1, "")
    assert re.search(expected_pattern, process.stderr)
    assert "Traceback" not in process.stderr
