"""Beads tumble in a rotating drum, under Hertz's and Mindlin's laws with rolling friction.

The drum is a region, a mesh of 10,000 well-shaped triangles, or one of as many strips and fans, as
CAD programs make them. The beads fall from a lattice, and the last run is timed once they flow.
That takes most of a minute on a GPU; for a CPU, give fewer `beads`.
"""

import math
import struct
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from driver.suite import H200, Case, Settings, Suite
from suites.beds import read_last_run

SCRIPT = """\
units si
atom_style sphere
boundary f f f
comm_modify vel yes
variable size equal ({beads}/1e6)^(1/3)
variable radius equal 0.3*v_size
variable end equal 0.25*v_size
region box block $(-1.1*v_radius) $(1.1*v_radius) $(-1.1*v_end) $(1.1*v_end) &
    $(-1.1*v_radius) $(1.1*v_radius)
create_box 1 box
lattice sc 0.0044
region fill cylinder y 0 0 $(v_radius-0.003) $(0.003-v_end) $(v_end-0.003) units box
create_atoms 1 region fill
group surplus id > {beads}
delete_atoms group surplus
variable diameter atom random(0.0036,0.0044,7)
set group all diameter v_diameter density 2500
velocity all create 1e15 7

variable law string "hertz/material 1e7 0.5 0.3 tangential mindlin NULL 1 0.5 &
    rolling sds 200 0.01 0.1 damping tsuji"
pair_style granular
pair_coeff * * ${{law}}
fix motion all nve/sphere
fix weight all gravity 9.81 vector 0 0 -1
{wall}
timestep 2e-5
run {settling}
thermo_style custom elapsed cpu ke
run {steps}
"""
REGION = """\
variable angle equal 2*PI*time/3
region drum cylinder y 0 0 ${radius} -${end} ${end} rotate v_angle 0 0 0 0 1 0 units box
fix drum all wall/gran/region granular ${law} region drum"""
MESH = """\
fix drum all surface/global input stl 1 1 drum.stl scale ${size} model * * granular ${law}
fix_modify drum move 1 rotate 0 0 0 0 1 0 3"""

Corner = tuple[float, float, float]


def triangles(around: int, along: int, rings: int) -> Iterator[tuple[Corner, Corner, Corner]]:
    """Of a drum with a radius of 0.3 and a length of 0.5."""
    end = [0.3 * n / rings for n in range(rings)]
    side = [(0.3, 0.5 * n / along - 0.25) for n in range(along + 1)]
    outline = [(r, -0.25) for r in end] + side + [(r, 0.25) for r in reversed(end)]

    def corner(point: tuple[float, float], n: int) -> Corner:
        angle = 2 * math.pi * (n % around) / around
        return (point[0] * math.cos(angle), point[1], point[0] * math.sin(angle))

    for first, second in pairwise(outline):
        for n in range(around):
            if first[0] > 0:
                yield corner(first, n), corner(first, n + 1), corner(second, n)
            if second[0] > 0:
                yield corner(first, n + 1), corner(second, n + 1), corner(second, n)


def prepare(settings: Settings, folder: Path) -> list[str]:
    is_mesh = "around" in settings
    if is_mesh:
        mesh = list(triangles(*(int(settings[key]) for key in ("around", "along", "rings"))))
        records = (struct.pack("<12x9f2x", *a, *b, *c) for a, b, c in mesh)
        (folder / "drum.stl").write_bytes(struct.pack("<80xI", len(mesh)) + b"".join(records))
    script = folder / "in.bench"
    script.write_text(SCRIPT.format(wall=MESH if is_mesh else REGION, **settings))
    return ["run", script.name]


MILLION = {"beads": "1000000", "settling": "50000", "steps": "2000"}

SUITE = Suite(
    unit="particle-step",
    cases=[
        Case("region", MILLION),
        Case("mesh", MILLION | {"around": "100", "along": "41", "rings": "5"}),
        Case("strips", MILLION | {"around": "2500", "along": "1", "rings": "1"}),
        Case("fine-mesh", MILLION | {"around": "1000", "along": "401", "rings": "50"}),
    ],
    # A particle-step moves 600 bytes, with 3.7 histories of 48 that are read and written.
    floor={H200: 0.14},
    answer="kinetic energy",
    tolerance=0,
    work_per_step=None,
    prepare=prepare,
    read_whorl=partial(read_last_run, "particles"),
    read_peer=None,
)
