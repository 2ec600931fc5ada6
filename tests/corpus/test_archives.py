import gzip
import io
import json
import tarfile
import zipfile

import polars as pl
import pytest

from ncssb.corpus import archives
from ncssb.corpus.archives import read_texts
from ncssb.errors import InputError


def make_tar(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def test_read_texts_streams_nested_archive_without_extracting(tmp_path):
    files = {"cache/epub/1/pg1.txt": b"one", "../../escape.txt": b"two", "cover.jpg": b"?"}
    (tmp_path / "a/b").mkdir(parents=True)
    with zipfile.ZipFile(feed := tmp_path / "a/b/txt-files.tar.zip", "w") as archive:
        archive.writestr("txt-files.tar", make_tar(files))
    assert [text.content for text in read_texts(feed)] == [b"one", b"two", b""]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [feed]


@pytest.mark.parametrize("length", [600, 1024, 1100])
def test_read_texts_rejects_tar_truncated_at_any_offset(tmp_path, length):
    (path := tmp_path / "books.tar").write_bytes(
        make_tar({"a.txt": b"a" * 500, "b.txt": b"b"})[:length]
    )
    with pytest.raises(InputError, match=r"books\.tar: the archive is truncated"):
        list(read_texts(path))


def test_read_texts_yields_each_json_lines_and_parquet_record(tmp_path):
    lines = [json.dumps({"text": "One."}), "{broken", json.dumps({"text": "Two."})]
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    pl.DataFrame({"text": ["Three."]}).write_parquet(tmp_path / "b.parquet")
    texts = list(read_texts(tmp_path))
    assert [text.content for text in texts] == [b"One.", b"", b"Two.", b"Three."]
    assert (texts[1].name, texts[1].drop_reason[:10]) == ("a.jsonl:2", "unreadable")


def test_read_texts_enforces_size_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_TEXT_BYTES", 2**21)
    (tmp_path / "long.txt").write_bytes(b"a" * 2**22)
    assert next(read_texts(tmp_path / "long.txt")).drop_reason.startswith("too large")
    compressed = gzip.compress(make_tar({f"{i}.txt": b"a" * 2**20 for i in range(9)}))
    (tmp_path / "bomb.tgz").write_bytes(compressed)
    with pytest.raises(InputError, match=r"bomb\.tgz: expands"):
        list(read_texts(tmp_path / "bomb.tgz"))
