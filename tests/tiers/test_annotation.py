import openpyxl
import pytest

from ncssb.errors import InputError
from ncssb.tiers.annotation import compare_reviews, export_review, import_review
from tests.tables import make_triples

CANDIDATES = make_triples(*(f"=HYPERLINK({index}) {{}}" for index in range(10)))


def write_verdicts(path, verdicts):
    workbook = openpyxl.load_workbook(path)
    for row, verdict in enumerate(verdicts, start=2):
        workbook.active.cell(row, 2, verdict)
    workbook.save(path)


@pytest.fixture
def review(tmp_path):
    export_review(CANDIDATES, directory := tmp_path / "review")
    write_verdicts(directory / "first.xlsx", ["yes"] * 6 + ["No "] * 4)
    write_verdicts(directory / "second.xlsx", [1, 1, 1, True, 0, 0, 1, 0, 0, False])
    return directory


def test_export_review_writes_strings_not_formulas(tmp_path):
    export_review(CANDIDATES, tmp_path / "review")
    cell = openpyxl.load_workbook(tmp_path / "review/first.xlsx").active["D2"]
    assert (cell.value, cell.data_type) == ("=HYPERLINK(0) top dog", "s")


def test_third_reviewer_resolves_only_disagreements(review):
    # Observed agreement is 7/10, and chance agreement is .6 * .5 + .4 * .5.
    expected = {"candidates": 10, "disagreements": 3, "agreement": 0.7, "kappa": 0.4}
    assert compare_reviews(review).model_dump() == pytest.approx(expected)
    with pytest.raises(InputError, match=r"third\.xlsx, row 2: has no verdict"):
        import_review(review)
    write_verdicts(review / "third.xlsx", ["no", "yes", "yes"])
    assert import_review(review)[0]["id"].to_list() == [f"000{n}" for n in (0, 1, 2, 3, 5, 6)]


def test_import_review_prefers_reordered_csv_to_blank_workbook(review):
    write_verdicts(review / "second.xlsx", [""] * 10)
    rows = [f"{'y' if index < 6 else 'n'};c000{index}" for index in reversed(range(10))]
    (review / "second.csv").write_text("\r\n".join(["Accept;ID", *rows]), encoding="utf-16")
    assert len(import_review(review)[0]) == 6


def test_export_and_compare_do_not_overwrite_sheets(review):
    compare_reviews(review)
    write_verdicts(review / "third.xlsx", ["no"] * 3)
    before = {path: path.read_bytes() for path in review.iterdir()}
    compare_reviews(review)
    with pytest.raises(InputError, match="not empty"):
        export_review(CANDIDATES, review)
    assert {path: path.read_bytes() for path in review.iterdir()} == before


def test_compare_reviews_rejects_invalid_verdict(review):
    write_verdicts(review / "first.xlsx", ["maybe"])
    with pytest.raises(InputError, match=r"first\.xlsx, row 2: 'maybe' is neither"):
        compare_reviews(review)


@pytest.mark.parametrize(("second_verdict", "expected_kappa"), [("yes", None), ("no", 0)])
def test_kappa_is_undefined_only_with_a_single_label(review, second_verdict, expected_kappa):
    write_verdicts(review / "first.xlsx", ["yes"] * 10)
    write_verdicts(review / "second.xlsx", [second_verdict] * 10)
    assert compare_reviews(review).kappa == expected_kappa
