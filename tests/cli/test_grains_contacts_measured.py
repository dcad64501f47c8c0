"""What is measured from contacts. The numbers are those of LAMMPS 29 Sep 2021."""

import numpy as np
import pytest
from bed import BED, LAW, MOVING_BED, run
from measured import dump_of, frames_in, last_row, vectors_in

WALLED_BED = (
    f"boundary p p f; {MOVING_BED}fix floor all wall/gran {LAW} zplane 0.05 NULL contacts; "
    "fix weight all gravity 50 vector 0 0 -1; "
)
STRESSES = (
    "compute n all contact/atom; compute s all stress/atom NULL; "
    "compute v small stress/atom NULL virial; compute k all stress/atom NULL ke; "
    "compute sum all reduce sumsq c_n c_s[*] c_v[4] c_k[6]; thermo_style custom c_sum[*]; run 60"
)
FORCES = (
    "compute f all pair/local dist force p4 p5 p9 fx cutoff radius; "
    "compute sum all reduce sumsq c_f[*]; thermo_style custom c_sum[*]; run 0"
)
ROLLING = (
    f"{BED}neigh_modify delay 0; timestep 0.001; fix move all nve/sphere; pair_style granular; "
    "pair_coeff * * hertz 2000 0 tangential linear_history 500 0 0.5 rolling sds 100 0 0.1 "
    "damping velocity; compute f all pair/local force p1 p5 p8 p10 cutoff radius; "
    "compute sum all reduce sumsq c_f[*]; thermo_style custom c_sum[*]; run 40"
)
FLOOR = "compute sum all reduce sum f_floor[*]; thermo_style custom c_sum[*]; run 60"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (
            MOVING_BED + STRESSES,
            [
                5.03125,
                227.5779083,
                78.47037392,
                143.1630536,
                2.445025624,
                3.393127954,
                3.581768757,
                1.224043148,
                0.1521759398,
            ],
        ),
        (
            MOVING_BED + FORCES,
            [0.7411223435, 855.862823, 40.26798894, 1.203691846, 1.270287471, 295.7230421],
        ),
        (
            WALLED_BED + FLOOR,
            [
                0.25,
                0.2608317808,
                -0.1087697919,
                18.46896404,
                0.4918205298,
                0.4904251829,
                0.0125,
                0.1203125,
            ],
        ),
        (ROLLING, [247.9538185, 15.39208958, 0.07929292541, 0.1551588531, 0.2639273411]),
    ],
    ids=["stresses", "pairs", "wall", "rolling"],
)
def test_contacts_give_what_they_give_in_lammps(whorl, script, expected):
    assert list(last_row(whorl, script).values()) == pytest.approx(expected, rel=1e-9)


def test_the_dumped_contacts_add_up_to_the_forces(whorl):
    script = (
        f"{MOVING_BED}compute i all property/local patom1 patom2 ptype2; "
        "compute f all pair/local fx fy fz p1 p2 p3; compute n all contact/atom; "
        + dump_of("index c_i[*] c_f[*]", 40, "local", "pairs")
        + dump_of("type fx fy fz c_n", 40)
    )
    run(whorl, script + "run 40")
    pairs, grains = (frames_in(whorl.folder / name)[40] for name in ("pairs", "dump"))
    first, second = (pairs[f"c_i[{n}]"].astype(int) - 1 for n in (1, 2))
    assert (first < second).all()
    assert (np.diff(first * 64 + second) > 0).all()
    assert pairs["index"].tolist() == list(range(1, len(first) + 1))
    assert (pairs["c_i[3]"] == grains["type"][second]).all()
    assert (np.bincount([*first, *second], minlength=64) == grains["c_n"]).all()
    forces = np.stack([pairs[f"c_f[{n}]"] + pairs[f"c_f[{n + 3}]"] for n in (1, 2, 3)], axis=1)
    signs = 1.0 * (first == np.arange(64)[:, None]) - (second == np.arange(64)[:, None])
    assert signs @ forces == pytest.approx(vectors_in(grains, "f"), abs=1e-11)


def test_a_dump_of_contacts_has_lammps_layout(whorl):
    script = (
        f"{MOVING_BED}group two id 1 2; set group two diameter 1; "
        "compute i two property/local patom1 patom2; compute f two pair/local dist; "
        "dump d all local 1 d index c_i[*] c_f; dump_modify d label PAIRS; run 0"
    )
    run(whorl, script)
    lines = (whorl.folder / "d").read_text().splitlines()
    assert lines[2:4] == ["ITEM: NUMBER OF PAIRS", "1"]
    assert lines[8:] == ["ITEM: PAIRS index c_i[1] c_i[2] c_f ", "1 1 2 0.983868 "]


def test_a_wall_bears_the_opposite_of_its_forces_on_all_particles(whorl):
    script = (
        f"{WALLED_BED}{dump_of('f_floor[2*4]', 60)}fix mean all ave/time 60 1 60 f_floor[3]; "
        "thermo_style custom f_floor[*] f_mean; run 60"
    )
    row = last_row(whorl, script)
    forces = [column.sum() for column in frames_in(whorl.folder / "dump")[60].values()]
    assert forces[2] > 100
    assert [-row[f"f_floor[{n}]"] for n in (1, 2, 3)] == pytest.approx(forces, rel=1e-12)
    assert row["f_mean"] == row["f_floor[3]"]
