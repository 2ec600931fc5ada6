"""A private copy of the project, in which tests run the real workflow on tiny models."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import yaml

from ncssb.workflow.config import merge_configs
from tests.paths import ROOT

_COPIED_PATHS = (
    "ncssb",
    "rules",
    "envs",
    "profiles",
    "studies",
    "Snakefile",
    "workflow_config.yaml",
)


def parse_jobs(output):
    return set(re.findall(r"log: \S*logs/(\S+)\.log", output))


class Project:
    def __init__(self, directory: Path, encoder: Path, generator: Path, **changes):
        self.directory = directory
        directory.mkdir(parents=True, exist_ok=True)
        for name in _COPIED_PATHS:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(
                ROOT / name, directory / name
            )
        shutil.copytree(encoder, directory / "tiny encoder")
        shutil.copytree(generator, directory / "generator")
        self.update_config(
            device="cpu",
            training={"encoder": "tiny encoder", "batch_size": 8},
            inference={"model": "generator", "max_tokens": 3},
            report={"replicates": 100},
        )
        self.update_config(**changes)

    def update_config(self, **changes):
        path = self.directory / "workflow_config.yaml"
        path.write_text(yaml.safe_dump(merge_configs(yaml.safe_load(path.read_text()), changes)))

    def start_snakemake(self, *arguments, wrapper=(), **options):
        return subprocess.Popen(
            [*wrapper, sys.executable, "-m", "snakemake", "--cores", "2", *map(str, arguments)],
            cwd=self.directory,
            env=os.environ | {"PYTHONPATH": str(self.directory)},
            stdout=options.pop("stdout", subprocess.PIPE),
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def run_snakemake(self, *arguments, expect_success=True, **options):
        process = self.start_snakemake(*arguments, **options)
        output = process.communicate()[0]
        assert (process.returncode == 0) == expect_success, output
        return output

    def list_jobs(self, *arguments):
        """Run Snakemake, and return the log name of each job that it ran or would run."""
        return parse_jobs(self.run_snakemake(*arguments))

    def read_result(self, name):
        return json.loads((self.directory / "results" / f"{name}.json").read_text())

    def read_tables(self):
        """Return the rows of every output table except the packs, whose row order varies."""
        results = self.directory / "results"
        paths = (p for p in results.rglob("[!.]*.parquet") if not {"state", "packs"} & set(p.parts))
        return {str(path.relative_to(results)): pl.read_parquet(path).rows() for path in paths}
