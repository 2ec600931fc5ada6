import csv

import pytest

from ncssb.corpus.archives import RawText, read_texts
from ncssb.corpus.cleaning import clean_book
from ncssb.corpus.sentences import list_sentences
from tests.corpus.books import BODY, END, FIRST, LAST, LICENSE, SMALL_PRINT, START, make_book


def extract_sentences(text, encoding="utf-8"):
    cleaned = clean_book(RawText("pg1.txt", text.encode(encoding)))
    return list_sentences([cleaned])["text"].to_list()


@pytest.mark.parametrize(
    "text",
    [
        make_book(),
        make_book().replace("\n", "\r\n"),
        make_book(f"Produced by Volunteers\n\n{BODY}\n\nEnd of Project Gutenberg's X, by Y"),
        make_book(f"E-text prepared by a team\n\nTranscriber's note:\n\n   Typos fixed.\n\n{BODY}"),
        make_book(
            f"Transcribed from the 1890 edition.\n\n{BODY}\n\nTranscriber's Notes:\n\nPage 3 fixed."
        ),
        f"***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***\n\n{BODY}\n\n***END OF THIS "
        f"PROJECT GUTENBERG EBOOK A LONG\nTITLE***\n{LICENSE}",
        f"Old header.\n{SMALL_PRINT}\n\n{BODY}\n\nEnd of The Project Gutenberg Etext of X\n",
        f"Old header.\n{SMALL_PRINT}\n\n{BODY}\n\n***End***\n",
        f"{START}\n\n{BODY}\n\n{END}\n\n{SMALL_PRINT}\n",
        f"{START}\n\n{BODY}\n\nEnd of the Project Gutenberg EBook of X\n\n{LICENSE}\n",
        f"{BODY}\n\n{SMALL_PRINT}\n",
        f"The Project Gutenberg Etext of X\n\n{BODY}\n\n{SMALL_PRINT}\n\n{LICENSE}\n",
        make_book().replace("\n", "\r"),
        make_book(f"Produced by Ann van Dyke, Jr. and the Lee family.\n\n{BODY}"),
        make_book(BODY.replace("Much ", "_Much_\n[Illustration: A [sic] cat.\n\nBy Y.]\n")),
        make_book(BODY.replace("happened.", "hap[Pg iv]pened.[Footnote A: So.] [Sidenote: B]")),
        make_book(BODY.replace("Much", "*** END OF THE PROJECT GUTENBERG EBOOK W ***\n\nMuch")),
        make_book(BODY.replace("Much", "Copy it under the Project\nGutenberg License.\n\nMuch")),
        BODY,
    ],
)
def test_clean_book_removes_every_boilerplate_format(text):
    assert extract_sentences(text) == [FIRST, "Much happened.", LAST]


@pytest.mark.parametrize(
    "line",
    [
        "Produced by chance, the fire spread.",
        "End of the Project Gutenberg story, he said.",
        "Read the small print!",
        "Scanned by Holmes in silence, the page gave up its secret.",
        "Prepared by Aunt May, dinner was always late.",
        "Transcribed from memory, the song lost a verse.",
        "Mr. ____ of [Kent] left.",
    ],
)
def test_clean_book_keeps_body_text_that_resembles_boilerplate(line):
    assert extract_sentences(make_book(f"{line}\n\n{BODY}")) == [
        line,
        FIRST,
        "Much happened.",
        LAST,
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_clean_book_ignores_declared_encoding(encoding):
    assert (
        extract_sentences(make_book(header="Character set encoding: ASCII"), encoding)[0] == FIRST
    )


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (make_book(header="Title: X\nLanguage: French").encode(), "not English"),
        (make_book("Le chat dort sur la table. " * 50, header="").encode(), "not English"),
        (
            make_book(header="** This is a COPYRIGHTED Project Gutenberg eBook **").encode(),
            "copyrighted",
        ),
        (bytes(range(256)) * 20, "unreadable"),
        (make_book("").encode(), "empty"),
    ],
)
def test_clean_book_sets_drop_reason(content, reason):
    assert clean_book(RawText("pg1.txt", content)).dropped.startswith(reason)


def test_clean_book_keeps_whole_body_of_real_books_without_license(mirror):
    directory = mirror / "gutenberg/forms"
    forms = list(csv.DictReader((directory / "INDEX.tsv").open(), delimiter="\t"))
    assert len(forms) >= 17
    for form in forms:
        books = [clean_book(raw) for raw in read_texts(directory / form["file"])]
        text = " ".join(list_sentences(books)["text"])
        assert form["first_snippet"] in text and form["last_snippet"] in text, form["file"]
        assert not any(w in text.lower() for w in ("gutenberg", " etext", "small print!")), form[
            "file"
        ]
