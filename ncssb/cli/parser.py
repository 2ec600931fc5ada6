"""The commands and their arguments."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import ncssb
from ncssb.cli import commands
from ncssb.storage.version import __version__


class Command(NamedTuple):
    """A command's name, help text, argument declarations and handler.

    `handler` is None for a group of subcommands, and for those that take Snakemake's arguments,
    which `main` dispatches itself.
    """

    name: str
    summary: str
    add_arguments: Callable[[ArgumentParser], None] | None
    handler: Callable[[Namespace], None] | None


def build_parser() -> ArgumentParser:
    """Return the parser. The options that it returns have the command's function as `handler`."""
    parser = ArgumentParser(prog="ncssb", description=ncssb.__doc__)
    parser.add_argument("--version", action="version", version=f"ncssb {__version__}")
    _add_commands(parser, _COMMANDS)
    return parser


def _add_commands(parser: ArgumentParser, command_list: Sequence[Command]) -> None:
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary, add_arguments, handler in command_list:
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(handler=handler)
        if add_arguments:
            add_arguments(subparser)


def _add_books_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("books", nargs="+", metavar="BOOKS", help="files, directories or archives")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="F.parquet")
    _add_text_column_argument(parser)


def _add_text_column_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--text-column",
        default="text",
        metavar="NAME",
        help="the column or key with the text in CSV, JSON and Parquet books (default: text)",
    )


def _add_device_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")


def _add_json_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _add_mine_arguments(parser: ArgumentParser) -> None:
    _add_books_arguments(parser)
    parser.add_argument("--lexicon", required=True, metavar="F.csv")
    parser.add_argument("--min-words", type=int, metavar="N", help="default: 5")
    parser.add_argument("--max-characters", type=int, metavar="N", help="default: 149")
    parser.add_argument(
        "--min-fit",
        type=float,
        metavar="X",
        help="drop triples whose idiom fits the sentence less, by a language model; try 0",
    )
    _add_device_argument(parser)


def _add_show_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("triples", type=Path, metavar="F.parquet")
    parser.add_argument("--lexicon", type=Path, metavar="F.csv", help="list idioms without rows")
    parser.add_argument(
        "--books", nargs="+", type=Path, default=[], help="explain why those idioms have no rows"
    )
    _add_text_column_argument(parser)
    parser.add_argument("--idiom", help="show only this idiom's triples")
    parser.add_argument("-n", type=int, default=5, help="how many triples to show (default: 5)")


def _add_export_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("triples", type=Path, metavar="F.parquet")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="DIR")


def _add_lexicon_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--lexicon", metavar="F.csv", help="default: the built-in lexicon")
    parser.add_argument(
        "--examples", metavar="F.csv", help="a table of idiom, sentence, label, or SemEval's format"
    )
    parser.add_argument("--wordnet", metavar="F.zip", help="default: NLTK's copy, or a download")


def _add_detect_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("books", nargs="*", metavar="BOOKS", help="files, directories or archives")
    parser.add_argument("-o", "--output", type=Path, metavar="F.parquet")
    _add_text_column_argument(parser)
    parser.add_argument("--text", action="append", help="a text to print matches for; repeatable")
    _add_lexicon_arguments(parser)
    _add_device_argument(parser)
    _add_json_argument(parser)


def _add_teach_arguments(parser: ArgumentParser) -> None:
    _add_lexicon_arguments(parser)
    parser.add_argument("--base", required=True, metavar="MODEL", help="a directory or hub name")
    parser.add_argument("-o", "--output", required=True, metavar="DIR")
    parser.add_argument(
        "--span-weight", type=float, metavar="W", help="add the matches' embedding (default: 0)"
    )
    parser.add_argument(
        "--static", action="store_true", help="train idiom tokens, for a model that needs no ncssb"
    )
    parser.add_argument("--seed", type=int, default=1, help="for --static (default: 1)")
    _add_device_argument(parser)


