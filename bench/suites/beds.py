"""Dense beds of grains at rest: of equal spheres, and with a size ratio of 10.

Spheres are thrown into a tile at random, and drift apart and settle in a thick fluid. Then the
fluid is drained, and the last run of x by y copies of the tile is timed.
"""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from driver.suite import Case, Outcome, Settings, Suite

SCRIPT = """\
boundary p p fs
atom_style sphere
comm_modify vel yes
region box block 0 40 0 40 -5 {depth}
create_box 2 box
region tile block 0 40 0 40 0.5 {depth}
create_atoms 1 random {small} 1 tile
if "{large} > 0" then "lattice sc $({large}/40^3) origin 0.5 0.5 0.5" &
    "create_atoms 2 region tile" "set type 2 diameter 10 density 1"

pair_style gran/hooke/history 2e4 NULL 50 NULL 0.5 1
pair_coeff * *
fix weight all gravity 1 vector 0 0 -1
fix floor all wall/gran hooke 2e4 NULL 50 NULL 0.5 1 zplane 0 NULL
fix motion all nve/sphere
timestep 5e-4
fix fluid all viscous 200
run $(floor({settling}/10))
fix fluid all viscous 0.5
run {settling}
unfix fluid

replicate {x} {y} 1
run $(floor({steps}/5))
thermo_style custom elapsed cpu ke
run {steps}
"""

EQUAL = {"small": "32000", "large": "0", "depth": "20", "settling": "30000", "steps": "1000"}
MIXED = EQUAL | {"large": "27", "depth": "38"}
ONE, MANY = {"x": "1", "y": "1"}, {"x": "4", "y": "8"}


def prepare(settings: Settings, folder: Path) -> list[str]:
    script = folder / "in.bench"
    script.write_text(SCRIPT.format(**settings))
    return ["run", script.name]


def read_last_run(work: str, result: Mapping[str, Any]) -> Outcome:
    """`work` is the key of the result that counts the work in a step."""
    last = {name: column[-1] for name, column in result["series"].items()}
    return Outcome(last["cpu"], last["elapsed"], last["ke"], work_per_step=result[work])


SUITE = Suite(
    unit="contact-step",
    cases=[
        Case("equal-32k", EQUAL | ONE),
        Case("mixed-32k", MIXED | ONE),
        Case("equal-1m", EQUAL | MANY),
        Case("mixed-1m", MIXED | MANY),
    ],
    floor={},
    answer="kinetic energy",
    tolerance=0,
    work_per_step=None,
    prepare=prepare,
    read_whorl=partial(read_last_run, "contacts"),
    read_peer=None,
)
