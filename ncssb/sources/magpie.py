"""MAGPIE: sentences in which crowd workers labelled an idiom's use as figurative or literal.

The corpus is by Haagsma et al. 2020, under CC BY 4.0, as Dankers et al. 2022 prepared it.
"""

import hashlib
import re
import tarfile
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from ncssb.errors import InputError
from ncssb.sources.catalog import MAGPIE
from ncssb.sources.download import fetch_file
from ncssb.storage.schemas import USAGES
from ncssb.text.spans import Span

_FILE_LIST = Path(__file__).with_name("magpie_files.txt")
_DOWNLOAD_THREADS = 4
_ATTACHES_TO_PREVIOUS = re.compile(r"-$|['’](s|ll|re|ve|d|m)\b|n['’]t\b|[)\],.;:!?’]")
_ATTACHES_TO_NEXT = ("-", "(", "[", "‘")


def fetch_magpie(
    mirror: Path | None = None, url: str = MAGPIE.url, file_list: Path = _FILE_LIST
) -> pl.DataFrame:
    """Fetch the sentences of MAGPIE's training and dev idioms, and verify each file's checksum.

    Args:
        mirror: A directory that has the files in the archive `MAGPIE.path`. Otherwise they are
            downloaded one by one.
        url: The address of the directory of files.
        file_list: Lines of file number, split and SHA-256.

    Returns:
        A table with the schema `USAGES`.

    Raises:
        InputError: A file cannot be had, or has the wrong checksum.
    """
    lines = file_list.read_text(encoding="utf-8").splitlines()
    files = [line.split() for line in lines if not line.startswith("#")]
    names = [f"{number}.tsv" for number, _, _ in files]
    contents = _read_archive(mirror / MAGPIE.path) if mirror else _download_files(url, names)
    rows = []
    for name, (_, split, sha256) in zip(names, files, strict=True):
        if hashlib.sha256(contents.get(name, b"")).hexdigest() != sha256:
            source = mirror / MAGPIE.path if mirror else url
            raise InputError(f"{source}: {name} is missing, or lacks the checksum {sha256}.")
        for line in contents[name].decode().removesuffix("\n").split("\n"):
            sentence, mask, idiom, label, *_ = line.split("\t")
            text, span = detokenize_sentence(sentence.split(), mask.split())
            if span:
                rows.append((split, idiom, text, *span, label == "figurative"))
    return pl.DataFrame(rows, schema=USAGES, orient="row")


def detokenize_sentence(tokens: Sequence[str], mask: Sequence[str]) -> tuple[str, Span | None]:
    """Undo MAGPIE's partial tokenization, which a classifier would otherwise learn.

    Returns:
        The text, and the span from the first to the last word whose `mask` is "1".
    """
    text, offsets, is_attached = "", [], True
    for token, flag in zip(tokens, mask, strict=False):
        if token == "~":  # the source corpus's mark for a line break
            continue
        text += "" if is_attached or _ATTACHES_TO_PREVIOUS.match(token) else " "
        if flag == "1":
            word = re.search(r"\w.*\w|\w", token)
            offsets += [len(text) + offset for offset in (word.span() if word else (0, len(token)))]
        text += token
        is_attached = token in _ATTACHES_TO_NEXT
    return text, (offsets[0], offsets[-1]) if offsets else None


def _read_archive(path: Path) -> dict[str, bytes]:
    try:
        with tarfile.open(path) as archive:
            streams = ((member.name, archive.extractfile(member)) for member in archive)
            return {Path(name).name: stream.read() for name, stream in streams if stream}
    except (OSError, EOFError, tarfile.TarError) as error:
        raise InputError(f"{path}: is not a tar archive of MAGPIE's files ({error}).") from error


def _download_files(url: str, names: Sequence[str]) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as directory:

        def download(name: str) -> bytes:
            fetch_file(Path(directory, name), f"{url}/{name}", None, f"{MAGPIE.path}:{name}")
            return Path(directory, name).read_bytes()

        with ThreadPoolExecutor(_DOWNLOAD_THREADS) as pool:
            return dict(zip(names, pool.map(download, names), strict=True))
