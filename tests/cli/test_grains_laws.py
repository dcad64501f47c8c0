"""Each contact model and each kind of region, against LAMMPS 29 Sep 2021.

lammps_ends.json has fingerprints of the states in which it ends. With WHORL_LAMMPS naming that
program, every number of every grain is compared with its run, and the file is written anew.
"""

import itertools
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from equipment import ROOM, directions, end_of, grains, read_end

RECORD = Path(__file__).with_name("lammps_ends.json")

CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
CLUSTER = grains(CORNERS + 0.02 * directions(8, 1), -2 * CORNERS + directions(8, 2))
SQUEEZE = "run 250; run 250"

SLIDING = "tangential mindlin 3000 0.8 0.3"
FULL = f"{SLIDING} rolling sds 900 5 0.1 twisting marshall"
MATERIAL = "hertz/material 8000 0.6 0.3"
LAWS = {
    "hooke": "hooke 3000 20 tangential linear_history 900 0.7 0.4",
    "hertz": "hertz 6000 50 tangential linear_history 900 0.7 0.4",
    "material": "hertz/material 8000 50 0.3 tangential mindlin NULL 1 0.5",
    "velocity": f"hertz 6000 3 {SLIDING} damping velocity",
    "mass_velocity": f"hooke 3000 12 {SLIDING} damping mass_velocity",
    "tsuji": f"{MATERIAL} tangential mindlin NULL 1 0.5 damping tsuji",
    "hooke_tsuji": f"hooke 3000 0.5 {SLIDING} damping tsuji",
    "limit_damping": f"hooke 3000 40 {SLIDING} damping mass_velocity limit_damping",
    "no_history": "hertz 6000 100 tangential linear_nohistory 0.9 0.2",
    "force": "hertz 6000 50 tangential mindlin/force 3000 0.8 0.6",
    "rescale": "hertz 6000 50 tangential mindlin_rescale 3000 0.8 0.6",
    "rescale_force": "hertz 6000 50 tangential mindlin_rescale/force 3000 0.8 0.6",
    "rolling": f"hertz 6000 50 {SLIDING} rolling sds 900 5 0.1",
    "rolling_alone": "hertz 6000 50 tangential linear_nohistory 0.9 0.2 rolling sds 900 5 0.4",
    "twisting": f"hertz 6000 50 {SLIDING} twisting sds 40 0.1 0.03",
    "marshall": f"hertz 6000 50 {FULL}",
}
# Friction has no limit here: LAMMPS finds that of DMT from a number which it has not set.
DMT = "dmt 8000 50 0.3 0.5 tangential mindlin NULL 1 0"
JKR = f"jkr 8000 50 0.3 3 {FULL}"


def pair_case(law):
    return f"{CLUSTER}pair_style granular; pair_coeff * * {law}; {SQUEEZE}"


CASES = {f"pair-{name}": pair_case(law) for name, law in (LAWS | {"dmt": DMT, "jkr": JKR}).items()}
CASES["pair-types"] = (
    f"{CLUSTER}pair_style granular; pair_coeff * * {LAWS['marshall']}; pair_coeff 1 2 {JKR}; "
    f"pair_coeff 2*3 3 {LAWS['tsuji']}; {SQUEEZE}"
)
CASES["pair-frozen"] = CASES["pair-tsuji"].replace(
    "pair_style", "group still type 2; fix still still freeze; pair_style"
)
CASES["pair-hybrid"] = (
    f"{CLUSTER}pair_style hybrid gran/hooke 3000 NULL 20 NULL 0.4 1 granular; "
    f"pair_coeff * * granular {LAWS['rolling']}; pair_coeff 1 * gran/hooke; pair_coeff 1 3 none; "
    + SQUEEZE
)

FALLING = grains(
    [(2 * n, 0, 0.55) for n in range(6)], directions(6, 3) * (3, 3, 1) - (0, 0, 1.2), spin=6
)
DROP = f"{FALLING}fix weight all gravity 20 vector 0 0 -1; "
for name, law in (LAWS | {"dmt": DMT}).items():
    CASES[f"plane-{name}"] = f"{DROP}fix w all wall/gran granular {law} zplane 0 NULL; run 900"
# They begin in contact and stay so, since LAMMPS makes and breaks this contact at a wrong gap.
PRESSED = grains([(3 * n, 0, 0.85) for n in range(6)], directions(6, 3) * (3, 3, 0), diameter=2)
CASES["plane-jkr"] = (
    f"{PRESSED}fix weight all gravity 20 vector 0 0 -1; "
    f"fix w all wall/gran granular jkr 8000 200 0.3 3 {FULL} zplane 0 NULL; run 900"
)

