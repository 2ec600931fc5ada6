"""The entry point of `python -m ncssb`."""

import sys

from ncssb.cli.main import main

sys.exit(main())
