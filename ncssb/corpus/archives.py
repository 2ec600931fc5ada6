"""Streaming texts from files, directories and archives, without extracting anything to disk."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

from ncssb.corpus.directories import ARCHIVE_SUFFIXES, check_file_name, list_entries
from ncssb.corpus.records import MAX_TEXT_BYTES, RECORD_READERS, RawText, ReadOptions
from ncssb.errors import InputError
from ncssb.storage.enums import DropReason

MAX_COMPRESSION_RATIO = 200  # prose compresses about 4 to 1
MAX_NESTING_DEPTH = 4  # the bulk feed is a tar in a zip

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_COMPRESSED_TAR_SUFFIXES = {".tgz": ".gz", ".txz": ".xz"}
# zipfile raises RuntimeError for an encrypted member.
_ARCHIVE_ERRORS = (
    OSError,
    RuntimeError,
    EOFError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


def read_texts(source: Path, options: ReadOptions | None = None) -> Iterator[RawText]:
    """Yield every text in `source`, which is a file, a directory or an archive.

    A text is named by its path within `source`. A file or record that is not read is yielded with
    a `drop_reason`.

    Raises:
        InputError: `source` does not exist, or an archive is corrupt or exceeds a limit.
    """
    for path, drop_reason in list_entries(source):
        file = Path(path)
        name = file.relative_to(source).as_posix() if file != source else file.name
        if drop_reason:
            yield RawText(name, b"", drop_reason)
            continue
        unpacker = _Unpacker(options or ReadOptions(), is_source=file == source)
        try:
            with file.open("rb") as stream:
                yield from _limit_expansion(unpacker.unpack(name, stream, depth=0), file)
        except _ARCHIVE_ERRORS as error:
            if file.suffix.lower() in ARCHIVE_SUFFIXES:
                raise InputError(
                    f"{file}: the archive is truncated or corrupt ({error})."
                ) from error
            yield RawText(name, b"", DropReason.UNREADABLE.format_detail(str(error)))


def _limit_expansion(texts: Iterable[RawText], file: Path) -> Iterator[RawText]:
    remaining_bytes = MAX_TEXT_BYTES + MAX_COMPRESSION_RATIO * file.stat().st_size
    for text in texts:
        remaining_bytes -= len(text.content)
        if remaining_bytes < 0:
            raise InputError(
                f"{file}: expands to over {MAX_COMPRESSION_RATIO} times its size, the limit."
            )
        yield text._replace(content=b"") if text.drop_reason else text


class _Unpacker:
    """Reads one file. Unless it `is_source` itself, its name prefixes those of its members."""

    def __init__(self, options: ReadOptions, is_source: bool) -> None:
        self._options = options
        self._is_source = is_source

    def unpack(self, name: str, stream: IO[bytes], depth: int) -> Iterator[RawText]:
        path = PurePosixPath(name)
        suffix = path.suffix.lower()
        if depth > MAX_NESTING_DEPTH:
            raise InputError(
                f"{name}: archives are nested over {MAX_NESTING_DEPTH} deep, the limit."
            )
        if suffix in _COMPRESSED_TAR_SUFFIXES:
            full_name = f"{path.with_suffix('.tar')}{_COMPRESSED_TAR_SUFFIXES[suffix]}"
            yield from self.unpack(full_name, stream, depth)
        elif suffix in _DECOMPRESSORS:
            with _DECOMPRESSORS[suffix](stream) as decompressed:
                yield from self.unpack(str(path.with_suffix("")), decompressed, depth + 1)
        elif suffix in {".tar", ".zip"}:
            members = _list_tar_members(stream) if suffix == ".tar" else _list_zip_members(stream)
            yield from self._unpack_members("" if self._is_source else f"{name}/", members, depth)
        elif suffix in RECORD_READERS:
            is_empty = True
            if suffix in {".parquet", ".pq"}:
                stream = _make_seekable(stream)
            for text in RECORD_READERS[suffix](name, stream, self._options):
                is_empty = False
                yield text
            if is_empty:
                yield RawText(name, b"", DropReason.EMPTY)
        else:
            content = b"".join(_read_blocks(stream))
            drop_reason = DropReason.TOO_LARGE.format_detail(f"over {MAX_TEXT_BYTES >> 20} MB")
            yield RawText(name, content, drop_reason if len(content) > MAX_TEXT_BYTES else None)

    def _unpack_members(self, prefix: str, members: _Members, depth: int) -> Iterator[RawText]:
        options = self._options._replace(read_own_output=False)
        for member_name, open_member in members:
            name = prefix + member_name.removeprefix("./")
            if drop_reason := check_file_name(name):
                yield RawText(name, b"", drop_reason)
            elif (stream := open_member()) is None:
                yield RawText(name, b"", DropReason.UNREADABLE.format_detail("not a regular file"))
            else:
                with stream:
                    yield from _Unpacker(options, is_source=False).unpack(name, stream, depth + 1)


type _Members = Iterator[tuple[str, Callable[[], IO[bytes] | None]]]


def _list_tar_members(stream: IO[bytes]) -> _Members:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader, bufsize=2**16) as tar:
        for member in tar:
            if member.isfile():
                yield member.name, partial(tar.extractfile, member)
            elif not member.isdir():
                yield member.name, lambda: None
    stream.read(2**24)  # the compressed stream's checksum follows the tar's padding


def _list_zip_members(stream: IO[bytes]) -> _Members:
    with zipfile.ZipFile(_make_seekable(stream)) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                yield entry.filename, partial(archive.open, entry)


def _make_seekable(stream: IO[bytes]) -> IO[bytes]:
    """Return `stream` if it is a file on disk, or else a copy of its first gigabyte in memory."""
    return stream if type(stream) is io.BufferedReader else io.BytesIO(stream.read(2**30))


def _read_blocks(stream: IO[bytes], block_bytes: int = 2**21) -> Iterator[bytes]:
    """Yield the content of `stream`, up to one block more than `MAX_TEXT_BYTES`."""
    for _ in range(MAX_TEXT_BYTES // block_bytes + 1):
        if not (block := stream.read(block_bytes)):
            return
        yield block


class _StrictHeader(tarfile.TarInfo):
    """Raises on a missing or corrupt header, which tarfile would treat as the end of the file."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from error