def _add_distill_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("books", nargs="+", metavar="BOOKS", help="files, directories or archives")
    _add_text_column_argument(parser)
    _add_lexicon_arguments(parser)
    parser.add_argument("--base", required=True, metavar="MODEL", help="a directory or hub name")
    parser.add_argument("-o", "--output", required=True, metavar="DIR")
    parser.add_argument(
        "--uses-per-idiom", type=int, metavar="N", help="default: 48, or fewer for a large lexicon"
    )
    parser.add_argument("--epochs", type=int, metavar="N", help="default: 2")
    parser.add_argument("--seed", type=int, help="default: 1")
    _add_device_argument(parser)


def _add_score_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("submission", metavar="SUBMISSION.csv")
    parser.add_argument("--setting", help="pre_train or fine_tune, if the submission has both")
    parser.add_argument("--gold", required=True, metavar="F.csv", help="the labels")
    _add_json_argument(parser)


def _add_evaluate_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a directory or hub name")
    parser.add_argument("--pairs", required=True, metavar="F.csv")
    parser.add_argument(
        "--gold", metavar="F.csv", help="the labels (default: derived from the pairs)"
    )
    parser.add_argument(
        "--sts",
        action="append",
        default=[],
        metavar="F.csv",
        help="without --gold, STS Benchmark scores for the pairs that have no idiom; repeatable",
    )
    _add_device_argument(parser)
    _add_json_argument(parser)


def _add_review_arguments(parser: ArgumentParser) -> None:
    _add_commands(parser, _REVIEW_COMMANDS)


def _add_review_export_arguments(parser: ArgumentParser) -> None:
    _add_export_arguments(parser)
    parser.add_argument("--rows", type=int, metavar="N", help="only the first N triples")


def _add_review_compare_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", type=Path, metavar="DIR")
    _add_json_argument(parser)


def _add_init_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", type=Path, metavar="DIR")
    parser.add_argument("--study", default="sample", help="sample (default), laptop, paper or own")


def _add_estimate_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "arguments",
        nargs="*",
        metavar="ARGUMENTS",
        help="those of `ncssb run`: targets, --configfile, --config, --profile and others",
    )
    _add_json_argument(parser)


_REVIEW_COMMANDS = [
    Command(
        "export",
        "Write a sheet of candidates for each of two reviewers.",
        _add_review_export_arguments,
        commands.run_review_export,
    ),
    Command(
        "compare",
        "Report agreement, and write the third reviewer's sheet.",
        _add_review_compare_arguments,
        commands.run_review_compare,
    ),
]
_COMMANDS = [
    Command(
        "sentences", "Split books into sentences.", _add_books_arguments, commands.run_sentences
    ),
    Command("mine", "Mine Bronze triples from books.", _add_mine_arguments, commands.run_mine),
    Command(
        "show",
        "Show sample triples, counts, and the idioms that have no rows.",
        _add_show_arguments,
        commands.run_show,
    ),
    Command(
        "export",
        "Write triples as SemEval CSV and as a data set with a card.",
        _add_export_arguments,
        commands.run_export,
    ),
    Command(
        "detect",
        "Find idioms, tell figurative uses from literal ones, and rewrite them.",
        _add_detect_arguments,
        commands.run_detect,
    ),
    Command(
        "teach",
        "Make an encoder that reads idioms correctly.",
        _add_teach_arguments,
        commands.run_teach,
    ),
    Command(
        "distill",
        "Fine-tune a plain encoder that reads idioms, from their uses in books.",
        _add_distill_arguments,
        commands.run_distill,
    ),
    Command(
        "score",
        "Score a SemEval submission's English pairs.",
        _add_score_arguments,
        commands.run_score,
    ),
    Command(
        "evaluate",
        "Score a model on SemEval's English pairs.",
        _add_evaluate_arguments,
        commands.run_evaluate,
    ),
    Command("review", "Select a new Gold set by human review.", _add_review_arguments, None),
    Command("init", "Start a study in a new directory.", _add_init_arguments, commands.run_init),
    Command("run", "Run this directory's study. Takes Snakemake's arguments.", None, None),
    Command(
        "estimate",
        "Print the CPU hours, GPU hours and disk of the jobs that `run` would execute.",
        _add_estimate_arguments,
        None,
    ),
]
