"""Plural senses, natural uses and senses inserted into templates."""

import numpy as np
import polars as pl

from ncssb.corpus.cleaning import Book
from ncssb.corpus.sharding import pack_books, shard_books
from ncssb.detection.detector import convert_lexicon
from ncssb.mining.bronze import Miner, merge_bronze
from ncssb.mining.coverage.extension import extend_bronze
from ncssb.mining.coverage.natural import build_natural_triples, find_shard_uses, select_shard
from ncssb.mining.coverage.placement import insert_senses
from ncssb.mining.coverage.search import TEMPLATES_PER_NOUN, merge_candidates, search_books
from ncssb.mining.natural import classify_candidates
from ncssb.mining.search import SentenceLimits
from ncssb.sources.lexicon import read_lexicon
from ncssb.storage.enums import Origin
from ncssb.storage.schemas import ROLES, TRIPLES
from tests.keyword_detector import make_pipeline
from tests.paths import SAMPLE

LEXICON = read_lexicon(SAMPLE / "lexicon.csv")
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def make_book(text, name="1"):
    return Book(name, name, f"\n{text}\n".encode())


def search_text(text, origin):
    return search_books([make_book(text)], LEXICON, SentenceLimits()).filter(origin=origin)


def test_plural_triple_keeps_singular_idiom_and_sense_columns():
    rows = search_text("Unlikely stories were told that night.", "plural")
    assert rows["idiom", "sense", *ROLES].rows() == [
        (
            "tall tale",
            "unlikely story",
            "Tall tales were told that night.",
            "Unlikely stories were told that night.",
            "High stories were told that night.",
        )
    ]


def test_natural_tier_has_only_confident_figurative_uses(tmp_path):
    sentences = [
        "She is an old hand at this.",
        "It was literally an old hand of clay.",
        "A tall tale!",
        "We were the guinea-pigs that year.",
    ]
    (tmp_path / "book.txt").write_text(" ".join(sentences))
    catalog = pack_books(tmp_path / "book.txt", tmp_path / "own.parquet", "own", "text")
    shard_books(catalog, [tmp_path / "shard.parquet"], 1, None)
    shard = pl.read_parquet(tmp_path / "shard.parquet")
    entries = (
        entry._replace(literal=None) if entry.idiom == "guinea pig" else entry
        for entry in convert_lexicon(LEXICON)
    )
    pipeline = make_pipeline(*entries)
    candidates = find_shard_uses(shard, tmp_path, pipeline, SentenceLimits(), 10)
    shards = [select_shard(candidates, index, 3) for index in range(3)]
    uses = pl.concat(classify_candidates(rows, pipeline) for rows in shards)
    assert len(uses) == 3 and uses.filter(is_figurative=False)["text"].item() == sentences[1]
    triples = build_natural_triples(uses, min_probability=0.9).sort("idiomatic")
    assert triples.schema == TRIPLES and set(triples["origin"]) == {"natural"}
    assert triples[*ROLES, "previous"].rows() == [
        (sentences[0], "She is an expert at this.", "She is an aged palm at this.", None),
        (sentences[3], "We were the test subjects that year.", None, sentences[2]),
    ]
    assert build_natural_triples(uses, min_probability=1.0).equals(TRIPLES.to_frame())


def test_template_requires_unmodified_noun():
    rows = search_text(
        "We all saw the old mill. Nobody had seen the mill. It was gone.", Origin.TEMPLATE
    )
    assert rows["previous", "correct", "next", "sense"].rows() == [
        ("We all saw the old mill.", "Nobody had seen the mill.", "It was gone.", "mill")
    ]


def test_candidates_are_capped_and_independent_of_sharding():
    books = [make_book(f"They {'a' * n}h walked to the mill.", str(n)) for n in range(60)]
    unsharded = search_books(books, LEXICON, SentenceLimits())
    shards = [search_books(books[n::2], LEXICON, SentenceLimits()) for n in (1, 0)]
    assert len(unsharded) == TEMPLATES_PER_NOUN
    assert merge_candidates(pl.concat(shards)).equals(unsharded)


def test_insert_senses_replaces_most_similar_noun_of_same_number():
    templates = search_text(
        "He was always an idler. We paid off the idlers. It fell on the roof.", Origin.TEMPLATE
    )
    entry = {"idiom": "couch potato", "sense": "lazy person", "literal": "sofa", "missing_count": 1}

    def embed(texts):
        return np.array([[0.0, 1.0] if "roof" in text else [1.0, 0.0] for text in texts])

    rows = insert_senses(pl.DataFrame([entry]), templates, embed)
    assert rows["origin", *ROLES].rows() == [
        ("placed", *(f"He was always a {p}." for p in ("couch potato", "lazy person", "sofa")))
    ]


def test_extend_bronze_adds_rows_of_each_origin():
    books = [make_book(path.read_text(), path.stem) for path in sorted(SAMPLE.glob("books/*.txt"))]
    bronze = merge_bronze(Miner(LEXICON, SentenceLimits()).mine(books))
    candidates = search_books(books, LEXICON, SentenceLimits())
    natural = bronze.head(1).with_columns(id=pl.lit("0"), origin=pl.lit("natural"))
    extended = extend_bronze(
        bronze, natural, candidates, LEXICON, ENCODER, "auto", rows_per_sense=5
    )
    extra = extended.filter(pl.col("origin") != "mined")
    assert extended.schema == TRIPLES and extended.filter(origin="mined").equals(bronze)
    assert set(extra["origin"]) == {"plural", "natural", "placed"}
    assert extra.filter(origin="placed")["sense"].to_list() == ["unpredictable person"] * 5
    assert extended["id"].is_unique().all()


def test_extend_bronze_returns_empty_table_without_books():
    candidates = search_books([], LEXICON, SentenceLimits())
    empty = TRIPLES.to_frame()
    assert extend_bronze(empty, empty, candidates, LEXICON, ENCODER, "auto").is_empty()
