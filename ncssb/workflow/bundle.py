"""The location of the workflow files: the checkout, or a directory of the installed package."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
BUNDLE = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parent
SNAKEFILE = BUNDLE / "Snakefile"
CONFIG_NAME = "workflow_config.yaml"
