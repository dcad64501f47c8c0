"""Commands that make, change and move particles, against LAMMPS.

Each expected fingerprint is that of the dump which LAMMPS 29 Sep 2021 wrote for the same script.
"""

import numpy as np
import pytest
from bed import BED, BOX, DATA, LAW, MOVING_BED, PAIRS, PLANE, SPHERES, printed, result_of, run

DUMP = (
    "; write_dump all custom end.dump id type radius mass xu yu zu vx vy vz omegax omegay omegaz "
    "modify sort id format float %.17g"
)
FALL = "fix move all nve/sphere; fix weight all gravity 10 vector "
SHAFT = f"boundary p p f; {BOX}{PAIRS}{FALL}0 0 -1; fix floor all wall/gran {LAW} zplane 0 NULL; "
SLOT = f"boundary p f p; {PLANE}{PAIRS}{FALL}0 -1 0; fix floor all wall/gran {LAW} yplane 0 NULL; "


def fingerprint(path):
    """The count, and sums of sizes, places and motions with a weight for each id and column."""
    rows = np.loadtxt(path, skiprows=9, ndmin=2)
    sums = np.sin(rows[:, 0]) @ rows * np.sqrt(np.arange(13))
    return [len(rows), sums[1:4].sum(), sums[4:7].sum(), sums[7:].sum()]


