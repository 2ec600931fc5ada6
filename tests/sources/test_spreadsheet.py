import csv
import zipfile

import pytest
import xlsxwriter

from ncssb.errors import InputError
from ncssb.sources.lexicon import read_lexicon

CLEAN = 'idiom,literal,sense 1,sense 2\ntop dog,best dog,leader,boss\ncafé set,,"rich, idle",\n'
EXPECTED = [
    ("top dog", "best dog", ["leader", "boss"]),
    ("café set", None, ["rich, idle"]),
]
SEMICOLONS = "idiom;literal;sense 1;sense 2\ntop dog;best dog;leader;boss\ncafé set;;rich, idle;\n"


def read_lexicon_rows(tmp_path, content):
    path = tmp_path / "idioms.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_lexicon(path).rows()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        "Idioms, senses, notes\nBy Ann, Bo and Cy\nMay 3, 2020\n" + SEMICOLONS,
        "Idioms\n" + CLEAN,
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        "My idioms, January\n\n" + CLEAN.replace("\n", "\n,,,\n"),
        CLEAN.replace("idiom,literal,sense 1", " IDIOM , Literal Meaning,Non-Literal Meaning 1"),
        CLEAN.replace("top dog", " top\u00a0dog ").replace("é", "e\u0301").replace(",,", ",None,"),
        'sense,MWE,literal\nleader,top dog,best dog\nboss,Top Dog\n"rich, idle",café set\n',
        'idiom,literal,senses\ntop dog,best dog,leader; boss\ncafé set,,"rich, idle"\n',
    ],
)
def test_rows_are_independent_of_encoding_and_dialect(tmp_path, content):
    assert read_lexicon_rows(tmp_path, content) == EXPECTED


def test_unusual_utf8_is_not_decoded_as_windows_1252(tmp_path):
    assert (
        read_lexicon_rows(tmp_path, "idiom\nFaë Vägé-Reçrôdâ 赫暗\n")[0][0]
        == "Faë Vägé-Reçrôdâ 赫暗"
    )


def test_workbook_has_same_rows_as_csv(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "idioms.xlsx") as workbook:
        workbook.add_worksheet("notes").write(0, 0, "See the next sheet")
        sheet = workbook.add_worksheet("list")
        sheet.write(0, 0, "My idioms")
        for number, line in enumerate(SEMICOLONS.splitlines(), start=2):
            sheet.write_row(number, 1, line.split(";"))
    assert read_lexicon(tmp_path / "idioms.xlsx").rows() == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,sense\na b,c\n", "has no column 'idiom'"),
        ("", "has no column 'idiom'"),
        ("idiom,sense\n", "no rows"),
        ("idiom,sense\ntop dog,leader,boss\n", "row 2: has more cells"),
        ("idiom,sense\ntop dog,leader\n,boss\n", "row 3: has nothing in column 'idiom'"),
        ('idiom,sense\ntop dog,"leader\nbig fish,boss\n', "quotation mark"),
        ("idiom,phrase\na b,c d\n", "both mean 'idiom'"),
        ("idiom,literal\na b,c\na b,d\n", "more than one literal"),
        ("idiom,sence\ntop dog,leader\n", "'sence'"),
        ("idiom,sense\ntop dog," + "a" * 200_000, "limit"),
        ("idiom,sense\ntop dog," + "a" * 100_001, "row 2: .*limit"),
    ],
    ids=range(11),
)
def test_invalid_table_error_names_file_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"idioms\.csv.*{message}"):
        read_lexicon_rows(tmp_path, content)


def test_reading_preserves_csv_field_size_limit(tmp_path):
    original_limit = csv.field_size_limit(123_456)
    read_lexicon_rows(tmp_path, CLEAN)
    assert csv.field_size_limit(original_limit) == 123_456


def test_title_that_matches_a_heading_is_not_the_header(tmp_path):
    assert read_lexicon_rows(tmp_path, "Idioms\n\nidiom\ntop dog\n") == [("top dog", None, [])]


def test_workbook_with_outlying_value_is_rejected_before_loading(tmp_path):
    def write_workbook(outlying_value):
        with xlsxwriter.Workbook(tmp_path / "idioms.xlsx") as workbook:
            sheet = workbook.add_worksheet()
            sheet.write_column(0, 0, ["idiom", "top dog"])
            sheet.write("XFD1048576", outlying_value, workbook.add_format({"bold": True}))
        return tmp_path / "idioms.xlsx"

    assert len(read_lexicon(write_workbook(None))) == 1
    with pytest.raises(InputError, match=r"idioms\.xlsx: .* row 1,048,576 and column 16,384"):
        read_lexicon(write_workbook("x"))


def test_ods_with_outlying_value_is_rejected_before_loading(tmp_path):
    with zipfile.ZipFile(tmp_path / "idioms.ods", "w") as archive:
        archive.writestr(
            "content.xml",
            '<t:table xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0">'
            '<t:table-row t:number-rows-repeated="99999"/><t:table-row>'
            '<t:table-cell t:number-columns-repeated="999"/><t:table-cell><p>x</p></t:table-cell>'
            "</t:table-row></t:table>",
        )
    with pytest.raises(InputError, match=r"row 100,000 and column 1,000"):
        read_lexicon(tmp_path / "idioms.ods")
