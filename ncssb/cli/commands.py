"""One handler per command. The library imports are lazy, so that `--help` loads none of them."""

from argparse import Namespace
from pathlib import Path

import ncssb
from ncssb.cli.terminal import (
    print_matches,
    print_metrics,
    print_status,
    show_info_messages,
    silence_transformers,
)
from ncssb.errors import InputError
lazy from ncssb.corpus.tabulation import check_output_path, write_output_table
lazy from ncssb.detection.detections import rewrite_text
lazy from ncssb.sources.lexicon import read_lexicon
lazy from ncssb.sources.triples import read_triples
lazy from ncssb.tiers.annotation import compare_reviews, export_review
lazy from ncssb.tiers.export import export_triples
lazy from ncssb.tiers.summary import describe_gaps, describe_triples
lazy from ncssb.workflow.study_directory import init_study


def run_sentences(options: Namespace) -> None:
    """Write the books' sentences as Parquet."""
    _check_parquet_suffix(options.output)
    ncssb.write_sentences(options.books, options.output, text_column=options.text_column)


def run_mine(options: Namespace) -> None:
    """Write Bronze triples as Parquet. Finding none is an error."""
    _check_parquet_suffix(options.output)
    limits = {"min_words": options.min_words, "max_characters": options.max_characters}
    overrides = {name: value for name, value in limits.items() if value is not None}
    check_output_path(options.output, map(Path, [*options.books, options.lexicon]))
    if options.min_fit is not None:
        silence_transformers()
        overrides |= {"min_fit": options.min_fit, "device": options.device}
    triples = ncssb.mine(
        options.books, options.lexicon, text_column=options.text_column, **overrides
    )
    if triples.is_empty():
        raise InputError(
            f"{options.lexicon}: no sentence within --min-words and --max-characters contains"
            f" any of its senses{'' if options.min_fit is None else ' and reaches --min-fit'}."
        )
    write_output_table(triples.lazy(), options.output)
    print_status(f"Wrote {len(triples):,} triples to {options.output}.")


def run_show(options: Namespace) -> None:
    """Print a summary of a triples file, and the lexicon's idioms that have no rows in it."""
    triples = read_triples(options.triples)
    print(describe_triples(triples, options.n, options.idiom))
    if options.lexicon:
        lexicon = read_lexicon(options.lexicon)
        print(describe_gaps(triples, lexicon, options.books, options.text_column))


def run_export(options: Namespace) -> None:
    """Export a triples file as a data set."""
    export_triples(read_triples(options.triples), options.triples.stem, options.output)


def run_teach(options: Namespace) -> None:
    """Save an encoder that knows idioms, and print what it was taught."""
    silence_transformers()
    show_info_messages("ncssb.training")
    ncssb.teach(
        options.base,
        options.output,
        lexicon=options.lexicon,
        examples=options.examples,
        wordnet=options.wordnet,
        span_weight=options.span_weight,
        static=options.static,
        seed=options.seed,
        device=options.device,
    )


def run_distill(options: Namespace) -> None:
    """Save a distilled encoder, and print the expected duration and the idioms without uses."""
    silence_transformers()
    show_info_messages("ncssb")
    names = ("lexicon", "examples", "wordnet", "uses_per_idiom", "epochs", "seed", "text_column")
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    ncssb.distill(options.books, options.base, options.output, device=options.device, **given)


def run_detect(options: Namespace) -> None:
    """Print the idioms in the given texts, or write those in books as Parquet."""
    if bool(options.text) == bool(options.books):
        raise InputError("Give either BOOKS with -o, or --text.")
    if bool(options.output) != bool(options.books):
        raise InputError("BOOKS need an output file, -o F.parquet, and --text takes none.")
    silence_transformers()
    files = {name: getattr(options, name) for name in ("lexicon", "examples", "wordnet")}
    if options.books:
        _check_parquet_suffix(options.output)
        ncssb.write_detections(
            options.books,
            options.output,
            **files,
            device=options.device,
            text_column=options.text_column,
        )
        print_status(f"Wrote the matches to {options.output}.")
        return
    pipeline = ncssb.IdiomDetector(**files, device=options.device).pipeline
    for text, detections in zip(options.text, pipeline.detect(options.text), strict=True):
        matches = [ncssb.IdiomMatch.from_detection(detection) for detection in detections]
        print_matches(text, rewrite_text(text, detections), matches, options.json)


def run_score(options: Namespace) -> None:
    """Print a submission's scores."""
    scores = ncssb.score(options.submission, options.gold, setting=options.setting)
    print_metrics(scores, options.json)


def run_evaluate(options: Namespace) -> None:
    """Print a model's scores."""
    silence_transformers()
    scores = ncssb.evaluate(
        options.model, options.pairs, options.gold, sts=options.sts, device=options.device
    )
    print_metrics(scores, options.json)


def run_review_export(options: Namespace) -> None:
    """Write the first two reviewers' sheets."""
    export_review(read_triples(options.triples)[: options.rows], options.output)


def run_review_compare(options: Namespace) -> None:
    """Print the reviewers' agreement, and write the third reviewer's sheet."""
    print_metrics(compare_reviews(options.directory).model_dump(), options.json)


def run_init(options: Namespace) -> None:
    """Create a study directory."""
    init_study(options.directory, options.study)
    print(f"Edit {options.directory}/workflow_config.yaml if you wish, then run `ncssb run` there.")


def _check_parquet_suffix(path: Path) -> None:
    """Prevent a mistyped argument, such as `-o lexicon.csv`, from overwriting an input."""
    if path.suffix not in (".parquet", ".pq"):
        raise InputError(f"{path}: the output is Parquet, so its name must end in .parquet.")
