"""Runs one case, with Whorl and the peer taking turns so that both meet the same noise."""

import json
import math
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from driver.suite import BenchError, Outcome, Settings, Suite


@dataclass(frozen=True)
class Programs:
    whorl: Path
    options: Sequence[str]  # of `whorl run`
    peer: Sequence[str]  # its whole command, or empty


@dataclass
class Timings:
    """Each repeat's ns per unit of work."""

    device: str = ""
    whorl: list[float] = field(default_factory=list)
    peer: list[float] = field(default_factory=list)


def execute(command: Sequence[str], folder: Path, good_statuses: Sequence[int] = (0,)) -> str:
    try:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
    except OSError as error:
        raise BenchError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode not in good_statuses:
        last_words = (done.stderr or done.stdout).strip()[-1000:]
        raise BenchError(f"{shlex.join(command)} exited with {done.returncode}:\n{last_words}")
    return done.stdout


def require_agreement(suite: Suite, ours: Outcome, theirs: Outcome) -> None:
    if ours.steps != theirs.steps:
        raise BenchError(f"Whorl took {ours.steps} steps and the peer {theirs.steps}")
    if not math.isclose(ours.answer, theirs.answer, rel_tol=suite.tolerance):
        raise BenchError(f"Whorl's {suite.answer} is {ours.answer} and the peer's {theirs.answer}")


def measure(suite: Suite, settings: Settings, programs: Programs, repeats: int) -> Timings:
    def nanoseconds(outcome: Outcome) -> float:
        work = suite.work_per_step(settings) if suite.work_per_step else outcome.work_per_step
        return 1e9 * outcome.seconds / (outcome.steps * work)

    timings = Timings()
    for _ in range(repeats):
        with tempfile.TemporaryDirectory(prefix="whorl-bench-") as name:
            folder = Path(name)
            for peer_file in suite.peer_files:
                shutil.copy(peer_file, folder)
            command = [str(programs.whorl), *suite.prepare(settings, folder), *programs.options]
            # Whorl writes the peer's own files too: apart, they cannot be taken for the peer's.
            result = json.loads(execute([*command, "--out", "whorl", "--json", "--quiet"], folder))
            ours = suite.read_whorl(result)
            timings.device = result["device"]
            timings.whorl.append(nanoseconds(ours))
            if programs.peer and suite.read_peer:
                execute(programs.peer, folder)
                theirs = suite.read_peer(folder)
                require_agreement(suite, ours, theirs)
                timings.peer.append(nanoseconds(theirs))
    return timings
