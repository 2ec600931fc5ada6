"""Terminal output: results go to standard output, and status messages to standard error."""

import io
import json
import logging
import sys
from collections.abc import Mapping, Sequence
lazy from dataclasses import asdict

lazy from transformers.utils import logging as transformers_logging

lazy from ncssb.detection.detector import IdiomMatch


def escape_unencodable_output() -> None:
    """Make standard output escape the characters that the locale cannot encode."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def silence_transformers() -> None:
    """Disable transformers' warnings and progress bars for this process."""
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()


def show_info_messages(logger_name: str) -> None:
    """Print the INFO records of one logger to standard output."""
    handler = logging.StreamHandler(sys.stdout)
    handler.addFilter(lambda record: record.levelno == logging.INFO)
    logger = logging.getLogger(logger_name)
    logger.setLevel(logging.INFO)
    logger.handlers = [handler, logging.lastResort or handler]


def print_matches(text: str, rewritten: str, matches: Sequence[IdiomMatch], as_json: bool) -> None:
    """Print a text's matches and its rewrite, as indented lines or as one line of JSON."""
    if as_json:
        print(
            json.dumps({"text": text, "rewritten": rewritten, "matches": [*map(asdict, matches)]})
        )
        return
    print(text)
    for match in matches:
        usage = "figurative" if match.is_figurative else "literal"
        sense = f", {match.sense}" if match.is_figurative and match.sense else ""
        location = f'"{text[match.start : match.end]}" at {match.start}-{match.end}'
        print(f"  {match.idiom}: {usage} (p = {match.probability:.2f}){sense}; {location}")
    if rewritten != text:
        print(f"  -> {rewritten}")
    elif not matches:
        print("  no idiom")


def print_status(message: str) -> None:
    """Print `message` to standard error."""
    print(message, file=sys.stderr)


def print_metrics(metrics: Mapping[str, object], as_json: bool) -> None:
    """Print `metrics` as one JSON object, or as one aligned line per metric."""
    if as_json:
        print(json.dumps(metrics))
        return
    for name, value in metrics.items():
        text = f"{value:.4f}" if isinstance(value, float) else value
        print(f"{name:<14}{'undefined' if value is None else text}")
