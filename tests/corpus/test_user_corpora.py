import gzip
import json
import logging
import textwrap
import zipfile

import polars as pl
import pytest

import ncssb
from ncssb.errors import InputError
from tests.corpus.books import make_book

LINES = [
    "The ferry left the harbor before dawn.",
    "Nobody on board had slept well.",
    "A gull followed us, crying, for ten miles.",
    "We reached the island at noon.",
    "The inn there was shut for the winter.",
]
RECORDS = [{"id": index, "text": line} for index, line in enumerate(LINES)]
TABLE = pl.DataFrame(RECORDS)
JSON_LINES = "\n".join(map(json.dumps, RECORDS))


@pytest.fixture
def read_corpus(tmp_path):
    """Write `files` under a directory, and return the sentence table of `sources` in it."""

    def write_and_read(files, sources=(".",), **options):
        for name, content in files.items():
            (path := tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        books = [tmp_path / "corpus" / source for source in sources]
        ncssb.write_sentences(books, tmp_path / "out.parquet", **options)
        return pl.read_parquet(tmp_path / "out.parquet")

    return write_and_read


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "lines",
    [
        LINES,
        [line.lower() for line in LINES],
        [line.rstrip(".") for line in LINES],
        [line.lower().rstrip(".") for line in LINES],
        [LINES[0].rstrip("."), LINES[1]],
        ["so tired today", "Is the shop open?", "we won the cup again at long last", "Good."],
        [f"the parcel number {index} came late" for index in range(2_000)],
    ],
)
def test_each_line_is_a_sentence(read_corpus, lines, line_end):
    assert read_corpus({"a.txt": line_end.join(lines)})["text"].to_list() == lines


@pytest.mark.parametrize("width", [25, 40, 72])
@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_wrapped_prose_is_not_split_at_lines(read_corpus, width, line_end):
    sentences = [*LINES, "We wrote to Anna Berg in Oslo and to Paul in Rome."] * 3
    text = "A heading\n\n" + textwrap.fill(" ".join(sentences), width)
    table = read_corpus({"a.txt": text.replace("\n", line_end)})
    assert table["text"].to_list() == ["A heading", *sentences]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("marker", ["-", "*", "+\u00a0", "1."])
def test_list_items_are_sentences_without_markers(read_corpus, name, marker):
    text = f"Things to do:\n{marker} buy more milk\n{marker} Call the bank about\n  the loan.\n"
    expected = ["Things to do:", "buy more milk", "Call the bank about the loan."]
    assert read_corpus({name: text})["text"].to_list() == expected


def test_markdown_markup_is_removed(read_corpus):
    text = "## A *title*\n> He is a **real** [bore](http://x.org).\n\n|One|Two|\n|-|-|\n|a b|c d|"
    expected = ["A title", "He is a real bore.", "One", "Two", "a b", "c d"]
    assert read_corpus({"a.md": text})["text"].to_list() == expected


FORMATS = {
    "a.csv": TABLE.write_csv(),
    "excel.csv": ("Notes, 2020\n" + TABLE.write_csv(separator=";").title()[:8]).encode("utf-16")
    + TABLE.write_csv(separator=";", include_header=False).encode("utf-16-le"),
    "one_column.csv": "\n".join(["text", *LINES]),
    "a.tsv": TABLE.write_csv(separator="\t"),
    "a.csv.gz": gzip.compress(TABLE.write_csv().encode()),
    "a.ndjson": JSON_LINES,
    "carriage_returns.jsonl": JSON_LINES.replace("\n", "\r"),
    "records.json": json.dumps(RECORDS, indent=2),
    "strings.json": json.dumps(LINES),
    "nested.json": json.dumps({"version": 1, "data": RECORDS}),
    "columns.json": json.dumps({"text": dict(enumerate(LINES))}),
    "lines.json": JSON_LINES,
}


