"""The locations of test data."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "ncssb/sample"
MIRROR = Path(os.environ.get("NCSSB_MIRROR", ROOT.parent / "shared/data")).resolve()
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
