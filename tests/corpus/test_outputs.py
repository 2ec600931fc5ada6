"""No command overwrites an input, or reads an earlier output as a book."""

from pathlib import Path

import polars as pl
import pytest

import ncssb
from ncssb.cli.main import main
from ncssb.corpus.tabulation import write_book_table
from ncssb.errors import InputError

SENTENCE = "Our guest was a bore all evening."


@pytest.fixture(autouse=True)
def create_corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("books").mkdir()
    pl.DataFrame({"text": [SENTENCE]}).write_parquet("books/corpus.parquet")
    Path("lexicon.csv").write_text("idiom,sense\nbête noire,bore\n")


@pytest.mark.parametrize("command", ["sentences", "mine --lexicon lexicon.csv"])
@pytest.mark.parametrize(
    "arguments",
    [
        "books/corpus.parquet -o books/corpus.parquet",
        "books/corpus.parquet -o absent/../books/corpus.parquet",
        "books -o books/corpus.parquet",
        "links/symbolic.parquet -o books/corpus.parquet",
        "links -o books/corpus.parquet",
        "books -o hard.parquet",
    ],
)
def test_command_refuses_to_overwrite_input(command, arguments, capsys):
    corpus = Path("books/corpus.parquet").resolve()
    original = corpus.read_bytes()
    Path("links").mkdir()
    Path("links/symbolic.parquet").symlink_to(corpus)
    Path("hard.parquet").hardlink_to(corpus)
    assert main(f"{command} {arguments}".split()) == 1
    assert "would overwrite the input" in capsys.readouterr().err
    assert corpus.read_bytes() == original


def test_function_refuses_to_overwrite_book_or_lexicon():
    Path("books/a.txt").write_text("One.")
    with pytest.raises(InputError, match="would overwrite"):
        ncssb.write_sentences("books", "books/a.txt")
    lexicon = Path("lexicon.csv")
    with pytest.raises(InputError, match="would overwrite"):
        write_book_table([Path("books")], pl.DataFrame, lexicon, other_inputs=[lexicon])


def test_earlier_outputs_are_not_read_as_books(caplog):
    def make_table(books):
        return pl.DataFrame({"book": [book.book for book in books], "text": "Marked output."})

    released = pl.DataFrame({"book": ["1"], "position": [0], "text": ["Released output."]})
    released.write_parquet("books/released.parquet")
    write_book_table([Path("books")], make_table, Path("books/marked.parquet"))
    for command in (
        "mine books --lexicon lexicon.csv -o books/triples.parquet",
        "export books/triples.parquet -o books/exported",
        *["sentences books -o books/sentences.parquet"] * 2,
    ):
        assert main(command.split()) == 0
    assert pl.read_parquet("books/sentences.parquet")["text"].to_list() == [SENTENCE]
    assert "left out 5 files (5 written by ncssb)" in caplog.messages[-1]


def test_sentence_table_is_read_if_it_is_the_only_source():
    ncssb.write_sentences("books", "sentences.parquet")
    assert ncssb.mine("sentences.parquet", "lexicon.csv")["correct"].to_list() == [SENTENCE]


@pytest.mark.parametrize(
    ("command", "expected_file"), [("export", "semeval.csv"), ("review export", "first.xlsx")]
)
def test_empty_working_directory_is_a_valid_output(command, expected_file, monkeypatch):
    ncssb.mine("books", "lexicon.csv").write_parquet("triples.parquet")
    Path("empty").mkdir()
    monkeypatch.chdir("empty")
    assert main(f"{command} ../triples.parquet -o .".split()) == 0
    names = [path.name for path in Path().iterdir()]
    assert expected_file in names and len(names) == 3
    assert main(f"{command} ../triples.parquet -o .".split()) == 1
