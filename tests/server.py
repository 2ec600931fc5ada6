"""An HTTP server on loopback that can simulate failures."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

TRUNCATED_BYTES = 2**16


@contextmanager
def serve(content: bytes, failures=(), validators=None, honors_if_range=True):
    """Yield the URL and the list of the offsets at which the responses started.

    Args:
        content: The file at every path.
        failures: Each applies to one request: an HTTP status code, or "truncated".
        validators: Headers such as `ETag`. With them, the server answers range requests. The
            dictionary may be changed between requests.
        honors_if_range: Whether a range request for another version gets the whole file.
    """
    failures, requests = list(failures), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            is_current = self.headers["If-Range"] in (validators or {}).values()
            has_range = self.headers["Range"] and validators and (is_current or not honors_if_range)
            offset = int(self.headers["Range"][len("bytes=") : -1]) if has_range else 0
            requests.append(offset)
            failure = failures.pop(0) if failures else None
            body = b"" if isinstance(failure, int) else content[offset:]
            status = 200 if not offset else 206 if offset < len(content) else 416
            self.send_response(failure if isinstance(failure, int) else status)
            if offset:
                byte_range = f"{offset}-{len(content) - 1}" if body else "*"
                self.send_header("Content-Range", f"bytes {byte_range}/{len(content)}")
            for name, value in {"Content-Length": len(body), **(validators or {})}.items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):  # the client may reject the response by its headers
                self.wfile.write(
                    body[: min(TRUNCATED_BYTES, len(body) - 1)] if failure == "truncated" else body
                )

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
