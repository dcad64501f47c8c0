"""These tests take the installed package, and the command that came with it."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import whorl

ONLY = os.environ.get("WHORL_TEST_DEVICES")
GPUS = [each.name for each in whorl.devices() if each.usable and not each.name.startswith("cpu")]
DEVICES = ONLY.split(",") if ONLY else ["cpu", *GPUS]
HAS_CUDA = any(name.startswith("cuda") for name in DEVICES)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(params=DEVICES)
def device(request):
    return request.param


class Library:
    def __init__(self, name):
        self.module = pytest.importorskip(name)
        self.name = name
        self.device = "cpu" if name == "numpy" else "cuda"

    def array(self, values):
        place = {"device": "cuda"} if self.name == "torch" else {}
        return self.module.asarray(values, **place)

    def on_host(self, array):
        assert type(array).__module__.split(".")[0] == self.name
        return np.array(array.tolist())


@pytest.fixture(params=["numpy", "cupy", "torch"] if HAS_CUDA else ["numpy"])
def library(request):
    return Library(request.param)


@pytest.fixture
def command():
    def run(*arguments, status=0):
        program = os.environ.get("WHORL") or Path(sys.executable).with_name("whorl")
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run
