"""Runs that go on while a test looks at them."""

import contextlib
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

PATIENCE_SECONDS = 60


def ranks_of(process):
    """The ids of the processes that a launcher has started."""
    found = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, check=False)
    return [int(word) for word in found.stdout.split()]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def kill_all(process):
    """Returns when none of them can write any more."""
    ranks = ranks_of(process) if process.poll() is None else []
    process.kill()
    for rank in ranks:
        with contextlib.suppress(ProcessLookupError):
            os.kill(rank, signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, ranks)))


@contextlib.contextmanager
def started(whorl, *arguments, **options):
    """`options` go to subprocess.Popen."""
    defaults = {"cwd": whorl.folder, "stdout": subprocess.PIPE}
    with subprocess.Popen(whorl.command(*arguments), **defaults | options) as process:
        try:
            yield process
        finally:
            kill_all(process)


def wait_until(condition, nap=0.01):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(nap)


def wait_for(path):
    wait_until(path.exists)


def file_size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
