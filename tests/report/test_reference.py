"""docs/findings.md and findings.csv must follow from the results in results/reference/."""

import pytest

from benchmarks.findings import PAGE_PATH, render_page
from benchmarks.reference import read_studies
from ncssb.report.verdicts import tabulate_findings

HINT = "Run `python -m benchmarks.findings`."


@pytest.fixture(scope="module")
def reference():
    return read_studies()


def test_findings_page_matches_the_reference_results(reference):
    page = PAGE_PATH.read_text(encoding="utf-8")
    assert render_page(page, reference) == page, HINT


def test_edited_table_cell_is_restored(reference):
    page = PAGE_PATH.read_text(encoding="utf-8")
    edited_page = page.replace("| reversed |", "| holds |")
    assert edited_page != page
    assert render_page(edited_page, reference) == render_page(page, reference)


def test_findings_csv_matches_the_reference_results(reference):
    for study in reference:
        expected = tabulate_findings(study.findings).write_csv(float_precision=4)
        assert (study.directory / "findings.csv").read_text(encoding="utf-8") == expected, HINT
