"""LAMMPS's chute: 32,000 grains flow down a rough slope, in x by y copies. Rebuilds are timed too.

It starts from data.chute, which LAMMPS's source has in bench/. Give the peer
`--peer-options '-in in.bench'`.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from driver.suite import H200, XEON_16_CORES, BenchError, Case, Outcome, Settings, Suite

SCRIPT = """\
newton off
boundary p p fs
atom_style sphere
read_data data.chute
replicate {x} {y} 1
group base type 2
group flowing subtract all base

comm_modify vel yes
neighbor 0.1 bin
neigh_modify delay 0 exclude group base base
pair_style gran/hooke/history 2e5 NULL 50 NULL 0.5 0
pair_coeff * *
fix slope all gravity 1 chute 26
fix base base freeze
fix motion flowing nve/sphere

timestep 1e-4
thermo_style custom step ke
thermo_modify norm no format float %.12g
run {steps}
"""


def copies(x: int, y: int) -> Settings:
    return {"x": str(x), "y": str(y), "steps": "1000"}


def prepare(settings: Settings, folder: Path) -> list[str]:
    script = folder / "in.bench"
    script.write_text(SCRIPT.format(**settings))
    return ["run", script.name]


def read_whorl(result: Mapping[str, Any]) -> Outcome:
    return Outcome(result["seconds"]["loop"], result["steps"], result["series"]["ke"][-1])


def read_peer(folder: Path) -> Outcome:
    log = folder / "log.lammps"
    text = log.read_text(errors="replace") if log.exists() else ""
    end = re.search(r"(\d+) +(\S+) *\nLoop time of (\S+)", text)
    if not end:
        raise BenchError("the peer left no complete log.lammps")
    return Outcome(float(end[3]), int(end[1]), float(end[2]))


SUITE = Suite(
    unit="particle-step",
    # Recorded with LAMMPS of 4 Feb 2025: its KOKKOS package, and 16 ranks built for AVX-512.
    cases=[
        Case("32k", copies(1, 1), {H200: 9.43, XEON_16_CORES: 16.4}),
        Case("1m", copies(4, 8), {H200: 0.935, XEON_16_CORES: 12.8}),
        Case("8m", copies(16, 16), {H200: 0.730}),
    ],
    # A particle-step moves 235 bytes.
    floor={H200: 0.055},
    answer="kinetic energy",
    tolerance=1e-9,
    work_per_step=lambda settings: 32000 * int(settings["x"]) * int(settings["y"]),
    prepare=prepare,
    read_whorl=read_whorl,
    read_peer=read_peer,
    peer_files=["data.chute"],
)
