"""Fetching public files and Project Gutenberg books, from the network or a mirror directory."""

import logging
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

import requests
from tenacity import RetryCallState, Retrying, retry_if_exception, wait_exponential

from ncssb.errors import InputError
from ncssb.sources.resumable import PartialDownload
from ncssb.storage.atomic import remove_path
from ncssb.storage.hashing import hash_path

logger = logging.getLogger(__name__)

# Consecutive attempts without progress. The waits between them add up to six minutes.
MAX_ATTEMPTS = 10
# The limit while no server has been reached, so that an offline user gets the error in seconds.
MAX_CONNECTION_ATTEMPTS = 4
_MAX_WAIT_SECONDS = 120
_RSYNC_SOCKET_ERROR = 10
_RSYNC_PARTIAL_TRANSFER = 23
# Errors of the handshake (such as a full server), the socket or the stream, and timeouts.
_RSYNC_TRANSIENT_ERRORS = (5, _RSYNC_SOCKET_ERROR, 12, 24, 30, 35)


def fetch_file(
    output_path: Path,
    url: str,
    sha256: str | None,
    mirror_path: str,
    mirror: Path | None = None,
    partial_directory: Path | None = None,
) -> None:
    """Download a file, or copy it from a mirror, and verify its checksum.

    Args:
        output_path: The file to write.
        url: The address to download. Transient errors are retried until `MAX_ATTEMPTS`
            consecutive requests make no progress.
        sha256: The expected hex digest, or None to skip verification.
        mirror_path: The file's path relative to `mirror`.
        mirror: A local directory to copy from. If it is given, the network is not used.
        partial_directory: Holds an unfinished download of `url`, which the next call resumes. It
            is deleted when the download is complete. The default is a temporary directory.

    Raises:
        InputError: The file is not in the mirror, cannot be downloaded, or has the wrong checksum.
    """
    mirror_file = mirror and mirror / mirror_path
    if mirror_file and not mirror_file.is_file():
        raise InputError(f"{mirror_file}: is not in the mirror. Download {url} to that path.")
    if mirror_file:
        shutil.copyfile(mirror_file, output_path)
    else:
        with tempfile.TemporaryDirectory() as temporary_directory:
            _download(url, output_path, partial_directory or Path(temporary_directory), mirror_path)
    if sha256 and (actual_sha256 := hash_path(output_path)) != sha256:
        raise InputError(
            f"{mirror_file or url}: has the wrong checksum, {actual_sha256}. Expected {sha256}."
        )


def _download(url: str, output_path: Path, partial_directory: Path, mirror_path: str) -> None:
    download = PartialDownload(url, partial_directory)
    try:
        _retry_transfer(download.request_remainder, download.count_bytes)
    except requests.RequestException as error:
        status = error.response.status_code if error.response is not None else None
        raise InputError(
            f"{url}: could not be downloaded ({status or type(error).__name__}). Try again, or "
            f"fetch it elsewhere, save it as <directory>/{mirror_path}, and set `mirror` to "
            "<directory>."
        ) from error
    shutil.move(download.path, output_path)
    remove_path(partial_directory)


def _retry_transfer(transfer: Callable[[], None], measure_progress: Callable[[], int]) -> None:
    """Call `transfer` with exponential backoff, which restarts when the progress has a new maximum.

    A server that cannot resume sends the same bytes again, which is not progress.
    """
    max_progress = measure_progress()
    has_reached_server = False

    def should_retry(error: BaseException) -> bool:
        nonlocal has_reached_server
        has_reached_server |= max_progress > 0 or not _is_connection_error(error)
        return _is_transient(error) and measure_progress() <= max_progress

    def should_stop(state: RetryCallState) -> bool:
        limit = MAX_ATTEMPTS if has_reached_server else MAX_CONNECTION_ATTEMPTS
        return state.attempt_number >= limit

    policy = Retrying(
        retry=retry_if_exception(should_retry),
        stop=should_stop,
        wait=wait_exponential(max=_MAX_WAIT_SECONDS),
        before_sleep=lambda state: logger.warning("Retrying in %d s.", state.upcoming_sleep),
        reraise=True,
    )
    while True:
        try:
            return policy(transfer)
        except Exception as error:
            if not _is_transient(error) or measure_progress() <= max_progress:
                raise
            max_progress = measure_progress()


def _is_transient(error: BaseException) -> bool:
    if isinstance(error, subprocess.CalledProcessError):
        return error.returncode in _RSYNC_TRANSIENT_ERRORS and "Unknown module" not in error.stderr
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code >= 500 or error.response.status_code in (408, 429)
    # requests' errors for a malformed URL are also ValueErrors.
    return isinstance(error, requests.RequestException) and not isinstance(error, ValueError)


def _is_connection_error(error: BaseException) -> bool:
    if isinstance(error, subprocess.CalledProcessError):
        return error.returncode == _RSYNC_SOCKET_ERROR
    return isinstance(error, requests.ConnectionError)


def fetch_ebooks(archive: Path, ebooks: Path, rsync: str, partial_directory: Path) -> None:
    """Fetch books from a Project Gutenberg rsync mirror into one tar archive.

    Args:
        archive: The tar file to write.
        ebooks: A text file of whitespace-separated ebook numbers.
        rsync: The address of an rsync module that has `<number>/pg<number>.txt`.
        partial_directory: Holds the books of an unfinished call, which the next call keeps.
            It is deleted when `archive` is complete.

    Raises:
        InputError: rsync is not installed or fails, or the mirror has none of the books.
    """
    if not shutil.which("rsync"):
        raise InputError("Fetching books by number needs the program rsync. Install it.")
    file_list = "".join(f"{n}/pg{n}.txt\n" for n in ebooks.read_text("utf-8-sig").split())
    partial_directory.mkdir(parents=True, exist_ok=True)

    def list_books() -> list[Path]:
        return sorted(partial_directory.glob("*/*.txt"))

    try:
        _retry_transfer(
            lambda: _run_rsync(rsync, file_list, partial_directory.resolve()),
            lambda: len(list_books()),
        )
    except subprocess.CalledProcessError as error:
        raise InputError(
            f"{rsync}: rsync failed ({error.stderr.strip().partition('\n')[0]}). Fetch the books "
            "elsewhere, put their archives in <directory>/gutenberg, and set `mirror` to it."
        ) from error
    if not (books := list_books()):
        raise InputError(f"{rsync}: has none of the books listed in {ebooks}.")
    with tarfile.open(archive, "w") as tar:
        for book in books:
            tar.add(book, book.name)
    remove_path(partial_directory)


def _run_rsync(source: str, file_list: str, directory: Path) -> None:
    command = [
        "rsync",
        "-Ltz",
        "--timeout=120",
        "--files-from=-",
        "--",
        f"{source}/",
        str(directory),
    ]
    process = subprocess.run(command, input=file_list, text=True, capture_output=True, check=False)
    # A withdrawn book is not an error: the catalogue records it as DropReason.MISSING.
    if process.returncode != _RSYNC_PARTIAL_TRANSFER:
        process.check_returncode()
