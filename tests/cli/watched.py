"""Runs with a live view, and a client that asks as their page does."""

import http.client
import json
import os
import re
import struct
import subprocess
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
from processes import kill_all

PATIENCE_SECONDS = 120
ROOT = Path(__file__).resolve().parents[2]
ENDLESS = ("--steps", 10**9)

RUNS = {
    "balls": ("balls", 30),
    "hydro": ("run", ROOT / "examples/blast.in", "x_cells=96", "y_cells=64"),
    "mhd": ("run", ROOT / "tests/support/box.conf", "LFORCING=1", "AC_save_steps=20"),
    "grains": ("run", ROOT / "tests/support/gas.in"),
    "network": (
        *("run", ROOT / "examples/mesh.cfg", "k=4", "sample_period=100000000"),
        *("routing_function=fault_adaptive", "random_dead_links=2", "injection_rate=0.1"),
    ),
}


def until(condition):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return value


@dataclass
class Watched:
    process: subprocess.Popen
    address: str

    @property
    def port(self):
        return urlsplit(self.address).port

    @property
    def root(self):
        return urlsplit(self.address).path

    def request(self, method, path, **options):
        """Returns the status and the body."""
        link = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        with closing(link):
            link.request(method, path, **options)
            response = link.getresponse()
            return response.status, response.read()

    def ask(self, method, name):
        status, body = self.request(method, self.root + name)
        assert status == 200, body
        return body

    def command(self, name):
        return json.loads(self.ask("POST", name))

    def scene(self):
        return json.loads(self.ask("GET", "scene"))

    def frame(self, **query):
        """Returns the header and the floats."""
        body = self.ask("GET", f"frame?{urlencode(query)}")
        (length,) = struct.unpack_from("<I", body)
        return json.loads(body[4 : 4 + length]), np.frombuffer(body, "<f4", offset=4 + length)

    def step(self):
        return self.frame()[0]["step"]

    def result(self, status=0):
        """Waits for the end, and returns the JSON."""
        output, errors = self.process.communicate(timeout=PATIENCE_SECONDS)
        assert self.process.returncode == status, errors
        return json.loads(output)


@contextmanager
def watching(whorl, *arguments, device="cpu", environment=None):
    """The run is paused as soon as it listens. `whorl show` has no device."""
    placing = ("--device", device, "--threads", 1) if device else ()
    screenless = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    with subprocess.Popen(
        whorl.command(*arguments, *placing, "--json", "--quiet"),
        cwd=whorl.folder,
        env=screenless | (environment or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            told = ""
            while not (found := re.search(r"Live view: (\S+)\n", told)):
                line = process.stderr.readline()
                assert line, told
                told += line
            run = Watched(process, found[1])
            run.command("pause")
            yield run
        finally:
            kill_all(process)
