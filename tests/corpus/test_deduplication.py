import textwrap

import polars as pl
import pytest

import ncssb
from tests.corpus.books import make_book


def test_deduplication_keeps_one_copy_of_each_work(mirror, tmp_path):
    names = ["pg11.txt", "11-0.txt", "alice30.txt", "35.txt", "timem11.txt", "946.txt"]
    ncssb.write_sentences([mirror / "gutenberg/forms" / n for n in names], tmp_path / "s.parquet")
    assert set(pl.read_parquet(tmp_path / "s.parquet")["book"]) == {"11", "35", "946"}


def test_deduplication_keeps_distinct_user_files_with_numeric_names(tmp_path):
    story = "The same words stand in two files of this directory."
    files = {
        "pg7.txt": make_book("The newer text."),
        "old/7.txt": make_book("The older text."),
        "a/1.txt": story,
        "b/1.txt": "Other words.",
        "c.txt": textwrap.fill(story, 20),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    ncssb.write_sentences(tmp_path, tmp_path / "out.parquet")
    sentences = pl.read_parquet(tmp_path / "out.parquet")["text"]
    assert sorted(sentences) == ["Other words.", "The newer text.", story]


def test_deduplication_matches_editions_of_a_short_work(mirror, tmp_path):
    books = [mirror / "gutenberg/forms" / name for name in ("1952-0.txt", "ylwlp10.txt")]
    ncssb.write_sentences(books, tmp_path / "s.parquet")
    assert set(pl.read_parquet(tmp_path / "s.parquet")["book"]) == {"1952"}


@pytest.mark.parametrize("word_count", [150, 1_500, 8_000])
def test_deduplication_distinguishes_edition_from_other_work(mirror, tmp_path, word_count):
    words = (mirror / "gutenberg/forms/35.txt").read_text().split()[1_000:]
    work, other_work = " ".join(words[:word_count]), " ".join(words[word_count : 2 * word_count])
    edition = "A NEW EDITION\n\n" + textwrap.fill(work.replace(";", ",").replace("--", "—"), 50)
    for number, body in enumerate([work, edition, other_work], start=1):
        (tmp_path / f"pg{number}.txt").write_text(make_book(body))
    ncssb.write_sentences(tmp_path, tmp_path / "s.parquet")
    assert set(pl.read_parquet(tmp_path / "s.parquet")["book"]) == {"1", "3"}
