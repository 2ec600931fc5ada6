import re
from pathlib import Path

import pytest

from tests.project import Project

pytestmark = pytest.mark.system

SCRIPT_DIRECTORY = Path(__file__).parent
NAME = "silver5_paracomet12"
# Enough steps for the job to be cancelled between two of them.
SETTINGS = {
    "training": {"epochs": 150},
    "scheduler": {"checkpoint_seconds": 0.1},
    "mining": {"shards": 1},
}
QUICK_POLLING = [
    "--slurm-status-command",
    "squeue",
    "--slurm-init-seconds-before-status-checks",
    "4",
    "--seconds-between-status-checks",
    "2",
]


def test_slurm_scores_equal_local_scores_after_training_is_cancelled(
    tmp_path, tiny_encoder, tiny_gpt2
):
    local, cluster = (
        Project(tmp_path / n, tiny_encoder, tiny_gpt2, **SETTINGS) for n in ("local", "cluster")
    )
    local.run_snakemake(f"results/{NAME}.json")
    wrapper = [
        "bash",
        SCRIPT_DIRECTORY / "with_slurm.sh",
        "bash",
        SCRIPT_DIRECTORY / "cancel_training.sh",
    ]
    cluster.run_snakemake(
        f"results/{NAME}.json", "--profile", "profiles/slurm", *QUICK_POLLING, wrapper=wrapper
    )

    assert cluster.read_result(NAME)["scores"] == local.read_result(NAME)["scores"]
    jobs = [line.split("|") for line in (cluster.directory / "jobs.txt").read_text().splitlines()]
    gpu_requests = {
        (re.match(r"rule_(\w+?)(_wildcards.*)?$", comment)[1], "gpu" in gpus)
        for comment, gpus, _ in jobs
    }
    assert {rule for rule, gpu in gpu_requests if gpu} == {
        "prepare_encoder",
        "generate_inferences",
        "train_and_predict",
    }
    assert {rule for rule, gpu in gpu_requests if not gpu} >= {
        "pack_books",
        "mine_shard",
        "rank_by_word_overlap",
    }
    assert sorted(state for comment, _, state in jobs if "train_and" in comment) == [
        "CANCELLED",
        "COMPLETED",
    ]
    log = cluster.directory / f"results/logs/train_and_predict/{NAME}/seed1.log"
    assert "Resuming after step" in log.read_text()