@pytest.mark.parametrize("name", FORMATS)
def test_format_is_read_in_directory_and_by_name(read_corpus, name):
    for source in (".", name):
        table = read_corpus({name: FORMATS[name]}, [source])
        assert table["text"].to_list() == LINES and table["book"].n_unique() == len(LINES)


def test_tsv_keeps_quotation_marks_and_long_cells(read_corpus):
    lines = ['"Go," he said.', "Long " + "a" * 200_000]
    files = {"a.tsv": f"id\ttext\n1\t{lines[0]}\n", "b.csv": f"id,text\n1,{lines[1]}\n"}
    assert read_corpus(files)["text"].to_list() == lines


def test_text_column_selects_column(read_corpus):
    files = {"a.csv": "body,text\nOne.,no\n", "b.jsonl": '{"body": "Two."}'}
    assert read_corpus(files, text_column="body")["text"].to_list() == ["One.", "Two."]
    with pytest.raises(InputError, match=r"a\.csv: has no text column: 'x' .*body.*--text-column"):
        read_corpus(files, ["a.csv", "b.jsonl"], text_column="x")


def test_gutenberg_rules_do_not_apply_to_other_text(read_corpus):
    headlines = [f"Mayor opens bridge number {index}" for index in range(100)]
    lines = ["Produced by Ann Lee", "See [Illustration] and my_file at www.example.org."]
    closing = "End of e-text fees, Project Gutenberg says."
    files = {"pg1.txt": "\n".join(headlines), "b/pg1.txt": "\n\n".join([*lines, closing])}
    assert sorted(read_corpus(files)["text"]) == sorted([*headlines, *lines, closing])


def test_book_ids_are_unique_across_directories_and_archives(read_corpus, tmp_path):
    (corpus := tmp_path / "corpus/zips").mkdir(parents=True)
    for name in "cd":
        with zipfile.ZipFile(corpus / f"{name}.zip", "w") as archive:
            archive.writestr("x.txt", f"From {name}.")
    files = {"a/x.txt": "From a.", "b/x.txt": "From b.", "b/y.txt": "Alone."}
    for sources in (["."], ["a", "b", "zips"], ["a/x.txt", "b", "zips/c.zip", "zips/d.zip"]):
        assert read_corpus(files, sources)["book"].n_unique() == 5
    assert "y.txt" in read_corpus(files, ["a", "b"])["book"]


def test_renumbered_gutenberg_files_take_the_number_in_their_header(read_corpus):
    files = {
        "a/1.txt": make_book("One text.", "Release date: 2001 [eBook #70]"),
        "b/1.txt": make_book("Another text.", "Release date: 2002 [eBook #71]"),
    }
    assert read_corpus(files)["book"].to_list() == ["70", "71"]


def test_mine_logs_files_documents_and_matches_left_out(read_corpus, tmp_path, caplog):
    long_sentence = "The bore " + "went on and " * 20 + "on."
    text = f"A bore. {long_sentence} He is a bore to us. He is a bore to us. Boredom set in."
    files = {f"{index}.pdf": "?" for index in range(7)}
    files |= {"a.txt": text, "b.jsonl": '{"text": ""}\n{broken', ".git/x.txt": "?", "c.json": "{}"}
    read_corpus(files)
    (lexicon := tmp_path / "corpus/lexicon.csv").write_text("idiom,sense\nwet blanket,bore\n")
    caplog.clear()
    with caplog.at_level(logging.WARNING):
        ncssb.mine(tmp_path / "corpus", lexicon)
    assert "Skipped 4.pdf: unsupported format." in caplog.text and "5.pdf" not in caplog.text
    assert (
        "Kept 1 of 13 books; left out 10 files (1 hidden, 2 no text column, 7 unsupported format)"
        " and 2 documents (1 empty, 1 unreadable)." in caplog.text
    )
    assert caplog.messages[-1] == (
        "Kept 1 of 4 matches; left out 3 matches"
        " (1 sentence too long, 1 sentence too short, 1 repeated sentence)."
    )
