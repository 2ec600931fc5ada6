"""An HTTP download that continues where an earlier request or process stopped."""

import re
from http import HTTPStatus
from pathlib import Path

import requests
from tqdm import tqdm

_BLOCK_BYTES = 2**16
_TIMEOUT_SECONDS = 60


class PartialDownload:
    """The bytes received so far, and the validator of the version that they belong to.

    Attributes:
        path: The file of received bytes, in `directory`.
    """

    def __init__(self, url: str, directory: Path) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        self._url = url
        self.path = directory / "content"
        self._validator_path = directory / "validator"

    def count_bytes(self) -> int:
        """Return the size of `path`, or 0 if it does not exist."""
        return self.path.stat().st_size if self.path.exists() else 0

    def discard(self) -> None:
        """Delete the received bytes and their validator."""
        self.path.unlink(missing_ok=True)
        self._validator_path.unlink(missing_ok=True)

    def request_remainder(self) -> None:
        """Complete `path` with one request, from byte 0 if the server's file has changed.

        Raises:
            requests.RequestException: The request failed, or `path` is still incomplete.
        """
        validator = self._validator_path.read_text() if self._validator_path.exists() else ""
        offset = self.count_bytes() if validator else 0
        headers = {"Accept-Encoding": "identity"}  # ranges refer to the encoded bytes
        if offset:
            headers |= {"Range": f"bytes={offset}-", "If-Range": validator}
        with requests.get(
            self._url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS
        ) as response:
            content_range = response.headers.get("Content-Range", "")
            if offset and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                if content_range == f"bytes */{offset}":
                    return
                self.discard()
                raise requests.ConnectionError(f"The file has fewer than {offset} bytes.")
            response.raise_for_status()
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                self.discard()
                self._validator_path.write_text(_get_validator(response))
                self._append_body(response, int(response.headers.get("Content-Length", 0)))
                return
            # Some servers honor Range but ignore If-Range.
            match = re.fullmatch(rf"bytes {offset}-\d+/(\d+)", content_range)
            if not match or _get_validator(response) not in ("", validator):
                self.discard()
                raise requests.ConnectionError(f"'{content_range}' does not continue the file.")
            self._append_body(response, total_bytes := int(match[1]))
        if self.count_bytes() < total_bytes:
            raise requests.ConnectionError(f"Got {self.count_bytes()} of {total_bytes} bytes.")

    def _append_body(self, response: requests.Response, total_bytes: int) -> None:
        with (
            self.path.open("ab") as stream,
            tqdm(
                desc="Downloading",
                initial=self.count_bytes(),
                total=total_bytes or None,
                unit="B",
                unit_scale=True,
                disable=None,
            ) as progress,
        ):
            for block in response.iter_content(_BLOCK_BYTES):
                progress.update(stream.write(block))


def _get_validator(response: requests.Response) -> str:
    """Return the value for `If-Range`, or an empty string if the response cannot be resumed."""
    if response.headers.get("Content-Encoding", "identity") != "identity":
        return ""
    etag = response.headers.get("ETag", "")
    return etag if etag.startswith('"') else response.headers.get("Last-Modified", "")
