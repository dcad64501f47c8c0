"""Thermo output, dumps and data files. Texts and numbers are those of LAMMPS 29 Sep 2021."""

import gzip

import numpy as np
import pytest
from bed import BOX, DATA, MOVING_BED, SPHERES, result_of, run

READ = SPHERES + "read_data a.data; "
BOUNDS = "ITEM: BOX BOUNDS pp pp pp\n" + 3 * "0.0000000000000000e+00 4.0000000000000000e+00\n"


def table_in(text):
    return text[text.index("Step ") : text.index("Loop time")].splitlines()


def steps_in(dump):
    return [int(frame.split()[0]) for frame in dump.read_text().split("ITEM: TIMESTEP")[1:]]


def test_the_table_has_lammps_layout_on_the_screen_and_in_the_log(whorl):
    screen = run(whorl, MOVING_BED + "thermo 30; run 50").stdout
    assert table_in(screen) == [
        "Step Temp E_pair E_mol TotEng Press ",
        "       0    1.1944617            0            0    1.7636973    9.7314299 ",
        "      30   0.60263965            0            0   0.88983511    10.640762 ",
        "      50   0.45584906            0            0   0.67308962    9.1294413 ",
    ]
    assert table_in((whorl.folder / "log.lammps").read_text()) == table_in(screen)


def test_keywords_and_computes_with_and_without_norm(whorl):
    expected = {
        "step": [27, 47],
        "elapsed": [20, 20],
        "time": [0.02, 0.04],
        "ke": [1.132992893, 51.1318899],
        "press": [10.55835488, 10.50400256],
        "density": [0.671743686, 0.671743686],
        "fmax": [91.59350127, 79.41261596],
        "fnorm": [415.4790759, 312.8502893],
        "c_k": [0.7346892672, 29.51201776],
        "c_r": [0.006098853432, 3.130510035],
        "c_t": [1.044891402, 0.6558226168],
        "c_s": [0.4096148061, 0.319218434],
        "v_v": [49.28609888, 131.7757976],
    }
    script = (
        f"{MOVING_BED}compute k small ke; compute r small erotate/sphere; compute t small temp; "
        "compute s all temp/sphere; variable v equal 2*ke+c_k; "
        f"thermo_style custom {' '.join(expected)}; "
        "reset_timestep 7; run 20; thermo_modify norm no; run 20"
    )
    series = result_of(whorl, script)["series"]
    for name, ends in expected.items():
        assert series[name][1::2] == pytest.approx(ends, rel=1e-9), name


def test_a_column_s_format_beats_the_line_s(whorl):
    script = (
        f"{MOVING_BED}thermo_style custom step atoms ke temp; "
        'thermo_modify format line "%d %5d %g %10.3f" format 3 %.1e%%; run 0'
    )
    assert table_in(run(whorl, script).stdout)[1] == "0    64 1.8e+00%      1.194 "


@pytest.mark.parametrize(
    ("units", "row"),
    [
        ("lj", [0.005, 0.17453293, 0.13089969]),
        ("si", [1e-8, 1.2641355e22, 0.26179939]),
        ("cgs", [1e-8, 1.2641355e15, 0.26179939]),
        ("micro", [2, 12641355, 0.26179939]),
        ("nano", [0.00045, 12.641355, 0.26179939]),
    ],
)
def test_units_set_the_step_the_temperature_and_the_norm(whorl, units, row):
    script = (
        f"units {units}; {BOX}create_atoms 1 random 2 1 NULL; set atom 1 vx 1; "
        "thermo_style custom dt temp ke; run 0"
    )
    assert [v for (v,) in result_of(whorl, script)["series"].values()] == pytest.approx(row)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (
            "atom out modify image yes time yes",
            f"ITEM: TIME\n0\nITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n3\n{BOUNDS}"
            "ITEM: ATOMS id type xs ys zs ix iy iz\n"
            "2 2 0.25 0.5 0.5 1 0 0\n3 1 0.75 0.75 0.75 -1 0 0\n5 1 0.25 0.25 0.25 0 1 0\n",
        ),
        (
            "custom out id mass xu iy vx omegaz modify thresh id > 2 format 3 %.2f",
            f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\n{BOUNDS}"
            "ITEM: ATOMS id mass xu iy vx omegaz\n3 2 -1.00 0 0 0\n5 0.523599 1.00 1 1 1\n",
        ),
        ("xyz out", "3\nAtoms. Timestep: 0\n2 1 2 2\n1 3 3 3\n1 1 1 1\n"),
    ],
    ids=["atom", "custom", "xyz"],
)
def test_the_text_of_a_dump(whorl, words, text):
    (whorl.folder / "a.data").write_text(DATA)
    run(whorl, f"{READ}write_dump all {words}")
    assert (whorl.folder / "out").read_text() == text


def test_frames_fall_due_once_and_go_to_the_output_folder(whorl):
    script = (
        f"{MOVING_BED}run 3; dump a all atom 20 a; dump b all atom 20 b; dump c all xyz 40 film/*; "
        "dump_modify b first yes; dump_modify c pad 3; run 37; run 20; undump a; run 20"
    )
    run(whorl, script, "--out", "o")
    assert steps_in(whorl.folder / "o/a") == [20, 40, 60]
    assert steps_in(whorl.folder / "o/b") == [3, 20, 40, 60, 80]
    assert sorted(path.name for path in (whorl.folder / "o/film").iterdir()) == ["040", "080"]


def test_output_does_not_change_the_motion(whorl):
    busy = "thermo 1; dump d all custom 3 d id fx tqx; "
    quiet = result_of(whorl, MOVING_BED + "run 60")["series"]["press"][-1]
    assert result_of(whorl, MOVING_BED + busy + "run 60")["series"]["press"][-1] == quiet


def test_a_script_reads_back_the_data_that_it_wrote(whorl):
    dump = "write_dump all custom {} id type mass radius xu vy omegaz modify format float %.17g; "
    script = (
        f"{MOVING_BED}set atom 9 image 1 0 0; run 30; write_data bed.*; {dump.format('before')}"
        f"clear; {SPHERES}read_data bed.30; {dump.format('after')}"
    )
    run(whorl, script, "--out", "o")
    before, after = (np.loadtxt(whorl.folder / "o" / n, skiprows=9) for n in ("before", "after"))
    assert before.shape == (64, 7)
    np.testing.assert_allclose(after, before, rtol=1e-15)


@pytest.mark.parametrize(
    "content",
    [
        DATA.encode(),
        ("\ufeff" + DATA.replace("\n", "\r\n").replace(" ", "\t").rstrip()).encode(),
        DATA.replace("3 atoms", "3 atoms # all\n0 bonds\n0 0 0 xy xz yz").encode(),
        gzip.compress(DATA.encode()),
    ],
    ids=["plain", "windows", "no_bonds", "packed"],
)
def test_a_data_file_is_written_wrapped_and_sorted(whorl, content):
    (whorl.folder / "a.data").write_bytes(content)
    run(whorl, READ + "write_data b.data")
    assert (whorl.folder / "b.data").read_text().split("\n", 2)[2] == (
        "3 atoms\n2 atom types\n\n0 4 xlo xhi\n0 4 ylo yhi\n0 4 zlo zhi\n\nAtoms # sphere\n\n"
        "2 2 0.5 3 1 2 2 1 0 0\n3 1 0 2 3 3 3 -1 0 0\n5 1 1 1 1 1 1 0 1 0\n\n"
        "Velocities\n\n2 1 2 3 4 5 6\n3 0 0 1 0 0 0\n5 1 0 0 0 0 1\n"
    )
