"""Small model-written inputs with their expected results, from cases.jsonl.

A case has a `kind`, a corpus directory's `files`, perhaps a `lexicon`, and the `expected` result of
its `check`. In a file, `<A3>` stands for that one raw byte.
"""

import json
import re
from pathlib import Path

import polars as pl
import pytest

import ncssb
from ncssb.sources.lexicon import read_lexicon

CASES = list(map(json.loads, Path(__file__).with_name("cases.jsonl").read_bytes().splitlines()))


def read_sentences(directory):
    ncssb.write_sentences(directory / "corpus", directory / "sentences.parquet")
    return pl.read_parquet(directory / "sentences.parquet")


def check_sentences(directory, expected):
    assert read_sentences(directory)["text"].to_list() == expected


def check_sentences_include(directory, expected):
    assert set(expected) <= set(read_sentences(directory)["text"])


def check_book_count(directory, expected):
    assert read_sentences(directory)["book"].n_unique() == expected


def check_mine(directory, expected):
    triples = ncssb.mine(directory / "corpus", directory / "lexicon.csv")
    assert sorted(triples["idiomatic"]) == sorted(expected)


def check_lexicon(directory, expected):
    assert list(map(list, read_lexicon(directory / "lexicon.csv").rows())) == expected


def check_detect_span(directory, expected):
    text = (directory / "corpus/input.txt").read_text(encoding="utf-8")
    matcher = ncssb.IdiomDetector(directory / "lexicon.csv").pipeline.matcher
    assert [text[match.start : match.end] for match in matcher.find_matches(text)] == [expected]


CHECKS = {
    "detect_span": check_detect_span,
    "sentences": check_sentences,
    "sentences_include": check_sentences_include,
    "book_count": check_book_count,
    "mine": check_mine,
    "lexicon": check_lexicon,
}


@pytest.mark.parametrize(
    "case",
    CASES,
    ids=lambda case: case["kind"],
)
def test_case_gives_expected_result(case, tmp_path):
    for name, text in case.get("files", {}).items():
        (path := tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            re.sub(rb"<([0-9A-F]{2})>", lambda match: bytes([int(match[1], 16)]), text.encode())
        )
    (tmp_path / "lexicon.csv").write_bytes(case.get("lexicon", "").encode())
    CHECKS[case["check"]](tmp_path, case["expected"])
