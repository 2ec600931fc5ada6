import polars as pl
import pytest

from ncssb.evaluation.submission import write_submission


def test_other_languages_and_the_other_setting_have_an_empty_sim(tmp_path):
    (tmp_path / "pairs.csv").write_text("ID,Language,sentence1\n7.0,English,a\n8,PT,b\n")
    similarities = pl.DataFrame({"id": ["7", "preference:7"], "similarity": [0.5, 0.9]})
    write_submission(similarities, tmp_path / "pairs.csv", "fine_tune", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines() == [
        "ID,Language,Setting,Sim",
        "7,EN,pre_train,",
        "8,PT,pre_train,",
        "7,EN,fine_tune,0.5",
        "8,PT,fine_tune,",
    ]


@pytest.mark.parametrize("split", ["dev", "eval"])
def test_rows_equal_the_official_submission_format(mirror, tmp_path, split):
    expected = pl.read_csv(mirror / f"semeval/{split}.submission_format.csv", infer_schema=False)
    english = expected.filter(Language="EN", Setting="pre_train")
    similarities = english.select(id="ID", similarity=0.5)
    write_submission(similarities, mirror / f"semeval/{split}.csv", "pre_train", tmp_path / "s.csv")
    actual = pl.read_csv(tmp_path / "s.csv", infer_schema=False)
    assert actual.drop("Sim").rows() == expected.drop("Sim").rows()
    assert actual.drop_nulls("Sim").drop("Sim").rows() == english.drop("Sim").rows()
