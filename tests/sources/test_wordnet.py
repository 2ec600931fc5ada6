import nltk.data
import pytest

from ncssb.errors import InputError
from ncssb.sources.wordnet import open_wordnet


def test_open_wordnet_reads_glosses_and_preserves_nltk_data_path(mirror):
    original_paths = list(nltk.data.path)
    wordnet = open_wordnet(mirror / "nltk_data/corpora/wordnet.zip")
    assert nltk.data.path == original_paths
    assert "experiment" in wordnet.synsets("guinea_pig")[0].definition()
    assert nltk.data.path == original_paths


def test_open_wordnet_rejects_other_file(tmp_path):
    original_paths = list(nltk.data.path)
    (tmp_path / "wordnet.zip").write_text("not a zip file")
    with pytest.raises(InputError, match=r"wordnet\.zip: is not NLTK's"):
        open_wordnet(tmp_path / "wordnet.zip")
    assert nltk.data.path == original_paths
