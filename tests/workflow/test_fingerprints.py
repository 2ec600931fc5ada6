import shutil
from importlib import metadata

import pytest

from ncssb.workflow import data_files, fingerprints, libraries, syntax
from tests.paths import ROOT

TASKS, METHODS = "ncssb.workflow.tasks", "ncssb.experiments.methods"
JOBS = {
    "tfidf": [f"{TASKS}.augmentation.fit_tfidf"],
    "word2vec": [f"{TASKS}.augmentation.fit_word2vec"],
    "spelling": [f"{TASKS}.augmentation.augment", "ncssb.experiments.augmenters.SpellingAugmenter"],
    "paper": [f"{TASKS}.training.train_and_predict", f"{METHODS}.paper.PaperMethod"],
    "teach": [f"{TASKS}.training.train_and_predict", f"{METHODS}.teach.TeachMethod"],
    "silver": [f"{TASKS}.tiers.rank_by_word_overlap"],
    "report": [f"{TASKS}.results.write_report"],
}


def clear_caches():
    for module in (fingerprints, data_files, libraries, syntax):
        for value in vars(module).values():
            if hasattr(value, "cache_clear"):
                value.cache_clear()


def fingerprint_jobs():
    clear_caches()
    return {job: fingerprints.fingerprint_code(names) for job, names in JOBS.items()}


@pytest.fixture(scope="module")
def original():
    yield fingerprint_jobs()
    clear_caches()


def list_changed_jobs(original):
    changed = {job for job, digest in fingerprint_jobs().items() if digest != original[job]}
    clear_caches()
    return changed


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("workflow/tasks/augmentation.py", "(corpus), min_count", "(corpus), 1", {"word2vec"}),
        ("workflow/tasks/augmentation.py", "Fit the TF-IDF", "Fit TF-IDF", set()),
        ("workflow/tasks/training.py", "*tables, seed", "*tables, 0", {"paper", "teach"}),
        ("workflow/tasks/tables.py", "glob=False", "glob=True", set(JOBS)),
        ("augmentation/word2vec.py", "\ndef ", "\nADDED = 1\ndef ", {"word2vec"}),
        ("augmentation/spelling.py", "\ndef ", "\nADDED = 1\ndef ", {"spelling"}),
        ("experiments/methods/paper.py", "self.triplet_margin", "0.5", {"paper"}),
        ("experiments/methods/__init__.py", "    CosineMethod,\n", "", set()),
        ("training/teaching/templates.txt", "\n", " \n", {"teach"}),
    ],
)
def test_edit_changes_only_the_fingerprints_of_jobs_that_use_it(
    original, tmp_path, monkeypatch, file, old, new, expected
):
    ignored = shutil.ignore_patterns("__pycache__", "sample")
    package = shutil.copytree(ROOT / "ncssb", tmp_path / "ncssb", ignore=ignored)
    text = (package / file).read_text()
    assert old in text
    (package / file).write_text(text.replace(old, new))
    monkeypatch.setattr(fingerprints, "_PACKAGE", package)
    assert list_changed_jobs(original) == expected


@pytest.mark.parametrize(
    ("library", "expected"),
    [
        ("gensim", {"word2vec"}),
        ("spacy-lookups-data", {"silver"}),
        ("tokenizers", {"paper", "teach", "report"}),
        ("matplotlib", {"report"}),
        ("tqdm", set()),
    ],
)
def test_library_upgrade_changes_only_the_fingerprints_of_jobs_that_use_it(
    original, monkeypatch, library, expected
):
    upgrade_library(monkeypatch, library)
    assert list_changed_jobs(original) == expected


def test_cached_analysis_equals_a_fresh_one_and_follows_edits(tmp_path):
    def summarize(text, cache_directory):
        (tmp_path / "module.py").write_text(text)
        return syntax.summarize_source.__wrapped__(tmp_path / "module.py", cache_directory)

    for text in ("import a.b as c\nx = f('d/e')", "import a.b as c\nx = f('d/e')", "x = 2"):
        assert summarize(text, tmp_path / "cache") == summarize(text, None)
    assert len(list((tmp_path / "cache").iterdir())) == 2


def upgrade_library(monkeypatch, library):
    get_version = metadata.version
    monkeypatch.setattr(metadata, "version", lambda n: "99" if n == library else get_version(n))


def fingerprint_module(package, monkeypatch, source):
    (package / "stage").mkdir(parents=True, exist_ok=True)
    (package / "stage/__init__.py").touch()
    (package / "stage/module.py").write_text(source)
    monkeypatch.setattr(fingerprints, "_PACKAGE", package)
    clear_caches()
    digest = fingerprints.fingerprint_code(["ncssb.stage.module"])
    clear_caches()
    return digest


@pytest.mark.parametrize(
    ("source", "library"),
    [
        ("from sklearn.preprocessing import normalize", "scikit-learn"),
        ("import dateutil", "python-dateutil"),
        ("metadata.distribution('lemminflect').locate_file('table')", "lemminflect"),
        ("import_module('inflect')", "inflect"),
        ("files('spacy_lookups_data') / 'data'", "spacy-lookups-data"),
    ],
)
def test_library_counts_however_it_is_loaded(tmp_path, monkeypatch, source, library):
    before = fingerprint_module(tmp_path, monkeypatch, source)
    upgrade_library(monkeypatch, library)
    assert fingerprint_module(tmp_path, monkeypatch, source) != before


@pytest.mark.parametrize(
    ("source", "file", "counts"),
    [
        ("Path(__file__).with_name('data') / 'lexicon.csv'", "stage/data/lexicon.csv", True),
        ("Path(__file__).parent / 'data/models/head.json'", "stage/data/models/head.json", True),
        ("Path(__file__).parents[1] / 'stage' / 'words.txt'", "stage/words.txt", True),
        ("Path(__file__).parents[1] / 'data' / name", "data/words.txt", True),
        ("files('ncssb') / 'data'", "data/words.txt", True),
        ("table['data']", "data/words.txt", False),
    ],
)
def test_data_file_counts_if_the_module_names_it(tmp_path, monkeypatch, source, file, counts):
    (tmp_path / file).parent.mkdir(parents=True)
    digests = set()
    for content in "ab":
        (tmp_path / file).write_text(content)
        digests.add(fingerprint_module(tmp_path, monkeypatch, source))
    assert len(digests) == 1 + counts
