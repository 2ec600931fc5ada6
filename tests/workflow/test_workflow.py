"""The real workflow on the sample with tiny models: what it builds, and what it reruns."""

import csv
import os
import shutil
from contextlib import contextmanager

import polars as pl
import pytest
import yaml
from filelock import FileLock
from scipy.stats import spearmanr

import ncssb
from ncssb.corpus.sharding import get_bucket
from tests.project import Project, parse_jobs

SILVER, GOLD = "silver10_paracomet12", "gold-spelling_gloss2"
TARGETS = [f"results/{SILVER}.json", f"results/{GOLD}.json"]


def list_run_jobs(name):
    return {f"train_and_predict/{name}/seed1", f"score_experiment/{name}"}


SCORES = {f"score_experiment/{SILVER}", f"score_experiment/{GOLD}"}
ALL_RUNS = list_run_jobs(SILVER) | list_run_jobs(GOLD)
INFERRED = {f"add_context/{t}_paracomet12" for t in ("silver10", "pairs")} | list_run_jobs(SILVER)
GENERATED = {f"generate_inferences/{t}_first/0" for t in ("silver10", "pairs")} | INFERRED
TIERED = list_run_jobs(SILVER) | {
    "take_top/silver10",
    "select_data/silver10",
    "list_stories/silver10_first",
    "generate_inferences/silver10_first/0",
    "add_context/silver10_paracomet12",
}
RANKED = {"rank_by_word_overlap"} | TIERED
MINED = {"mine_shard/0", "mine_shard/1", "merge_bronze"} | RANKED
GLOSSED = {f"add_context/{GOLD}", "add_context/pairs_gloss2"} | list_run_jobs(GOLD)
AUGMENTED = {"augment/gold-spelling", f"add_context/{GOLD}"} | list_run_jobs(GOLD)
ENCODER = {"fetch_model/ENCODER", "prepare_encoder/if-bare/ENCODER"} | ALL_RUNS


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder, tiny_gpt2):
    project = Project(tmp_path_factory.mktemp("a study; with 'quotes'"), tiny_encoder, tiny_gpt2)
    project.first_output = project.run_snakemake(*TARGETS)
    project.first_jobs = parse_jobs(project.first_output)
    return project


@contextmanager
def restore_file_on_exit(path):
    content = path.read_bytes()
    try:
        yield
    finally:
        path.write_bytes(content)


def change_config(**changes):
    return "workflow_config.yaml", lambda project, _: project.update_config(**changes)


def replace_text(file, old, new, backdate=False):
    def apply_change(_, path):
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        if backdate:
            os.utime(path, (1e9, 1e9))

    return file, apply_change


def append_text(file, text):
    return file, lambda _, path: path.write_text(f"{path.read_text()}\n{text}\n")


def add_code(file):
    return append_text(file, "ADDED = 1")


def touch_file(file):
    return file, lambda _, path: path.touch()


def reverse_keys(_, path):
    def reverse_mapping(value):
        return (
            {k: reverse_mapping(v) for k, v in reversed(value.items())}
            if isinstance(value, dict)
            else value
        )

    path.write_text(
        yaml.safe_dump(reverse_mapping(yaml.safe_load(path.read_text())), sort_keys=False)
    )


