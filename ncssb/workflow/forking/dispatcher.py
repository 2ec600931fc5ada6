"""The thread in Snakemake's process that starts fork servers on demand and routes jobs to them."""

import json
import logging
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ncssb.workflow.forking.client import MAX_MESSAGE_BYTES

logger = logging.getLogger(__name__)
_SERVER_MODULE = "ncssb.workflow.forking.server"
_SHUTDOWN_TIMEOUT_SECONDS = 5


class _ForkServer:
    """A server process. The kernel kills it when the thread that created it ends."""

    def __init__(self, profile: str, directory: str, environment: dict[str, str]) -> None:
        self._channel, server_channel = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with server_channel:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", _SERVER_MODULE, profile, str(os.getpid())],
                stdin=server_channel.fileno(),
                cwd=directory,
                env=environment,
            )

    def is_running(self) -> bool:
        return self._process.poll() is None

    def submit_job(self, connection: socket.socket) -> None:
        socket.send_fds(self._channel, [b"job"], [connection.fileno()])

    def stop(self) -> None:
        self._channel.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SHUTDOWN_TIMEOUT_SECONDS)
        self._process.kill()
        self._process.wait()


@contextmanager
def serve_jobs() -> Iterator[Path | None]:
    """Accept clients until the block ends, and then stop every server.

    Yields:
        The socket, in a directory that only this user can enter, or None if there can be none.
    """
    if sys.platform != "linux":  # elsewhere, system libraries are not safe to use after a fork
        yield None
        return
    with (
        tempfile.TemporaryDirectory(prefix="ncssb-") as directory,
        socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener,
    ):
        socket_path = Path(directory, "socket")
        try:
            listener.bind(str(socket_path))
        except OSError as error:
            logger.warning("%s: %s. Each job imports its own libraries.", socket_path, error)
            yield None
            return
        listener.listen()
        thread = threading.Thread(target=_dispatch_jobs, args=(listener,), daemon=True)
        thread.start()
        try:
            yield socket_path
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()


def _dispatch_jobs(listener: socket.socket) -> None:
    """Route each client to the server for its settings, until `listener` is shut down.

    Libraries read thread counts and other environment variables when they are imported, so jobs
    share a server only if their environments are equal.
    """
    servers: dict[bytes, _ForkServer] = {}
    with ExitStack() as stack:
        stack.callback(listener.shutdown, socket.SHUT_RDWR)  # no client may wait for a dead thread
        while True:
            try:
                connection = listener.accept()[0]
            except OSError:
                return
            with connection:  # closing it without a reply fails the job
                try:
                    if not (settings := connection.recv(MAX_MESSAGE_BYTES)):
                        continue
                    if settings not in servers or not servers[settings].is_running():
                        servers[settings] = _ForkServer(**json.loads(settings))
                        stack.callback(servers[settings].stop)
                    servers[settings].submit_job(connection)
                except OSError as error:
                    logger.warning("A job could not be passed to its fork server: %s", error)