WALL_LAW = f"granular hertz 20000 30 {FULL}"
OUTWARD = grains(0.3 * directions(16, 4), 6 * directions(16, 5))
INWARD = grains(3.6 * directions(24, 6), -6 * directions(24, 6) + 1.5 * directions(24, 7))
CASES["cylinder-wiggle"] = (
    f"{OUTWARD}fix w all wall/gran {WALL_LAW} zcylinder 2 wiggle z 0.2 0.3; run 1500"
)
BLOCK = "block -1.5 1.7 -1.4 1.6 -1.3 1.5"
CAN = "cylinder y 0.1 -0.1 1.8 -1.4 1.5"
CONE = "cone z 0 0.1 1.2 2.4 -1.4 1.5"
BALL = "sphere 0.1 0 -0.1 1.9"
SPIN = "rotate v_angle 0.1 0.2 0 0.6 0 0.8"
SWAY = "move v_sway NULL v_drift"
REGIONS = {
    "block": BLOCK,
    "cylinder": CAN,
    "endless_cylinder": "cylinder x 0 0 1.8 INF INF",
    "cone": CONE,
    "sphere": BALL,
    "plane": "plane 0 0 -1.2 0.3 0.1 1",
    "turning_block": f"{BLOCK} {SPIN}",
    "moving_sphere": f"{BALL} {SWAY}",
    "turning_moving_cylinder": f"{CAN} {SPIN} {SWAY}",
    "long_axis": f"{BLOCK} rotate v_angle 0 0 0 1 1 1",
}
OPEN = {
    "block": f"{BLOCK} open 2 open 6",
    "cylinder": f"{CAN} open 2",
    "cone": f"{CONE} open 1 open 2",
}


def region_case(throws, regions, law=WALL_LAW, steps=1500):
    return (
        f"{throws}variable angle equal step*dt*2; variable sway equal 0.3*sin(step*dt*9); "
        f"variable drift equal step*dt*0.4; {regions}; "
        f"fix w all wall/gran/region {law} region r; run {steps - 400}; run 400"
    )


for name, shape in REGIONS.items():
    CASES[f"in-{name}"] = region_case(OUTWARD, f"region r {shape}")
    if name not in ("plane", "endless_cylinder"):
        CASES[f"out-{name}"] = region_case(INWARD, f"region r {shape} side out")
CASES["out-plane"] = region_case(OUTWARD, "region r plane 0 0 1.2 0.3 0.1 1 side out")
for name, shape in OPEN.items():
    CASES[f"open-{name}-from-within"] = region_case(OUTWARD, f"region r {shape}")
    CASES[f"open-{name}-from-outside"] = region_case(INWARD, f"region r {shape}")
for name in ("hooke", "hooke/history", "hertz/history"):
    CASES[f"in-cone-{name}"] = region_case(
        OUTWARD, f"region r {CONE}", f"{name} 9000 NULL 20 NULL 0.4 1"
    )
CASES["union"] = region_case(
    OUTWARD, f"region a {BLOCK}; region b sphere 1.2 0.3 0.2 1.6; region r union 2 a b"
)
CASES["intersection"] = region_case(
    OUTWARD, f"region a {CAN}; region b sphere 1.6 0 0 0.6 side out; region r intersect 2 a b"
)
CASES["outside-an-intersection"] = region_case(
    INWARD, f"region a {BLOCK}; region b {BALL}; region r intersect 2 a b side out"
)
CASES["nested"] = region_case(
    OUTWARD,
    f"region a {BLOCK}; region b sphere 1.2 0.3 0.2 1.6; region c union 2 a b; "
    "region d plane 0 0 -1 0.2 0 1; region r intersect 2 c d",
)
CASES["funnel"] = region_case(
    OUTWARD + "fix weight all gravity 30 vector 0 0 -1; ",
    "region a cone z 0 0 0.9 3 -1.5 2 open 1 open 2; region b cylinder z 0 0 0.9 -3 -1.5 open 2; "
    "region r union 2 a b",
)


def fingerprint(end):
    """For positions, velocities and spins, a mean with a weight for each grain and axis."""
    weighted = end * np.sin(np.arange(1, end.size + 1)).reshape(end.shape)
    return weighted.reshape(-1, 3, 3).sum(axis=(0, 2)) / np.sqrt(end.size)


def record_anew(name, folder, ours):
    command = [os.environ["WHORL_LAMMPS"], "-in", "in", "-screen", "none"]
    subprocess.run(command, cwd=folder, check=True)
    theirs = read_end(folder)
    assert ours == pytest.approx(theirs, rel=0, abs=1e-9)
    record = json.loads(RECORD.read_text()) | {name: fingerprint(theirs).round(12).tolist()}
    rows = [f"{json.dumps(key)}: {record[key]}" for key in CASES if key in record]
    RECORD.write_text("{\n" + ",\n".join(rows) + "\n}\n")


@pytest.mark.parametrize("name", CASES)
def test_grains_end_where_they_do_in_lammps(whorl, name):
    ours = end_of(whorl, ROOM + CASES[name])
    if "WHORL_LAMMPS" in os.environ:
        record_anew(name, whorl.folder, ours)
    assert fingerprint(ours) == pytest.approx(json.loads(RECORD.read_text())[name], rel=0, abs=1e-9)


@pytest.mark.parametrize("name", CASES)
def test_each_case_depends_on_its_contacts(whorl, name):
    free = re.sub(r"(fix w|pair_style|pair_coeff) [^;]*;", "", CASES[name])
    ours = fingerprint(end_of(whorl, ROOM + free))
    assert np.abs(ours - json.loads(RECORD.read_text())[name]).max() > 1e-2
