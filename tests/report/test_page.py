import re
from html import unescape

import numpy as np
import polars as pl
import pytest

from ncssb.report.page import write_report
from tests.report.results import make_detection_result, make_result

RESULTS = [
    make_result("gold_sentence", 0.5, 1_500, ["lexicon", "examples"]),
    make_result("silver1_sentence", 0.4, 300),
    make_result("silver10_sentence", 0.6, 3_000),
]
# 41 evenly spaced values, so the 2.5th and 97.5th percentiles are the 2nd and the 40th: ±0.95.
UNIT_NOISE = np.linspace(-1, 1, 41)
REPLICATES = [
    pl.DataFrame({"split": "dev", "all": all_scores, "idiom": idiom_scores}).with_columns(
        sts=pl.lit(None, pl.Float64)
    )
    for all_scores, idiom_scores in [
        ([0.5] * 41, [0.5] * 41),
        ([0.4] * 41, [0.4] * 41),
        (0.6 + 0.1 * UNIT_NOISE, 0.6 + 0.4 * UNIT_NOISE),
    ]
]
TIERS = [pl.LazyFrame({"idiom": ["a", "b", "a"]}), pl.LazyFrame({"idiom": ["a", "a"]})]
CSV_NAMES = ("summary.csv", "findings.csv", "table1.csv")


def write_test_report(directory, results, detection=None):
    outputs = [directory / name for name in ("index.html", *CSV_NAMES)]
    figures = [directory / "5.png"]
    write_report(results, REPLICATES, TIERS, "dev", ["figure5"], *outputs, figures, detection)
    return directory


def read_lines(path):
    return path.read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def report_directory(tmp_path_factory):
    return write_test_report(tmp_path_factory.mktemp("report"), RESULTS)


def test_summary_csv_has_scores_and_intervals_per_experiment(report_directory):
    header, gold, *silvers = read_lines(report_directory / "summary.csv")
    assert header == (
        "experiment,knew,split,knew_all,rows,seeds,all,all_low,all_high,idiom,idiom_low,idiom_high,"
        "sts,sts_low,sts_high,preference,preference_low,preference_high,sense,sense_low,sense_high,"
        "idiom_seen,idioms_seen,idiom_unseen,idioms_unseen"
    )
    assert gold == (
        "gold_sentence,lexicon,dev,lexicon and examples,1500,2,"
        "0.5000,0.4000,0.6000,0.5000,0.4000,0.6000,,,,0.5000,0.4000,0.6000,0.5000,0.4000,0.6000,"
        "0.2500,2,,1"
    )
    assert [line.split(",")[:7] for line in silvers] == [
        ["silver1_sentence", "lexicon", "dev", "lexicon", "300", "2", "0.4000"],
        ["silver10_sentence", "lexicon", "dev", "lexicon", "3000", "2", "0.6000"],
    ]


def test_findings_csv_has_verdicts_and_paired_intervals(report_directory):
    comparison = "silver10_sentence − silver1_sentence"
    failed_precondition = (
        "not comparable,silver1_sentence − gold_sentence,-0.1000,-0.1000,-0.1000,"
        '"silver1 has 300 rows, gold 1,500"'
    )
    header, *rows = read_lines(report_directory / "findings.csv")
    assert header == (
        "exhibit,claim,measure,verdict,comparison,difference,low,high,note,"
        "margin,encoder,epochs,seeds,ncssb_version"
    )
    assert rows[0].endswith(",0.0000,,,2,0.1.0")
    assert [row.rsplit(",", 5)[0] for row in rows] == [
        f'figure5,More Silver helps,all,holds,{comparison},0.2000,0.1050,0.2950,""',
        f'figure5,More Silver helps,idiom,within noise,{comparison},0.2000,-0.1800,0.5800,""',
        f'figure5,"Silver 1, being larger, beats Gold",all,{failed_precondition}',
        f'figure5,"Silver 1, being larger, beats Gold",idiom,{failed_precondition}',
        "figure5,Paragraph is always worse,all,not comparable,,,,,its experiments were not built",
        "figure5,Paragraph is always worse,idiom,not comparable,,,,,its experiments were not built",
    ]


def test_table1_csv_counts_rows_and_distinct_idioms(report_directory):
    assert read_lines(report_directory / "table1.csv") == [
        "data,rows,idioms,paper_rows",
        "bronze,3,2,1400000",
        "silver10,2,1,100000",
    ]


def test_page_shows_verdicts_and_estimates(report_directory):
    html = (report_directory / "index.html").read_text(encoding="utf-8")
    assert '<span class="holds">all: holds</span>' in html
    assert "<small>seeds: 2; ncssb: 0.1.0</small>" in html
    assert "all: silver10_sentence − silver1_sentence = 0.200 (0.105 to 0.295)" in html


def test_notice_of_one_result_is_in_every_csv_row(tmp_path):
    result = make_result("silver10_sentence", 0.6, 3_000, notice="Sample data.")
    write_test_report(tmp_path, [*RESULTS[:2], result])
    for name in CSV_NAMES:
        assert set(pl.read_csv(tmp_path / name)["notice"]) == {"Sample data."}


def test_page_has_no_detection_section_without_its_result(report_directory):
    assert "Detection" not in (report_directory / "index.html").read_text(encoding="utf-8")


def test_detection_section_has_a_row_per_benchmark_and_encoder(tmp_path):
    write_test_report(tmp_path, RESULTS, make_detection_result(notice="Sample usages."))
    html = (tmp_path / "index.html").read_text(encoding="utf-8")
    section = html[html.index('<h2 id="detection">') : html.index("<h2>All experiments")]
    rows = [
        " ".join(re.sub("<.*?>", " ", unescape(row)).split())
        for row in re.findall(r"(?s)<tr><td>.*?</tr>", section)
    ]
    scores = "1,200 30 0.980 {} – 0.080 0.020".format
    assert rows == [
        f"MAGPIE the built-in lexicon {scores('0.910')}",
        f"MAGPIE the built-in lexicon, without literal frequencies {scores('0.920')}",
        f"SemEval Subtask A the study's lexicon {scores('0.930')}",
        f"SemEval Subtask A the idioms alone {scores('0.940')}",
        "owner/model 0.610",
        "Contextual, with the built-in lexicon 0.720",
        "Contextual, with span weight 1 0.830",
    ]
    assert "Sample usages." in section and "the built-in usage classifier" in section
