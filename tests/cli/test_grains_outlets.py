"""Outlets, counters and dynamic groups. The numbers are those of LAMMPS 29 Sep 2021."""

import numpy as np
import pytest
from bed import BED, PAIRS, printed, result_of, run
from measured import HALVED_BED, dump_of, frames_in, last_row

SINK = (
    "region sink sphere 2 2 2 1.2; fix out all evaporate 7 1000 sink 5; "
    "thermo_style custom atoms f_out ke press; thermo_modify lost ignore; run 300"
)
FEW = (
    "fix out small evaporate 7 3 low 5; compute id all property/atom id; "
    "compute ids all reduce sumsq c_id; thermo_style custom atoms c_ids; "
    "thermo_modify lost ignore norm no; run 7"
)
DYNAMIC = (
    "region slab block 0.51 2.5 INF INF INF INF; group slab dynamic small region slab every 3; "
    "variable fast atom vx>0.2; group fast dynamic all var fast every 2; "
    "group both dynamic all var fast region low; fix drag fast viscous 2; "
    "fix push slab addforce 0 30 0; compute t fast temp; variable slab equal count(slab); "
    "variable both equal count(both); thermo_style custom v_slab v_both c_t ke; run 100; "
    "group fast static; run 20"
)
FREED = (
    f"{BED}{PAIRS}region low block INF INF INF INF INF 2.49; group low dynamic all region low; "
    "fix move low nve/sphere; variable n equal count(low); thermo_style custom v_n ke; run 200"
)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (HALVED_BED + SINK, {"atoms": 56, "f_out": 8, "ke": 0.2239561729, "press": 1.261090515}),
        (HALVED_BED + FEW, {"atoms": 61, "c_ids": 88207}),
        (
            HALVED_BED + DYNAMIC,
            {"v_slab": 17, "v_both": 11, "c_t": 0.9584568884, "ke": 1.271267405},
        ),
        (FREED, {"v_n": 32, "ke": 0.9920606409}),
    ],
    ids=["sink", "few", "dynamic", "freed"],
)
def test_particles_go_and_change_groups_when_they_do_in_lammps(whorl, script, expected):
    assert last_row(whorl, script) == pytest.approx(expected, rel=1e-9)


def test_an_outlet_weighs_what_it_takes(whorl):
    script = (
        f"{HALVED_BED}variable before equal $(mass(all)); fix out all evaporate 5 2 low 9; run 50; "
        "print '@$(f_out[1]) $(abs(v_before-mass(all)-f_out[2])<1e-12) $(atoms)'"
    )
    assert printed(whorl, script) == ["20 1 44"]


def test_a_counter_counts_each_entry_once_over_several_runs(whorl):
    script = (
        f"{HALVED_BED}velocity all set 0 0 9 sum yes units box; fix in small flow/region 10 low; "
        f"{dump_of('type mass z', 5)}thermo_style custom f_in f_in[*]; run 505; run 495"
    )
    row = last_row(whorl, script)
    frames = frames_in(whorl.folder / "dump")
    seen = [frame for step, frame in frames.items() if step % 10 == 0 or step == 505]
    inside = np.array(
        [(frame["type"] == 2) & (frame["z"] <= 2.1 / 1.05 ** (1 / 3)) for frame in seen]
    )
    entries = (inside[1:] & ~inside[:-1]).sum(0)
    assert entries.max() > 1
    assert row["f_in"] == row["f_in[1]"] == entries.sum()
    assert row["f_in[2]"] == pytest.approx(entries @ frames[0]["mass"], rel=1e-12)


def test_poured_particles_join_a_dynamic_group_that_moves_them(whorl):
    script = (
        "atom_style sphere; boundary p p f; region box block 0 6 0 6 0 9; create_box 1 box; "
        f"{PAIRS}fix g all gravity 10 vector 0 0 -1; region top block 1 5 1 5 6 8; "
        "region air block INF INF INF INF 3 INF; group air dynamic all region air; "
        "fix move air nve/sphere; fix in all pour 5 1 7 region top; run 1500; "
        "print '@$(count(air)) $(atoms) $(bound(all,zmin):%.1f)'"
    )
    assert printed(whorl, script) == ["0 5 3.0"]


def test_a_dynamic_group_is_deleted_as_its_last_choice_left_it(whorl):
    script = (
        f"{HALVED_BED}compute r all property/atom radius; variable high atom z+c_r>3; "
        "group high dynamic all var high every 10000; run 5; delete_atoms group high"
    )
    lines = run(whorl, script).stdout.splitlines()
    assert "dynamic group high defined" in lines
    assert "Deleted 16 atoms, new total = 48" in lines


def test_an_exclusion_follows_a_dynamic_group(whorl):
    script = (
        f"{HALVED_BED}variable late atom step>=3; group ghosts dynamic all var late; "
        "neigh_modify exclude group ghosts all; thermo_style custom fmax; thermo 1; run 4"
    )
    forces = result_of(whorl, script)["series"]["fmax"]
    assert [force > 0 for force in forces] == [True, True, True, False, False]
