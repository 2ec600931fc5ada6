import json
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.paths import ROOT
from tests.project import Project

pytestmark = pytest.mark.system

MODULE = """
from ncssb.workflow.bundle import SNAKEFILE

module idioms:
    snakefile: str(SNAKEFILE)
    config: {"study": "inner"}

use rule * from idioms as idioms_*

rule mine:
    input: "results/inner/tiers/silver5.parquet"
    output: "copy.parquet"
    shell: "cp {input} {output}"
"""


@pytest.fixture(scope="module")
def bin_directory(tmp_path_factory):
    """The bin directory of a new environment with the wheel and this environment's libraries."""
    directory = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "--outdir", directory, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", directory / "env"], check=True)
    (wheel,) = directory.glob("*.whl")
    subprocess.run([directory / "env/bin/pip", "install", "--no-deps", wheel], check=True)
    (packages,) = directory.glob("env/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return directory / "env/bin"


def test_wheel_runs_a_study_in_an_empty_directory(bin_directory, tmp_path):
    def run_command(*command):
        return subprocess.run(
            command, cwd=directory, check=True, text=True, stdout=subprocess.PIPE
        ).stdout

    (directory := tmp_path / "my study").mkdir()
    assert str(bin_directory.parent) in run_command(
        bin_directory / "python", "-c", "import ncssb; print(ncssb)"
    )
    run_command(bin_directory / "ncssb", "init", ".")
    # Every kind of job and every exhibit, on few experiments. `make run` has the whole grid.
    experiments = ["silver1_gloss5", "gold-tfidfinsert_paragraph", "ranked10_sentence_teach"]
    experiments.append("gold-word2vecreplace_sentence")  # which the sample leaves out
    experiments.append("none_sentence_contextualboth")
    report = {"skip": ["[gsr]*", "m*", "none_*_[celpd]*", "*_both"], "experiments": experiments}
    (directory / "few.json").write_text(json.dumps({"report": report}))
    run_command(bin_directory / "ncssb", "run", "all", "--configfile", "few.json")
    page = (directory / "results/report/index.html").read_text()
    assert page.count("data:image/png") == 12 and "mean nothing" in page
    assert all(name in page for name in experiments)
    assert '<h2 id="detection">' in page
    assert (directory / "results/models/usage_classifier/adapter.safetensors").is_file()


def test_missing_gensim_error_names_the_install_command(bin_directory, tmp_path):
    subprocess.run([bin_directory / "ncssb", "init", tmp_path], check=True)
    script_without_gensim = (
        "import sys; sys.modules['gensim'] = None; from snakemake.cli import main; main()"
    )
    (snakefile,) = bin_directory.parent.glob("lib/*/site-packages/ncssb/bundle/Snakefile")
    command = [
        bin_directory / "python",
        "-c",
        script_without_gensim,
        "--snakefile",
        snakefile,
        "--cores",
        "1",
    ]
    target = "results/gold-word2vecinsert_sentence.json"
    process = subprocess.run([*command, target], cwd=tmp_path, text=True, stderr=subprocess.PIPE)
    assert process.returncode == 1 and "word2vec needs gensim" in process.stderr
    _, script, python = shlex.split(process.stderr.rpartition("run: ")[2])
    assert Path(script).is_file() and Path(script).is_relative_to(bin_directory.parent)
    assert Path(python).parent == bin_directory


def test_workflow_runs_as_a_snakemake_module(bin_directory, tmp_path):
    (tmp_path / "Snakefile").write_text(MODULE)
    command = [bin_directory / "python", "-m", "snakemake", "--cores", "2", "copy.parquet"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert (tmp_path / "copy.parquet").read_bytes().startswith(b"PAR1")


@pytest.mark.conda
@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda")
def test_rule_runs_in_the_conda_environment(tmp_path, tiny_encoder, tiny_gpt2):
    project = Project(tmp_path, tiny_encoder, tiny_gpt2)
    output = project.run_snakemake("results/tiers/silver5.parquet", "--sdm", "conda")
    assert "Activating conda environment" in output
    assert (tmp_path / "results/tiers/silver5.parquet").exists()
