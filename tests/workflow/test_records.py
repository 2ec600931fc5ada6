"""What reruns when a study is copied, loses `.snakemake/` or is upgraded. No job loads a model."""

import base64
import json
import os
import shutil
import socket

import polars as pl
import psutil
import pytest

from ncssb.storage.hashing import hash_path, hash_value
from ncssb.workflow.commands import RUN
from ncssb.workflow.sources import make_slug
from tests.polling import TIMEOUT_SECONDS, has_exited, wait_until
from tests.project import Project
from tests.server import TRUNCATED_BYTES, serve

LEXICON = "results/work/lexicon.parquet"
ENCODER = f"results/work/encoders/if-bare/{make_slug('tiny encoder')}"
FEED, EBOOKS = "results/work/sources/gutenberg/txt-files.tar.zip", "results/work/ebooks.tar"


@pytest.fixture
def project(tmp_path):
    (model := tmp_path / "model").mkdir()
    (model / "modules.json").write_text("[]")
    project = Project(tmp_path / "a", model, model, sources={"lexicon": "idioms.csv", "sts": None})
    write_lexicon(project, "boss")
    return project


def write_lexicon(project, sense):
    (project.directory / "idioms.csv").write_text(f"idiom,literal,sense\ntop dog,animal,{sense}\n")


def read_senses(project):
    return pl.read_parquet(project.directory / LEXICON)["senses"].to_list()


def test_copy_reruns_nothing_and_then_reads_its_own_files(project, tmp_path):
    targets = [LEXICON, "results/tiers/gold.parquet", ENCODER]
    project.run_snakemake(*targets)
    project.directory = shutil.copytree(
        project.directory, tmp_path / "b", symlinks=True, copy_function=shutil.copy
    )
    assert not any(path.is_symlink() for path in project.directory.rglob("*"))
    shutil.rmtree(project.directory / ".snakemake")
    os.utime(next(project.directory.glob("results/work/models/*/.snakemake_timestamp")))
    write_lexicon(project, "chief")
    assert project.list_jobs(*targets) == {"read_lexicon"}
    assert read_senses(project) == [["chief"]]


def test_output_without_a_record_is_rebuilt_unless_it_is_a_link(project):
    (project.directory / LEXICON).parent.mkdir(parents=True)
    (project.directory / LEXICON).write_text("stale")
    (notes := project.directory / "results/work/notes.txt").write_text("mine")
    (link := project.directory / "results/work/glossary.parquet").symlink_to(notes)
    assert project.list_jobs(LEXICON, link.relative_to(project.directory)) == {"read_lexicon"}
    assert read_senses(project) == [["boss"]] and notes.exists()


def test_feed_resumes_across_runs_and_is_downloaded_again_only_from_a_new_url(project):
    content = bytes(3 * TRUNCATED_BYTES)
    with serve(content, ["truncated", 404], {"ETag": '"1"'}) as (url, offsets):
        project.update_config(gutenberg={"feed": url})
        project.run_snakemake(FEED, expect_success=False)
        project.run_snakemake(FEED)
        assert offsets[2:] == [TRUNCATED_BYTES]
        assert (project.directory / FEED).read_bytes() == content
    for name in (".snakemake", "results/.records"):
        shutil.rmtree(project.directory / name)
    assert project.list_jobs(FEED) == set()
    with (project.directory / "ncssb/sources/download.py").open("a") as file:
        file.write("ADDED = 1\n")
    assert project.list_jobs("--dry-run", FEED) == set()
    project.update_config(gutenberg={"feed": f"{url}/new"})
    assert len(project.list_jobs("--dry-run", FEED)) == 1


def write_released_download(project, output, settings, inputs):
    """Write an output, and its record as version 0.1.0 does."""
    (project.directory / output).parent.mkdir(parents=True, exist_ok=True)
    (project.directory / output).touch()
    fingerprint = json.dumps(
        {"call": "ncssb.sources.download:x", "code": "0", "settings": settings}
    )
    record = {"code": RUN, "input": inputs, "params": [repr(fingerprint)]}
    record |= {"record_format_version": 6, "software_stack_hash": "another environment"}
    for name in ("metadata", "incomplete"):
        (project.directory / ".snakemake" / name).mkdir(parents=True, exist_ok=True)
    name = base64.urlsafe_b64encode(output.encode()).decode()
    (project.directory / ".snakemake/metadata" / name).write_text(json.dumps(record))


def test_downloads_of_the_released_version_are_kept_until_the_ebook_list_changes(project):
    (ebook_list := project.directory / "ebooks.txt").write_text("1 2")
    gutenberg = {"ebooks": "ebooks.txt", "feed": "http://127.0.0.1/feed", "rsync": "mirror"}
    project.update_config(sources={"books": ["gutenberg"]}, gutenberg=gutenberg)
    link = f".snakemake/ncssb/links/{hash_value({'': hash_path(ebook_list)})[:16]}/ebooks-txt"
    write_released_download(project, EBOOKS, {"rsync": "mirror"}, [link])
    mirror_path = "gutenberg/txt-files.tar.zip"
    settings = {"url": gutenberg["feed"], "sha256": None, "mirror_path": mirror_path}
    write_released_download(project, FEED, settings, [])
    assert project.list_jobs("--dry-run", FEED, EBOOKS) == set()
    ebook_list.write_text("1 2 3")
    assert project.list_jobs("--dry-run", FEED, EBOOKS) == {"fetch_ebooks"}


def test_option_value_under_results_is_not_a_target(project):
    (project.directory / "results").mkdir()
    (project.directory / "results/mine.yaml").write_text("sources: {gold: missing.csv}")
    output = project.run_snakemake("--configfile", "results/mine.yaml", expect_success=False)
    assert "missing.csv: no such file" in output and "Traceback" not in output


def test_held_out_tiers_are_ranked_without_the_evaluation_idioms(project):
    targets = [f"results/tiers/{name}10.heldout.parquet" for name in ("silver", "ranked")]
    jobs = project.list_jobs("--dry-run", *targets)
    assert jobs >= {"hold_out_candidates", "hold_out_idioms/semeval"}
    assert not jobs & {"fit_quality_ranker", "rank_by_word_overlap", "select_data/semeval"}


def test_no_process_outlives_a_killed_run(project):
    with socket.create_server(("127.0.0.1", 0)) as silent_server:
        project.update_config(
            gutenberg={"feed": f"http://127.0.0.1:{silent_server.getsockname()[1]}"}
        )
        silent_server.settimeout(TIMEOUT_SECONDS)
        with project.start_snakemake(FEED) as process, silent_server.accept()[0]:
            descendants = psutil.Process(process.pid).children(recursive=True)
            commands = [" ".join(child.cmdline()) for child in descendants]
            process.kill()
            assert sum("forking.server light" in command for command in commands) == 2
            assert not any("forking.server torch" in command for command in commands)
            wait_until(lambda: all(map(has_exited, descendants)))


def test_text_column_selects_the_text_of_a_table_of_books(project):
    (project.directory / "posts.csv").write_text(
        "title,body\nNews,The boss of the firm resigned.\n"
    )
    project.update_config(sources={"books": ["posts.csv"], "text_column": "body"})
    project.run_snakemake("results/tiers/bronze.parquet")
    bronze = pl.read_parquet(project.directory / "results/tiers/bronze.parquet")
    assert bronze["idiomatic"].to_list() == ["The top dog of the firm resigned."]
