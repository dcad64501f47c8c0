"""LAMMPS's own drum: dry and cohesive grains are poured into a cylinder, which then turns.

It needs in.pour.drum, from examples/granular of LAMMPS. Give the peer
`--peer-options '-in in.pour.drum'`. The paths diverge, so only the grains that are left must agree.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from driver.suite import BenchError, Case, Outcome, Suite

SCRIPT = "in.pour.drum"


def read_whorl(result: Mapping[str, Any]) -> Outcome:
    return Outcome(result["seconds"]["loop"], result["steps"], result["particles"])


def read_peer(folder: Path) -> Outcome:
    text = (folder / "log.lammps").read_text(errors="replace")
    runs = re.findall(r"Loop time of (\S+) on \d+ procs for (\d+) steps with (\d+) atoms", text)
    if not runs:
        raise BenchError("the peer left no complete log.lammps")
    seconds, steps, particles = zip(*runs, strict=True)
    return Outcome(sum(map(float, seconds)), sum(map(int, steps)), int(particles[-1]))


SUITE = Suite(
    unit="step",
    cases=[Case("drum", {})],
    floor={},
    answer="number of grains",
    tolerance=0.01,
    work_per_step=lambda _settings: 1,
    prepare=lambda _settings, _folder: ["run", SCRIPT],
    read_whorl=read_whorl,
    read_peer=read_peer,
    peer_files=[SCRIPT],
)
