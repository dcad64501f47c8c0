"""CloverLeaf's benchmark problem: dense, hot gas bursts from one corner of a box.

The peer is CloverLeaf_ref or any port that reads clover.in and writes clover.out.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from driver.suite import H200, XEON_16_CORES, BenchError, Case, Outcome, Settings, Suite

# One lower-case key a line and a point in every real number, as the strictest ports require.
DECK = """\
*clover
xmin=0.0
xmax=10.0
x_cells={x_cells}
ymin=0.0
ymax=10.0
y_cells={y_cells}
state 1 density=0.2 energy=1.0
state 2 density=1.0 energy=2.5 geometry=rectangle xmin=0.0 xmax=5.0 ymin=0.0 ymax=2.0
initial_timestep=0.04
max_timestep=0.04
timestep_rise=1.5
end_step={end_step}
end_time=15.5
test_problem={test_problem}
*endclover
"""


def square(side: int, steps: int) -> Settings:
    return {"x_cells": str(side), "y_cells": str(side), "end_step": str(steps)}


SMALL, LARGE, DEVELOPED = square(960, 87), square(3840, 87), square(3840, 2955)
# The sizes at which both programs know the final kinetic energy and check it themselves.
TEST_PROBLEMS = {2: SMALL, 4: LARGE, 5: DEVELOPED}


def prepare(settings: Settings, folder: Path) -> list[str]:
    test_problem = next((number for number, size in TEST_PROBLEMS.items() if size == settings), 0)
    deck = folder / "clover.in"
    deck.write_text(DECK.format(**settings, test_problem=test_problem))
    return ["run", deck.name]


def read_whorl(result: Mapping[str, Any]) -> Outcome:
    kinetic_energy = result["series"]["kinetic_energy"][-1]
    return Outcome(result["seconds"]["loop"], result["steps"], kinetic_energy)


def read_peer(folder: Path) -> Outcome:
    """CloverLeaf exits with 0 whatever happens, so only its report tells."""
    report = folder / "clover.out"
    text = report.read_text(errors="replace") if report.exists() else ""
    summaries = re.findall(r"(?m)^ *step: *(.*)$", text)
    clock = re.search(r"(?s)Calculation complete.*?Wall clock +(\S+)", text)
    if not summaries or not clock:
        raise BenchError("the peer left no complete clover.out")
    if "NOT PASSED" in text:
        raise BenchError("the peer failed its own test problem")
    step, *_, kinetic_energy, _total_energy = summaries[-1].split()
    return Outcome(float(clock[1]), int(step), float(kinetic_energy))


SUITE = Suite(
    unit="cell-step",
    # Recorded with the fastest peer on each machine: UoB-HPC/CloverLeaf ba256dc, CUDA, with
    # `--staging-buffer false`; and CloverLeaf_ref 0fdb917, gfortran 12 with AVX-512, on 16 ranks.
    cases=[
        Case("960", SMALL, {H200: 0.98, XEON_16_CORES: 18.7}),
        Case("3840", LARGE, {H200: 0.49, XEON_16_CORES: 24.8}),
        Case("3840-developed", DEVELOPED, {H200: 0.49}),
    ],
    # A cell-step needs about 250 FP64 instructions and 10 divisions, which take longer on both
    # machines than moving its 64 bytes.
    floor={H200: 0.023, XEON_16_CORES: 0.85},
    answer="kinetic energy",
    tolerance=1e-3,  # clover.out has four digits
    work_per_step=lambda settings: int(settings["x_cells"]) * int(settings["y_cells"]),
    prepare=prepare,
    read_whorl=read_whorl,
    read_peer=read_peer,
)
