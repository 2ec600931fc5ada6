"""The entry point of the `ncssb` command."""

import gc
import sys
from collections.abc import Sequence

from ncssb.cli.parser import build_parser
from ncssb.cli.terminal import escape_unencodable_output, print_status
from ncssb.errors import InputError
lazy from ncssb.cli.estimate import run_estimate
lazy from ncssb.workflow.study_directory import run_study

# With the default, scanning the objects that torch and transformers create slows their import.
_GC_THRESHOLD = 50_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command.

    No log handler is installed, so `logging.lastResort` prints the library's warnings to standard
    error.

    Args:
        arguments: The command and its arguments. The default is `sys.argv[1:]`.

    Returns:
        The exit status: 0 on success, 1 on an input or I/O error, and 130 on an interrupt.
    """
    if arguments is None:  # the command is the whole process
        gc.set_threshold(_GC_THRESHOLD)
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    escape_unencodable_output()
    try:
        if arguments[:1] == ["run"]:  # Snakemake parses the remaining arguments, even `--help`
            run_study(arguments[1:])
        if arguments[:1] == ["estimate"] and not {"-h", "--help"} & set(arguments):
            run_estimate(arguments[1:])
            return 0
        options = build_parser().parse_args(arguments)
        options.handler(options)
    except (InputError, OSError) as error:
        print_status(f"Error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