CHANGES = {
    "touch a book": (touch_file("ncssb/sample/books/pg90001.txt"), set()),
    "touch the lexicon": (touch_file("ncssb/sample/lexicon.csv"), set()),
    "reorder the config": (("workflow_config.yaml", reverse_keys), set()),
    "edit a comment": (append_text("ncssb/mining/bronze.py", "# A comment."), set()),
    "edit a docstring": (replace_text("ncssb/training/losses.py", '."""', '!"""'), set()),
    "edit unused code": (add_code("ncssb/augmentation/tfidf.py"), set()),
    "edit the command line": (add_code("ncssb/cli/main.py"), set()),
    "scheduler settings": (change_config(scheduler={"gpus": 0, "max_threads": 1}), set()),
    "add a recipe": (change_config(recipes={"long": {"epochs": 9}}), set()),
    "add a seed": (
        change_config(seeds=[2, 1]),
        SCORES | {f"train_and_predict/{name}/seed2" for name in (SILVER, GOLD)},
    ),
    "learning rate": (change_config(training={"learning_rate": 0.1}), ALL_RUNS),
    "swap two values": (change_config(training={"epochs": 8, "batch_size": 1}), ALL_RUNS),
    "epochs of gloss models": (change_config(epochs_by_name={"*_gloss*": 2}), list_run_jobs(GOLD)),
    "beams": (change_config(inference={"beams": 3}), GENERATED),
    "augmentation seed": (change_config(augmentation={"seed": 5}), AUGMENTED),
    "sentence length": (change_config(mining={"max_characters": 99}), MINED),
    "replicates": (change_config(report={"replicates": 101}), SCORES),
    "the encoder's content": (
        replace_text("tiny encoder/config.json", '"gelu"', '"relu"'),
        ENCODER,
    ),
    "the encoder's revision": (change_config(training={"encoder": "owner/model@abc"}), ENCODER),
    "a backdated glossary": (
        replace_text("ncssb/sample/glossary.csv", " a ", " A ", backdate=True),
        {"read_glossary"} | GLOSSED,
    ),
    "Gold's content": (
        replace_text("ncssb/sample/gold_dataset.csv", " the ", " thy "),
        {"read_gold", "select_data/gold"} | AUGMENTED,
    ),
    "code imported by mining": (add_code("ncssb/mining/search.py"), MINED),
    "code of the ranking": (add_code("ncssb/ranking/lexical_overlap.py"), RANKED),
    "code of one context": (add_code("ncssb/context/inferences.py"), INFERRED),
    "code imported by training": (
        replace_text("ncssb/training/losses.py", "20.0", "10.0"),
        ENCODER - {"fetch_model/ENCODER"},
    ),
    "touch a table": (touch_file("results/tiers/bronze.parquet"), set()),
}


def test_target_runs_only_required_jobs_and_only_once(project):
    rules = {job.partition("/")[0] for job in project.first_jobs}
    assert project.first_jobs >= MINED | GENERATED | GLOSSED | AUGMENTED
    assert not rules & {
        "fit_word2vec",
        "fit_tfidf",
        "train_generator",
        "extend_bronze",
        "fetch_file",
    }
    assert project.list_jobs(*TARGETS, "--cores", "1") == set()


def test_run_ends_with_its_scores_and_no_semaphore_warning(project):
    *_, table = project.first_output.partition("Spearman on eval")
    score = project.read_result(GOLD)["scores"]["eval"]["all"]
    assert f"{GOLD} lexicon {score:.3f}" in " ".join(table.split())
    assert "leaked semaphore" not in project.first_output


def read_csv_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def compute_spearman_scores(submission_path, gold_path):
    """Score a submission by SemEval's definition, without the code under test."""
    predicted = {
        row["ID"]: float(row["Sim"]) for row in read_csv_rows(submission_path) if row["Sim"]
    }
    subsets = {"all": [], "idiom": [], "sts": []}
    for row in read_csv_rows(gold_path):
        label = float(row["sim"]) if row["sim"] else predicted[row["otherID"]]
        for name in ("all", "sts" if ".sts." in row["DataID"] else "idiom"):
            subsets[name].append((label, predicted[row["ID"]]))
    return {name: spearmanr(rows).statistic for name, rows in subsets.items()}


def test_result_has_independently_computed_scores_and_provenance(project):
    result = project.read_result(SILVER)
    for split in ("dev", "eval"):
        expected = compute_spearman_scores(
            project.directory / f"results/submissions/{SILVER}.{split}.csv",
            project.directory / f"ncssb/sample/{split}.gold.csv",
        )
        assert {name: result["scores"][split][name] for name in expected} == pytest.approx(expected)
    assert "mean nothing" in result["notice"] and result["knew"] == "lexicon"
    assert (result["generator"]["name"], result["model"]["name"]) == ("prompt", "tiny encoder")
    assert len(result["inputs"]["sample/lexicon.csv"]) == 64
    assert (
        result["data"]["rows"]
        == len(pl.read_parquet(project.directory / "results/tiers/bronze.parquet")) // 10
    )


def test_submission_file_reproduces_the_result_scores(project):
    submission = project.directory / f"results/submissions/{GOLD}.dev.csv"
    scores = ncssb.score(submission, project.directory / "ncssb/sample/dev.gold.csv")
    assert scores == pytest.approx(
        {m: project.read_result(GOLD)["scores"]["dev"][m] for m in scores}
    )


