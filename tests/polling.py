import time

import psutil

TIMEOUT_SECONDS = 120


def has_exited(process: psutil.Process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"{condition} is false after {TIMEOUT_SECONDS} s."
        time.sleep(0.01)
