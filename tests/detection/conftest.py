import pytest

import ncssb


@pytest.fixture(scope="session")
def detector():
    return ncssb.IdiomDetector()


@pytest.fixture
def write_table(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write
