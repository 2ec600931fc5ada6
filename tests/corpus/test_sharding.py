import logging

import polars as pl

from ncssb.corpus.archives import read_texts
from ncssb.corpus.cleaning import clean_book
from ncssb.corpus.sharding import pack_books, read_shard, shard_books
from tests.corpus.books import make_book
from tests.paths import SAMPLE


def test_sharding_is_stable_when_books_are_added(tmp_path):
    catalogue = pack_books(SAMPLE / "books", tmp_path / "all.parquet", "all")
    shards = [tmp_path / f"{shard_index}.parquet" for shard_index in range(4)]

    def shard_and_read(books):
        shard_books(books, shards, 4)
        tables = enumerate(map(pl.read_parquet, shards))
        return {
            (entry.book, shard_index, entry.body)
            for shard_index, shard in tables
            for batch in read_shard(shard, tmp_path)
            for entry in batch
        }

    subset, all_books = shard_and_read(catalogue[2:5]), shard_and_read(catalogue)
    assert len(subset) == 3 and len(all_books) == 6 and subset < all_books
    expected = {clean_book(raw).body for raw in read_texts(SAMPLE / "books")}
    assert {body for *_, body in all_books} == expected


def test_shard_books_counts_and_logs_drop_reasons(tmp_path, caplog, capsys):
    (source := tmp_path / "books").mkdir()
    (source / "pg1.txt").write_text(make_book())
    (source / "pg2.txt").write_text(make_book())
    (source / "pg3.txt").write_text(make_book(header="Title: X\nLanguage: French"))
    (ebooks := tmp_path / "ebooks.txt").write_text("1 2 3 4")
    packed = pack_books(source, tmp_path / "gutenberg.parquet", "gutenberg")
    with caplog.at_level(logging.INFO):
        catalogue, summary = shard_books(packed, [tmp_path / "0.parquet"], 1, ebooks)
    reasons = [None, "copy: of pg1.txt", "not English: french", "not at the source"]
    assert catalogue["dropped"].to_list() == reasons
    assert summary.model_dump() == {
        "books": 1,
        "dropped": {"copy": 1, "not English": 1, "not at the source": 1},
    }
    assert "Kept 1 of 4 books" in caplog.text
    assert capsys.readouterr().out == ""


def test_books_of_different_packs_have_unique_ids(tmp_path):
    catalogues = []
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.csv").write_text(f"id,body\n1,The {name} text.\n")
        catalogues.append(pack_books(tmp_path / name, tmp_path / f"{name}.parquet", name, "body"))
    shard_books(pl.concat(catalogues), [shard := tmp_path / "shard.parquet"], 1)
    (books,) = read_shard(pl.read_parquet(shard), tmp_path)
    assert {book.book: book.body.strip() for book in books} == {
        "first/a.csv:2": b"The first text.",
        "second/a.csv:2": b"The second text.",
    }