def check(whorl, script, expected):
    run(whorl, script + DUMP)
    assert fingerprint(whorl.folder / "end.dump") == pytest.approx(expected, rel=1e-8, abs=1e-8)


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("bcc 1.5", [54, 3.646199378, -26.55431319, 0]),
        ("hcp 1.1", [92, 2.872427825, -0.406965746, 0]),
        ("diamond 2", [64, 2.657430222, 5.617335954, 0]),
        (
            "fcc 1.7 origin 0.1 0.2 0.3 orient x 1 1 0 orient y -1 1 0",
            [54, 3.646199378, 24.9254513, 0],
        ),
        (
            "custom 1.3 a2 0.5 0.9 0 basis 0 0 0 basis 0.5 0.4 0.3",
            [92, 2.872427825, 39.78423741, 0],
        ),
        ("custom 1.3 a1 0 1 0 a2 1 0 0 basis 0 0 0", [64, 2.657430222, 10.89816569, 0]),
    ],
)
def test_a_lattice_fills_the_box(whorl, commands, expected):
    check(whorl, f"units si; {BOX}lattice {commands}; create_atoms 1 box", expected)


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (
            "lattice hex 0.8; create_atoms 1 box basis 2 3; set type 3 density/disc 2",
            [56, -1.145332027, -17.33916175, 0],
        ),
        (
            "lattice sq2 0.5; create_atoms 1 box; velocity all create 1 7 rot yes",
            [32, 1.117329334, -7.282031723, -16.01795475],
        ),
        ("create_atoms 2 random 30 12345 NULL", [30, 1.012103798, 39.34082555, 0]),
    ],
)
def test_creation_in_2d(whorl, commands, expected):
    check(whorl, PLANE + commands, expected)


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("block INF 2 1 EDGE 0.5 2", [59, 7.107907581, -4.07952226, 0]),
        ("sphere 1 2 1.5 1.5 side out", [124, 0.129206269, 36.79167999, 0]),
        ("cylinder x 1 2 1 0.5 INF", [48, 2.883763983, 9.490988432, 0]),
        ("cone y 1.5 1.5 0.2 1.5 0 3 units box", [24, -1.667429004, 6.230871532, 0]),
        ("plane 1 1 1 1 2 -1", [125, -2.333829326, 5.762774502, 0]),
    ],
)
def test_a_region_takes_sites_and_random_places(whorl, commands, expected):
    check(
        whorl,
        f"{BOX}lattice fcc 2; region r {commands}; "
        "create_atoms 1 region r; create_atoms 2 random 9 5 r",
        expected,
    )


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (
            "create_atoms 3 single 5 -1 1 remap yes; create_atoms 3 single 1 1 1 units box",
            [66, 5.559557251, 20.27005353, -98.02206669],
        ),
        (
            "set atom 3*7 mass 4 vx 1; set atom *2 omega 1 2 3; set atom 9 image 1 NULL -2",
            [64, -5.157788227, 6.669086354, -55.92589124],
        ),
        (
            "variable d atom random(0.5,1,4321)+x/9; set group small diameter v_d",
            [64, 2.367899425, 11.3708861, -98.02206669],
        ),
        (
            "region a sphere 1 1 1 2; region b block 1 3 1 3 1 3; region c intersect 2 a b; "
            "set region c type 3",
            [64, 1.978413629, 11.3708861, -98.02206669],
        ),
        (
            "group a id 5:50:5; group b type < 2; group c subtract b a; set group c vz 7",
            [64, 1.867071576, 11.3708861, -92.76526115],
        ),
        ("velocity all create 2 5 dist gaussian", [64, 1.867071576, 11.3708861, 34.31301326]),
        (
            "velocity small create 2 5 loop local mom no rot yes",
            [64, 1.867071576, 11.3708861, -34.97502755],
        ),
        ("velocity small create 2 5 loop geom sum yes", [64, 1.867071576, 11.3708861, -105.280108]),
        (
            "variable v atom vy+x; velocity small set v_v NULL 2",
            [64, 1.867071576, 11.3708861, -92.5858292],
        ),
        (
            "velocity small ramp vx 1 3 y 1 3; velocity all scale 3",
            [64, 1.867071576, 11.3708861, -116.5030391],
        ),
        (
            "velocity small zero linear; velocity all zero angular",
            [64, 1.867071576, 11.3708861, -96.46212071],
        ),
        (
            "set atom 9 image 1 0 -2; replicate 2 1 3",
            [384, 0.272911829, -7.274151105, -67.48352417],
        ),
        ("delete_atoms group small compress no", [33, 4.193892177, 21.90947017, -42.52885263]),
        (
            "delete_atoms group small; velocity all create 1 5",
            [33, 3.731105399, 6.707651412, 7.18565174],
        ),
    ],
)
def test_commands_change_a_bed(whorl, commands, expected):
    check(whorl, BED + commands, expected)


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("run 100", [64, 1.867071576, 8.636799261, -61.08118651]),
        ("run 50; run 50", [64, 1.867071576, 8.636970784, -60.98155606]),
        ("run 50; run 50 pre no", [64, 1.867071576, 8.636799261, -61.08118651]),
        ("unfix move; fix move small nve; run 100", [64, 1.867071576, 9.223237031, -42.44565609]),
        ("fix drag small viscous 0.7; run 100", [64, 1.867071576, 8.756615905, -59.19719908]),
        (
            "variable f equal 3*sin(time*20); fix push small addforce 1 v_f -2; run 100",
            [64, 1.867071576, 8.668847749, -61.83508465],
        ),
        (
            "variable f equal ramp(0,4); fix hold small setforce 0 NULL v_f; run 100",
            [64, 1.867071576, 7.733503704, 64.75939049],
        ),
        (
            "variable a equal step/3; fix weight small gravity 5 chute v_a; run 100",
            [64, 1.867071576, 8.683495894, -63.50113637],
        ),
        ("neigh_modify exclude type 1 2; run 100", [64, 1.867071576, 6.508214382, -83.52615056]),
        (
            "run 50; set type 1 diameter 0.98; timestep 0.0005; run 120 upto",
            [64, 1.844382041, 8.575413152, -66.35341193],
        ),
        (
            "run 50; pair_style gran/hooke/history 3000 NULL 20 NULL 0.3 1; run 50",
            [64, 1.867071576, 8.740247329, -74.05471368],
        ),
        (
            "run 50; pair_style gran/hooke 3000 NULL 20 NULL 0.3 1; pair_coeff * *; run 50",
            [64, 1.867071576, 8.830165961, -80.51811192],
        ),
        (
            "run 50; delete_atoms group small compress no; create_atoms 1 random 3 5 NULL; run 50",
            [36, 4.049488047, 16.90136908, -241.417834],
        ),
    ],
)
def test_fixes_and_runs(whorl, commands, expected):
    check(whorl, MOVING_BED + commands, expected)


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (
            "region r diam range 0.5 0.8 dens 1 3 vel -1 1 -0.5 0.5 -2; run 700",
            [24, 1.463762337, -14.64768526, -235.1875725],
        ),
        (
            "region r diam poly 3 0.4 0.5 0.6 0.3 0.8 0.2 vol 0.1 20; run 700",
            [16, 5.346805393, 18.40950712, -10.47407299],
        ),
        (
            "region r diam one 0.7 vol 0.15 50 rate -0.5; run 700",
            [14, 3.606884523, 19.53437678, -44.62412057],
        ),
        ("region r vol 0.9 3; run 700", [15, 6.995587061, 23.95416062, 33.28774336]),
        (
            "region r diam one 0.6 vol 0.1 50; run 300; run 400",
            [14, 3.36794552, 11.54558626, -94.54514643],
        ),
        (
            "region r diam one 0.6 vol 0.1 50; run 300; run 400 pre no",
            [14, 3.36794552, 9.76564725, -56.29673676],
        ),
    ],
)
def test_pouring(whorl, commands, expected):
    check(
        whorl,
        f"{SHAFT}region r block 0.5 3.5 0.5 3.5 2.5 3.5; fix p all pour 30 2 47 {commands}",
        expected,
    )


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (
            "fix p all pour 30 2 47 region r diam one 0.6 vol 0.15 50",
            [18, -0.169263483, 5.235161444, -154.7501026],
        ),
    ],
)
def test_pouring_through_a_cylinder(whorl, commands, expected):
    check(whorl, f"{SHAFT}region r cylinder z 2 2 1.5 2.5 3.5; {commands}; run 700", expected)


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (
            "fix p all pour 20 1 47 region r diam range 0.5 1 vel -1 1 -1",
            [4, 2.572660285, 8.856057845, 22.99202161],
        ),
    ],
)
def test_pouring_in_2d(whorl, commands, expected):
    check(
        whorl,
        f"{SLOT}fix flat all enforce2d; region r block 1 7 2 3.5 -0.5 0.5; {commands}; run 700",
        expected,
    )


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("group first", [3, 0.572660426, 4.327720197, 55.77787626]),
        (
            "extra/atom/types 1; read_data a.data add 10 offset 1 0 0 0 0",
            [6, 3.236732661, 9.163409049, 24.88974679],
        ),
        ("; read_data a.data add append shift 4 0 0", [6, 5.336867362, 27.52883844, 99.6500384]),
    ],
)
def test_data_files_are_joined(whorl, commands, expected):
    (whorl.folder / "a.data").write_text(DATA)
    check(whorl, f"{SPHERES}read_data a.data {commands}", expected)


@pytest.mark.parametrize(
    ("faces", "atoms", "volume"),
    [
        ("f f f", 50, 60.95238095),
        ("s s s", 64, 73.65577047),
        ("m m m", 64, 73.65577047),
        ("fs mf sm", 59, 66.95442631),
    ],
)
def test_faces_lose_particles_or_follow_them(whorl, faces, atoms, volume):
    """Without a skin LAMMPS, too, looks at the faces in every step."""
    script = f"boundary {faces}; {MOVING_BED}neighbor 0 bin; thermo_modify lost ignore; run 300; "
    assert printed(whorl, script + 'print "@$(atoms) $(vol:%.10g)"') == [f"{atoms} {volume}"]


def test_new_ids_keep_the_history_of_contacts(whorl):
    script = MOVING_BED + "run 50; delete_atoms group small compress {}; run 50"
    kept, renumbered = (result_of(whorl, script.format(word)) for word in ("no", "yes"))
    assert kept["contacts"] > 0
    assert renumbered["series"]["temp"] == pytest.approx(kept["series"]["temp"], rel=1e-12)
