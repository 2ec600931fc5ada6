"""Write ncssb.yaml from pyproject.toml, so that conda and pip install the same versions."""

import tomllib
from pathlib import Path

ENVS_DIRECTORY = Path(__file__).parent
HEADER = """\
# Written by write_environment.py from pyproject.toml. Run that again after changing a version.
channels:
  - conda-forge
dependencies:
  - python=3.15
  - pip
  - pip:
"""


def describe_environment() -> str:
    """Return the text of ncssb.yaml for the dependencies in pyproject.toml."""
    project = tomllib.loads((ENVS_DIRECTORY.parent / "pyproject.toml").read_text())["project"]
    # Jobs never import Snakemake; it runs outside their environment.
    libraries = [name for name in project["dependencies"] if not name.startswith("snakemake")]
    return HEADER + "".join(f"      - {library}\n" for library in libraries)


if __name__ == "__main__":
    (ENVS_DIRECTORY / "ncssb.yaml").write_text(describe_environment())
