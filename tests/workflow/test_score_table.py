from ncssb.workflow.score_table import format_score_table
from tests.report.results import make_result


def test_table_lists_main_experiments_first_and_counts_the_omitted_ones(tmp_path):
    for name in [*(f"gold_gloss{count}" for count in range(1, 14)), "silver10_sentence"]:
        make_result(name, 0.5, notice="Sample data.").write(tmp_path / f"{name}.json")
    lines = format_score_table(list(tmp_path.iterdir()), "dev").splitlines()
    assert lines[:3] == [
        "Spearman on dev    knew          all  idiom    sts",
        "silver10_sentence  lexicon     0.500  0.500      -",
        "gold_gloss1        lexicon     0.500  0.500      -",
    ]
    assert lines[13:] == [f"... and 2 more in {tmp_path}/", "Sample data."]
