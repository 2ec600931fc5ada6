import hashlib
import random
import shutil
import socket
import subprocess
from types import SimpleNamespace

import pytest
import tenacity

from ncssb.corpus.archives import read_texts
from ncssb.errors import InputError
from ncssb.sources.catalog import PUBLIC_FILES
from ncssb.sources.download import MAX_ATTEMPTS, fetch_ebooks, fetch_file
from tests.polling import wait_until
from tests.server import TRUNCATED_BYTES, serve

CONTENT = b"a,b\n" * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()
LARGE_CONTENT = random.Random(0).randbytes(30 * TRUNCATED_BYTES)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The waits between attempts, in seconds. They are recorded instead of slept."""
    seconds = []
    monkeypatch.setattr(tenacity.nap, "time", SimpleNamespace(sleep=seconds.append))
    return seconds


def test_fetch_file_retries_server_errors_and_truncated_responses(tmp_path):
    with serve(CONTENT, [503, "truncated"]) as (url, requests):
        fetch_file(tmp_path / "f", url, SHA256, "f")
    assert len(requests) == 3 and (tmp_path / "f").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("failures", "expected_attempts"), [([404], 1), (["truncated"] * 99, MAX_ATTEMPTS)]
)
def test_download_error_suggests_mirror(tmp_path, failures, expected_attempts):
    with (
        serve(CONTENT, failures) as (url, requests),
        pytest.raises(InputError, match="set `mirror`"),
    ):
        fetch_file(tmp_path / "f", url, None, "f")
    assert len(requests) == expected_attempts


@pytest.mark.parametrize("validators", [{"ETag": '"1"'}, {"ETag": 'W/"1"', "Last-Modified": "x"}])
def test_download_resumes_and_progress_resets_the_attempt_count(tmp_path, validators):
    with serve(LARGE_CONTENT, [503, 503, "truncated"] * 12, validators) as (url, offsets):
        fetch_file(tmp_path / "f", url, None, "f")
    assert (tmp_path / "f").read_bytes() == LARGE_CONTENT
    assert offsets[::3] == [index * TRUNCATED_BYTES for index in range(13)]


def test_backoff_lasts_minutes_unless_no_server_was_reached(tmp_path, waits):
    with serve(LARGE_CONTENT, ["truncated"] * 99) as (url, _), pytest.raises(InputError):
        fetch_file(tmp_path / "f", url, None, "f")
    assert sum(waits) > 300
    waits.clear()
    with socket.socket() as closed_port, pytest.raises(InputError, match="ConnectionError"):
        closed_port.bind(("127.0.0.1", 0))
        fetch_file(tmp_path / "f", f"http://127.0.0.1:{closed_port.getsockname()[1]}", None, "f")
    assert 0 < sum(waits) < 10


@pytest.mark.parametrize(
    ("content", "etag", "honors_if_range", "expected_offsets"),
    [
        (LARGE_CONTENT, '"1"', True, [TRUNCATED_BYTES]),
        (LARGE_CONTENT[:TRUNCATED_BYTES], '"1"', True, [TRUNCATED_BYTES]),
        (LARGE_CONTENT[::-1], '"2"', True, [0]),
        (LARGE_CONTENT[::-1], '"2"', False, [TRUNCATED_BYTES, 0]),
        (CONTENT, '"2"', False, [TRUNCATED_BYTES, 0]),
    ],
    ids=["unchanged", "complete", "changed", "If-Range ignored", "shrunk"],
)
def test_next_call_resumes_only_the_same_version(
    tmp_path, content, etag, honors_if_range, expected_offsets
):
    partial_directory = tmp_path / "partial"
    with (
        serve(LARGE_CONTENT, ["truncated", 404], {"ETag": '"1"'}) as (url, _),
        pytest.raises(InputError),
    ):
        fetch_file(tmp_path / "f", url, None, "f", partial_directory=partial_directory)
    with serve(content, [], {"ETag": etag}, honors_if_range) as (url, offsets):
        fetch_file(tmp_path / "f", url, None, "f", partial_directory=partial_directory)
    assert offsets == expected_offsets and (tmp_path / "f").read_bytes() == content
    assert not partial_directory.exists()


def test_fetch_file_verifies_checksum_from_server_and_mirror(tmp_path):
    with serve(b"other") as (url, _), pytest.raises(InputError, match="wrong checksum"):
        fetch_file(tmp_path / "f", url, SHA256, "f")
    with pytest.raises(InputError, match=r"/f: has the wrong checksum"):
        fetch_file(tmp_path / "g", "", SHA256, "f", mirror=tmp_path)


def test_catalog_matches_mirror_manifest(mirror):
    listed = [line.split("\t") for line in (mirror / "SOURCES.tsv").read_text().splitlines()]
    pinned = {(f.path, f.sha256, f.url) for f in PUBLIC_FILES.values() if f.sha256}
    assert pinned <= {(path, sha256, url) for path, sha256, _, url in listed}


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.skipif(not shutil.which("rsync"), reason="needs rsync")
def test_fetch_ebooks_downloads_listed_numbers_with_rsync(tmp_path):
    for number in (1, 2, 3):
        (tmp_path / f"served/{number}").mkdir(parents=True)
        (tmp_path / f"served/{number}/pg{number}.txt").write_text(f"Book {number}")
    owner = tmp_path.stat()
    identity = f"uid = {owner.st_uid}\ngid = {owner.st_gid}\n" if owner.st_uid == 0 else ""
    (tmp_path / "rsyncd.conf").write_text(
        f"use chroot = no\n{identity}[epub]\npath = {tmp_path}/served\n"
    )
    (tmp_path / "ebooks.txt").write_text("1 3\n4\n")
    with socket.create_server(("127.0.0.1", 0)) as free_socket:
        port = free_socket.getsockname()[1]
    options = ["--address=127.0.0.1", f"--port={port}", f"--config={tmp_path}/rsyncd.conf"]
    with subprocess.Popen(
        ["rsync", "--daemon", "--no-detach", *options], stdin=subprocess.DEVNULL
    ) as server:
        try:
            wait_until(lambda: is_listening(port))
            address = f"rsync://127.0.0.1:{port}/epub"
            fetch_ebooks(tmp_path / "a.tar", tmp_path / "ebooks.txt", address, tmp_path / "partial")
        finally:
            server.terminate()
    assert [text.content for text in read_texts(tmp_path / "a.tar")] == [b"Book 1", b"Book 3"]
