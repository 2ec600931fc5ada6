"""A job's command: `python client.py SOCKET PROFILE COMMAND...`. It exits as its worker does.

`COMMAND` runs the same job without a server. This script imports only the standard library, so
that it starts in milliseconds. It sends two messages: the process settings, which the dispatcher
reads, and the runner's arguments, which the worker reads.
"""

import json
import os
import socket
import sys

MAX_MESSAGE_BYTES = 2**17
DECLINED = b"declined"
_INTERRUPT_TIMEOUT_SECONDS = 5


def _request_job(socket_path: str, profile: str, arguments: list[str]) -> bytes:
    """Return the worker's exit status, `DECLINED`, or nothing if the worker or the run died."""
    settings = {"profile": profile, "directory": os.getcwd(), "environment": dict(os.environ)}  # noqa: PTH109
    messages = [json.dumps(value, sort_keys=True).encode() for value in (settings, arguments)]
    # After the run, its socket is gone, and a user may repeat the command from Snakemake's log.
    if max(map(len, messages)) > MAX_MESSAGE_BYTES or not os.access(socket_path, os.F_OK):
        return DECLINED
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as connection:
        connection.connect(socket_path)
        for message in messages:
            connection.send(message)
        try:
            reply = connection.recv(MAX_MESSAGE_BYTES)
        except KeyboardInterrupt:  # Ctrl-C also reaches the worker, which deletes its partial files
            connection.settimeout(_INTERRUPT_TIMEOUT_SECONDS)
            reply = connection.recv(MAX_MESSAGE_BYTES)
        connection.recv(1)  # returns once the worker has exited and so released its GPU
        return reply


def main() -> int:
    """Run the job in `sys.argv` and return its exit status."""
    socket_path, profile, *command = sys.argv[1:]
    try:
        reply = _request_job(socket_path, profile, command[-2:])
    except OSError, KeyboardInterrupt:
        reply = b""
    if reply == DECLINED:
        os.execv(command[0], command)
    if not reply:
        message = "Error: the job was interrupted or killed, or it ran out of memory.\n"
        sys.stderr.write(message)
        with open(command[-1], "a", encoding="utf-8") as log:  # noqa: PTH123
            log.write(message)
    return int(reply or 1)


if __name__ == "__main__":
    sys.exit(main())
