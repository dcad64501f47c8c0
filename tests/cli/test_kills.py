"""Kills runs at random moments. WHORL_KILLS says how often, and WHORL_SEED with which draws."""

import contextlib
import math
import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from outputs import DEVICE, GRAINS, HYDRO, MHD, NETWORK, SAVES, answers_in, differing, files_in
from processes import PATIENCE_SECONDS, is_alive, ranks_of, started, wait_for, wait_until

KILLS = int(os.environ.get("WHORL_KILLS", "16"))
SEED = int(os.environ.get("WHORL_SEED", "1"))

LONG_HYDRO = (*HYDRO, *SAVES, "end_step=400", "end_time=100", "visit_frequency=100")
LONG_MHD = (*MHD, *SAVES, "AC_max_steps=60")
# With the ranks, and the steps between checkpoints.
CASES = {
    "hydro": (LONG_HYDRO, 1, 9),
    "hydro on ranks": (LONG_HYDRO, 3, 9),
    "mhd": (LONG_MHD, 1, 3),
    "mhd on ranks": (LONG_MHD, 2, 3),
    "grains": ((*GRAINS, *SAVES), 1, 13),
    "grains on ranks": ((*GRAINS, *SAVES), 3, 13),
    "balls": (("balls", 200, "--steps", 200, *DEVICE, *SAVES), 1, 7),
    "network": ((*NETWORK, "sample_period=2000"), 1, 300),
}


def is_being_written(folder):
    return any(folder.glob("checkpoint.next*")) or any(folder.glob("checkpoint.h5.pieces/*draft*"))


def kill_once(whorl, arguments, seconds, draws):
    """Returns whether the run was still going on."""
    folder = whorl.folder / "killed"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with started(whorl, *arguments, **quiet) as job:
        wait_until(
            lambda: job.poll() is not None or len(ranks_of(job)) >= whorl.ranks - (whorl.ranks == 1)
        )
        ranks = ranks_of(job) if whorl.ranks > 1 else []
        time.sleep(draws.uniform(0, seconds))
        if draws.random() < 0.5:
            wait_until(lambda: job.poll() is not None or is_being_written(folder), nap=0)
        if job.poll() is not None:
            assert job.returncode == 0
            return False
        if ranks and draws.random() < 0.5:
            with contextlib.suppress(ProcessLookupError):
                os.kill(draws.choice(ranks), signal.SIGKILL)
            job.wait(timeout=PATIENCE_SECONDS)
            wait_until(lambda: not any(map(is_alive, ranks)))
    return job.returncode != 0


def test_a_killed_run_s_unfinished_files_go_and_others_stay(whorl):
    with started(whorl, *HYDRO, "--steps", 10**9, "--checkpoint-every", 5) as job:
        wait_for(whorl.folder / "checkpoint.h5")
    own, other = (whorl.folder / f"a/b/c.slice.{pid}-3.part" for pid in (job.pid, f"1{job.pid}"))
    own.parent.mkdir(parents=True)
    own.touch()
    other.touch()
    whorl(*HYDRO, "--resume")
    assert list(own.parent.iterdir()) == [other]


@pytest.mark.parametrize("name", CASES)
def test_a_killed_run_resumes_to_the_same_bits(whorl, name):
    run, ranks, interval = CASES[name]
    job = whorl.on(ranks)
    draws = random.Random(f"{SEED} {name}")
    start = time.monotonic()
    whole = job.json(*run, "--out", "whole", "--checkpoint-every", interval)
    seconds = time.monotonic() - start
    arguments = (*run, "--out", "killed", "--checkpoint-every", interval, "--resume")
    left = math.ceil(KILLS / len(CASES))
    while left > 0:
        shutil.rmtree(whorl.folder / "killed", ignore_errors=True)
        for attempt in range(min(left, draws.randint(1, 3))):
            was_killed = kill_once(job, arguments, seconds * 0.7, draws)
            left -= was_killed
            if attempt == 0 and not was_killed:  # The machine is less busy than it was.
                seconds *= 0.7
        assert answers_in(job.json(*arguments)) == answers_in(whole)
        assert differing(files_in(whorl.folder / "killed"), files_in(whorl.folder / "whole")) == []
