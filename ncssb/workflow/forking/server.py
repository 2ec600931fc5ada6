"""A fork server: `python -m ncssb.workflow.forking.server PROFILE PARENT_PID`.

It imports the libraries of the profile `light` or `torch`. Then it forks a worker for each client
connection that it receives on stdin. It computes nothing itself, so no thread pool, random state
or GPU context passes from one job to another.
"""

import ctypes
import gc
import json
import os
import signal
import socket
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules

from ncssb.workflow import job, tasks
from ncssb.workflow.forking.client import DECLINED, MAX_MESSAGE_BYTES
from ncssb.workflow.gpus import list_gpus

_PR_SET_PDEATHSIG = 1
_COMMON_MODULES = ["numpy", "polars", "pyarrow.parquet", "tqdm"]
_TORCH_MODULES = ["torch", "transformers", "sentence_transformers"]


def _exit_with_parent(parent_pid: int) -> None:
    """Have the kernel kill this process when its parent ends, even by SIGKILL."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent_pid:
        os._exit(1)


def _fork(function: Callable[[], int]) -> int:
    """Call `function` in a child that exits with its result, and return the child's PID."""
    parent_pid = os.getpid()
    # The only other threads are the idle background threads of allocators and of BLAS.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child_pid = os.fork()
    if child_pid:
        return child_pid
    exit_status = 1
    try:
        _exit_with_parent(parent_pid)
        exit_status = function()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(exit_status)


def _import_libraries(imports_torch: bool) -> bool:
    """Import the profile's libraries, and return whether workers can use them."""
    job.configure_libraries(imports_torch)
    task_modules = [module.name for module in iter_modules(tasks.__path__, f"{tasks.__name__}.")]
    try:
        for name in task_modules + _COMMON_MODULES + _TORCH_MODULES * imports_torch:
            import_module(name)
    except Exception:  # a job that needs the module reports the error in its own log
        return False
    if not imports_torch or not list_gpus():
        return True
    # If an import has initialized CUDA, a worker would see no GPU and use the CPU instead.
    probe_pid = _fork(lambda: int(not sys.modules["torch"].cuda.is_available()))
    return os.waitpid(probe_pid, 0)[1] == 0


def _run_worker(connection: socket.socket, is_usable: bool) -> int:
    def exit_with_client() -> None:
        with suppress(OSError):
            connection.recv(1)
        os._exit(1)

    if not (message := connection.recv(MAX_MESSAGE_BYTES)):
        return 1
    if not is_usable:
        connection.send(DECLINED)
        return 0
    threading.Thread(target=exit_with_client, daemon=True).start()
    # tqdm's default lock is a semaphore, which `os._exit` would leak with a warning.
    import_module("tqdm").tqdm.set_lock(threading.RLock())
    exit_status = job.main(*json.loads(message))
    sys.stdout.flush()
    connection.send(str(exit_status).encode())
    return exit_status


def _reap_workers(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def serve(profile: str, parent_pid: int) -> None:
    """Fork a worker for each connection, until the dispatcher closes stdin."""
    _exit_with_parent(parent_pid)
    channel = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    # Collection would slow the imports, and in a worker it would copy the shared pages.
    gc.disable()
    is_usable = _import_libraries(profile == "torch")
    gc.freeze()
    gc.enable()
    interrupt_handler = signal.signal(signal.SIGINT, signal.SIG_IGN)

    def start_worker() -> int:
        signal.signal(signal.SIGINT, interrupt_handler)
        channel.close()
        return _run_worker(connection, is_usable)

    while descriptors := socket.recv_fds(channel, MAX_MESSAGE_BYTES, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as connection:
            connection.set_inheritable(False)
            _fork(start_worker)
        _reap_workers(os.WNOHANG)
    _reap_workers(0)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        serve(sys.argv[1], int(sys.argv[2]))
    os._exit(0)  # torch's finalization takes a second
