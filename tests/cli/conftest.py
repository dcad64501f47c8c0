"""Runs the binary that the environment variable WHORL names."""

import json
import os
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

TIMEOUT_SECONDS = 300
# The leaks would be MPI's own.
MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "-x", "ASAN_OPTIONS=detect_leaks=0")


@dataclass
class Whorl:
    """The command, run in a folder of its own."""

    binary: Path
    folder: Path
    ranks: int = 1
    wrapper: tuple = ()

    def on(self, ranks):
        return replace(self, ranks=ranks)

    def command(self, *arguments):
        launcher = [*MPIRUN, "-n", str(self.ranks)] if self.ranks > 1 else []
        return [*launcher, *self.wrapper, str(self.binary), *map(str, arguments)]

    def __call__(self, *arguments, status=0, **options):
        """Checks the exit status. `options` go to subprocess.run."""
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder}
        done = subprocess.run(
            self.command(*arguments),
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            **defaults | options,
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)


@pytest.fixture
def whorl(tmp_path):
    return Whorl(Path(os.environ["WHORL"]).resolve(), tmp_path)
