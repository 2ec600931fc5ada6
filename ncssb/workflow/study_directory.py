"""Starting and running a study in any directory, with the installed package."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ncssb.errors import InputError, format_suggestion
from ncssb.workflow.bundle import BUNDLE, CONFIG_NAME, SNAKEFILE

_COPIED_DIRECTORIES = ("studies", "profiles")
_CONFIG_HEADER = "# This directory's default study. Keys left out are as in studies/sample.yaml.\n"


def init_study(directory: Path, study: str) -> None:
    """Write a study's config, the other studies and the profiles.

    Args:
        directory: The directory to write to.
        study: The name of the bundled study that becomes the directory's default.

    Raises:
        InputError: `study` is unknown, or a file would be overwritten.
    """
    studies = {path.stem: path for path in sorted((BUNDLE / "studies").glob("*.yaml"))}
    studies["sample"] = BUNDLE / CONFIG_NAME
    if study not in studies:
        raise InputError(f"There is no study '{study}'. {format_suggestion(study, studies)}")
    if existing_names := [
        name for name in (CONFIG_NAME, *_COPIED_DIRECTORIES) if (directory / name).exists()
    ]:
        raise InputError(
            f"{directory / existing_names[0]}: already exists. Choose another directory."
        )
    for name in _COPIED_DIRECTORIES:
        shutil.copytree(BUNDLE / name, directory / name)
    text = studies[study].read_text(encoding="utf-8")
    if study != "sample":
        shutil.copyfile(studies["sample"], directory / "studies/sample.yaml")
        (directory / "studies" / f"{study}.yaml").unlink()
        text = _CONFIG_HEADER + text
    (directory / CONFIG_NAME).write_text(text, encoding="utf-8")


def run_study(arguments: list[str]) -> NoReturn:
    """Replace this process with Snakemake, on all cores unless `arguments` sets `--cores`."""
    command = [sys.executable, "-m", "snakemake", *build_snakemake_arguments(arguments)]
    os.execv(sys.executable, command)


def build_snakemake_arguments(arguments: Sequence[str]) -> list[str]:
    """Prepend the Snakefile and the default `--cores` to `arguments`.

    Raises:
        InputError: The working directory has no study.
    """
    if not Path(CONFIG_NAME).exists() and not {"-h", "--help"} & set(arguments):
        raise InputError(f"There is no {CONFIG_NAME} here. Start a study with `ncssb init DIR`.")
    return ["--cores", "all", "--snakefile", str(SNAKEFILE), *arguments]
