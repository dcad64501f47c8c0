"""Runs that end early: signals and failed writes. Also the progress bar, which needs a long run."""

import json
import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import h5py
import pytest
from processes import PATIENCE_SECONDS, file_size_limit, started, wait_for
from shock import RUN, contents

ENDLESS = (*RUN, "x_cells=200", "y_cells=200", "--threads", 1, "--steps", 10**9)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_stops_the_run_and_keeps_its_results(whorl, tmp_path, number):
    saves = ("--save", "last.h5", "--save", "s*.h5", "--every", 50)
    with started(whorl, *ENDLESS, *saves, "--json") as process:
        wait_for(tmp_path / "s50.h5")
        process.send_signal(number)
        output, _ = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == 128 + number
    result = json.loads(output)
    assert result["status"] == "stopped"
    assert result["series"]["step"][-1] == result["steps"] >= 50
    for name in ("last.h5", "checkpoint.h5"):
        with h5py.File(tmp_path / name) as file:
            assert list(file["data"]) == [str(result["steps"])]


def test_a_second_signal_kills_a_run_that_is_stuck(whorl, tmp_path):
    os.mkfifo(tmp_path / "silent")
    with started(whorl, "run", "silent") as process, (tmp_path / "silent").open("w"):
        process.send_signal(signal.SIGINT)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(timeout=1)
        process.send_signal(signal.SIGTERM)
        assert process.wait(timeout=PATIENCE_SECONDS) == -signal.SIGTERM


@pytest.mark.parametrize("share", [0.02, 0.5, 0.9999])
def test_a_state_that_does_not_fit_fails_and_leaves_the_old_one(whorl, tmp_path, share):
    run = (*RUN, "x_cells=100", "y_cells=100", "--steps", 1, "--save", "a.h5")
    whorl(*run)
    before, old = contents(tmp_path), (tmp_path / "a.h5").read_bytes()
    done = whorl(*run, "--json", status=1, preexec_fn=file_size_limit(int(share * len(old))))
    assert done.stderr == "./a.h5: cannot write: File too large\n"
    result = json.loads(done.stdout)
    assert (result["status"], result["steps"]) == ("write_failed", 1)
    assert contents(tmp_path) == before
    assert (tmp_path / "a.h5").read_bytes() == old


def test_a_folder_that_cannot_be_made_fails_before_the_first_step(whorl, tmp_path):
    (tmp_path / "file").touch()
    result = whorl.json(*ENDLESS, "--save", "file/a.h5", status=1)
    assert result["status"] == "write_failed"


@pytest.mark.parametrize("arguments", [ENDLESS, (*RUN, "--json"), ("--version",)])
def test_a_full_stdout_fails(whorl, arguments):
    with Path("/dev/full").open("w") as full:
        done = whorl(*arguments, status=1, stdout=full)
    assert done.stderr == "standard output: cannot write: No space left on device\n"


def test_a_closed_stdout_fails_and_no_file_takes_its_place(whorl):
    assert "standard output" in whorl(*ENDLESS, status=1, preexec_fn=lambda: os.close(1)).stderr


def test_a_pipe_without_a_reader_ends_the_run(whorl):
    with started(whorl, *ENDLESS) as process:
        process.stdout.close()
        assert process.wait(timeout=PATIENCE_SECONDS) == 1


def on_terminal(whorl, *arguments):
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb", buffering=0) as screen, os.fdopen(theirs, "w") as terminal:
        whorl(*arguments, stderr=terminal)
        print("prompt", end="", file=terminal, flush=True)
        text = b""
        while not text.endswith(b"prompt"):
            text += screen.read(4096)
    return text.decode()


def test_a_terminal_gets_a_bar_that_is_erased_at_the_end(whorl):
    bar = r"\[=+\] 100% .* left  step 10  [\d.]+ ns per cell-step"
    assert re.search(bar + r"\r\x1b\[Kprompt$", on_terminal(whorl, *RUN))
    assert on_terminal(whorl, *RUN, "--quiet") == "prompt"