@pytest.mark.parametrize("name", CHANGES)
def test_change_reruns_exactly_its_dependents(project, name):
    (file, change), expected = CHANGES[name]
    with restore_file_on_exit(project.directory / file):
        change(project, project.directory / file)
        jobs = project.list_jobs("--dry-run", *TARGETS)
    encoder_prefixes = ("fetch_model/tiny", "fetch_model/model", "prepare_encoder")
    normalized_jobs = {
        job.rpartition("/")[0] + "/ENCODER" if job.startswith(encoder_prefixes) else job
        for job in jobs
    }
    assert normalized_jobs == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["results/silver5_paracomet13.json"], "'paracomet13' is not a context"),
        (["results/newgold_sentence.json"], "needs `sources.review`"),
        (["results/laptop/gold_sentence.json"], "--configfile"),
        (["all", "--config", "sedes=[1]"], "Did you mean 'seeds'"),
    ],
)
def test_invalid_target_or_setting_fails_before_any_job(project, arguments, message):
    output = project.run_snakemake(*arguments, expect_success=False)
    assert message in output and "Traceback" not in output and "jobid" not in output


def test_study_lock_blocks_only_the_same_study(project):
    with FileLock(project.directory / "results/work/lock"):
        assert "already running" in project.run_snakemake(
            "results/tiers/silver7.parquet", expect_success=False
        )
        project.run_snakemake("results/other/tiers/gold.parquet", "--config", "study=other")


def test_tables_are_independent_of_shard_and_core_counts(project):
    target = "results/resharded/tiers/silver10.parquet"
    project.run_snakemake(
        target, "--cores", "1", "--config", "study=resharded", "mining={shards: 5}"
    )
    for name in ("bronze", "silver10"):
        original, resharded = (
            project.directory / f"results/{s}tiers/{name}.parquet" for s in ("", "resharded/")
        )
        assert pl.read_parquet(original).equals(pl.read_parquet(resharded))


def test_tier_at_the_size_of_another_is_a_prefix_of_its_ranking(project):
    paths = [f"results/tiers/{name}.parquet" for name in ("silvergold", "silver100", "gold")]
    project.run_snakemake(*paths)
    sized, ranking, gold = (pl.read_parquet(project.directory / path) for path in paths)
    assert 0 < len(gold) < len(ranking) and sized.equals(ranking.head(len(gold)))


def test_adding_a_book_mines_only_its_shard(project):
    books = shutil.copytree(
        project.directory / "ncssb/sample/books", project.directory / "my $(books)"
    )
    arguments = [
        "results/grown/tiers/bronze.parquet",
        "--config",
        "study=grown",
        "mining={shards: 4}",
        "sources={books: ['my $(books)']}",
    ]
    project.run_snakemake(*arguments)
    (books / "pg7.txt").write_text("Nothing but a new and rather short book.")
    mined = {job for job in project.list_jobs(*arguments) if job.startswith("mine_shard")}
    assert mined == {f"mine_shard/{get_bucket('pg7.txt') % 4}"}
    assert project.list_jobs(*arguments) == set()


def test_training_is_independent_of_evaluation_sentences_and_labels(project):
    """Adding dev's sentences to the examples and reversing its labels leaves the weights equal."""
    sample = project.directory / "ncssb/sample"
    dev = pl.read_csv(sample / "dev.csv").filter(pl.col("MWE1") != "None")
    leaked_rows = dev.select(
        pl.col("ID").cast(pl.String),
        "MWE1",
        "Language",
        sentence_1="sentence1",
        sentence_2="sentence2",
        sim=pl.lit("1"),
    )
    examples = pl.read_csv(sample / "train_data.csv", infer_schema=False)
    pl.concat([examples, leaked_rows], how="diagonal").write_csv(project.directory / "leaky.csv")
    labels = pl.read_csv(sample / "dev.gold.csv").with_columns(sim=1 - pl.col("sim"))
    labels.write_csv(project.directory / "reversed.csv")

    def train_weights(study, *changes):
        model = f"results/{study}/models/semeval_sentence/seed1"
        project.run_snakemake(model, "--config", f"study={study}", *changes)
        return (project.directory / model / "model.safetensors").read_bytes()

    leaky = ["sources={examples: leaky.csv}", "splits={dev: {labels: reversed.csv}}"]
    assert train_weights("clean") == train_weights("leaky", *leaky)
