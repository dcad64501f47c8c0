"""Beds between walls: loads, mixing, restart files, ranks and checkpoints."""

import math

import numpy as np
import pytest
from bed import SPHERES
from devices import usable_devices
from equipment import END, ROOM, cuboid, end_of, grains, read_end, start, text_stl, told
from outputs import MILL, datasets_in

STICKY = "jkr 9000 40 0.3 1 tangential mindlin NULL 1 0.4 rolling sds 900 5 0.1 twisting marshall"
DRY = "hertz/material 9000 0.4 0.3 tangential mindlin_rescale NULL 1 0.5 damping tsuji"
SLIDING = "hertz 6000 50 tangential mindlin 3000 1 0.4"
ROLLING = f"{SLIDING} rolling sds 900 5 0.1"
MIXER = MILL.with_name("mixer.in")
# 216 grains of two kinds.
BED = (
    f"{SPHERES}boundary f f f; region room block -9 9 -9 9 -9 9; create_box 2 room; "
    "lattice sc 1 origin 0.5 0.5 0.5; region heap block -3 3 -3 3 -3 3; "
    "create_atoms 1 region heap; set type 1 type/fraction 2 0.4 12; "
    "set type 2 diameter 1.02 density 2; velocity all create 2 77; timestep 0.002; "
    f"pair_style granular; pair_coeff * * {DRY}; pair_coeff 2 2 {STICKY}; "
)
# The floor is a plane, the sides are a mesh, and a ball stirs.
FIXES = (
    "fix move all nve/sphere; fix weight all gravity 10 vector 0 0 -1; "
    f"fix floor all wall/gran granular {STICKY} zplane -3 NULL; "
    f"fix sides all surface/global input stl 1 1 box.stl model 1 1 granular {DRY} "
    f"model 2 1 granular {STICKY}; "
    "variable angle equal time; "
    f"region ball sphere 2 0 3.9 1.2 side out rotate v_angle 0 0 0 0 0 1 units box; "
    f"fix ball all wall/gran/region granular {DRY} region ball; "
)
TURN = "fix_modify sides move 1 rotate 0 0 0 0 0 1 20; "


@pytest.fixture(autouse=True)
def box(whorl):
    (whorl.folder / "box.stl").write_bytes(text_stl(cuboid(np.array([-3, -3, -5]), (3, 3, 8), 3)))


def test_the_walls_of_a_settled_bed_bear_its_weight(whorl):
    at_rest = FIXES.replace("2 0 3.9", "2 0 3.5").replace("equal time", "equal 0")
    script = f"{BED}{at_rest}fix calm all viscous 3; run 20000; unfix calm; run 10; "
    for wall in ("floor", "sides", "ball"):
        script += "print '@" + " ".join(f"$(f_{wall}[{n}])" for n in range(1, 7)) + "'; "
    script += "print '@0 0 $(mass(all)) $(xcm(all,x)) $(xcm(all,y)) 0'"
    *loads, (_, _, mass, x, y, _) = told(whorl, script)
    assert abs(loads[1][2]) > 0.01 * 10 * mass
    expected = 10 * mass * np.array([0, 0, -1, -y, x, 0])
    assert sum(loads) == pytest.approx(expected, abs=1e-5 * 10 * mass)


def test_a_wall_has_no_load_before_its_first_run(whorl):
    script = f"{BED}{FIXES}run 200; fix new all wall/gran granular {DRY} zplane -2.9 NULL; "
    before, old, after = told(
        whorl, script + "print @$(f_new[3]); print @$(f_floor[3]); run 0; print @$(f_new[3])"
    )[:, 0]
    assert before == 0
    assert after < old < 0


def test_the_load_of_a_wall_is_what_the_grain_loses(whorl):
    script = (
        f"{ROOM}{grains([(1, 2, 0.4)], [(1, 2, -1)])}variable angle equal 0; "
        "region r plane 0 0 0 0 0 1 rotate v_angle 3 1 0 0 0 1; "
        f"fix w all wall/gran/region granular {STICKY} region r; run 20; "
        "print '@$(f_w[1]) $(f_w[2]) $(f_w[3])'; print '@$(f_w[4]) $(f_w[5]) $(f_w[6])'; "
        "print '@$(x[1]) $(y[1]) $(z[1])'; print '@$(fx[1]) $(fy[1]) $(fz[1])'; "
        "print '@$(tqx[1]) $(tqy[1]) $(tqz[1])'"
    )
    force, torque, centre, own_force, own_torque = told(whorl, script)
    assert np.abs(force).min() > 1
    assert force == pytest.approx(-own_force)
    assert torque == pytest.approx(-np.cross(centre - (3, 1, 0), own_force) - own_torque)


MEETING = grains([(0, 0, 0), (1, 0.1, 0)], [(1, 0.3, 0), (-1, 0, 0.5)]) + "pair_style granular; "
PARTS = "tangential mindlin {} {} {} rolling sds {} {} {} twisting sds {} {} {}"


def test_numbers_mix_by_their_geometric_mean(whorl):
    law = "hertz {} {} " + PARTS + " damping tsuji"
    first = np.array([4000, 0.3, 900, 1, 0.2, 500, 2, 0.1, 30, 0.1, 0.02])
    second = first * np.linspace(3, 0.5, len(first))
    mixed = f"pair_coeff * * {law.format(*first)}; "
    apart = "".join(
        f"pair_coeff {n} {n} {law.format(*own)}; "
        for n, own in enumerate((first, second, first), 1)
    )
    expected = f"pair_coeff * * {law.format(*np.sqrt(first * second))}; "
    ends = [
        end_of(whorl, f"{ROOM}{MEETING}{coefficients}run 400")
        for coefficients in (apart, expected, mixed)
    ]
    assert ends[0] == pytest.approx(ends[1], abs=1e-11)
    assert ends[0] != pytest.approx(ends[2], abs=1e-2)


def test_materials_mix_by_their_moduli(whorl):
    materials = [(9000, 0.2), (3000, 0.4), (1, 0)]
    apart = "".join(
        f"pair_coeff {n} {n} hertz/material {young} 30 {ratio} tangential mindlin NULL 1 0.9; "
        for n, (young, ratio) in enumerate(materials, 1)
    )
    kn = 4 / 3 / sum((1 - ratio**2) / young for young, ratio in materials[:2])
    kt = 8 / sum(2 * (2 - ratio) * (1 + ratio) / young for young, ratio in materials[:2])
    expected = f"pair_coeff * * hertz {kn} 30 tangential mindlin {kt} 1 0.9; "
    ends = [
        end_of(whorl, f"{ROOM}{MEETING}{coefficients}run 400") for coefficients in (apart, expected)
    ]
    assert ends[0] == pytest.approx(ends[1], abs=1e-11)


@pytest.mark.parametrize("cohesion", [1e-9, 0.37, 3, 12])
@pytest.mark.parametrize("is_wall", [False, True])
def test_a_jkr_contact_follows_its_curve_until_it_is_pulled_off(whorl, cohesion, is_wall):
    law = f"jkr 8000 0 0 {cohesion} tangential linear_nohistory 0 0"
    radius, modulus = (0.5 if is_wall else 0.25), 4000
    # The radius of the contact gives the overlap and the force in closed form.
    last = np.cbrt(9 * math.pi * cohesion * radius**2 / (4 * modulus))
    patch = last * np.geomspace(1.0001, max(3, 0.05 / last), 4000)
    overlap = patch**2 / radius - 2 * np.sqrt(math.pi * cohesion * patch / modulus)
    force = 4 * modulus * patch**3 / (3 * radius) - 4 * np.sqrt(
        math.pi * cohesion * modulus * patch**3
    )
    other = (
        f"fix w all wall/gran granular {law} zplane 0.5 NULL; "
        if is_wall
        else f"create_atoms 1 single 0 0 0; pair_style granular; pair_coeff * * {law}; "
    )
    chosen = [-1, 3000, 2000, 1000, 200, 0]
    path = [*overlap[chosen], 1.01 * overlap[0], overlap[0] / 2]
    script = f"{ROOM}create_atoms 1 single 0 0 1; {other}" + "".join(
        f"set atom 1 z {float(1 - depth)!r}; run 0; print @$(fz[1]); " for depth in path
    )
    found = told(whorl, script)[:, 0]
    assert found == pytest.approx([*force[chosen], 0, 0], rel=1e-6, abs=1e-6 * cohesion)
    assert found[5] == pytest.approx(-3 * math.pi * cohesion * radius, rel=1e-6)


def test_friction_under_dmt_counts_twice_the_pull_off_force(whorl):
    script = (
        f"{ROOM}create_atoms 1 single 0 0 0.99; create_atoms 1 single 0 0 0; set atom 1 vx 1e-3; "
        "pair_style granular; pair_coeff * * dmt 8000 0 0 2 tangential linear_history 1e12 0 0.3; "
        "timestep 1e-6; run 1; print '@$(fx[1]) $(fz[1])'"
    )
    pull_off, hertz = 4 * math.pi * 2 * 0.25, 4 / 3 * 4000 * 0.5 * 0.01**1.5
    expected = [-0.3 * (hertz + pull_off), hertz - pull_off]
    assert told(whorl, script)[0] == pytest.approx(expected, rel=1e-5)


def test_the_blade_of_an_intersection_carries_its_own_speed(whorl):
    scene = (
        f"{ROOM}{grains([(2, 0.8, 0)], [(0, 0, 0)])}variable angle equal 3*time; "
        "region blade block -4 4 -0.2 0.2 -1 1 side out rotate v_angle 0 0 0 0 0 1; "
        "region can sphere 0 0 0 20; region both intersect 2 can blade; "
    )
    ends = [
        end_of(whorl, f"{scene}fix w all wall/gran/region granular {DRY} region {name}; run 400")
        for name in ("blade", "both")
    ]
    assert ends[0][0, 4] > 6
    assert np.array_equal(*ends)


@pytest.mark.parametrize(
    ("height", "joined"),
    [("0.1 5", "union 2 a b"), ("0.1 5", "intersect 2 a b"), ("-5 0.1", "union 2 a b side out")],
)
def test_a_face_that_parts_share_is_one_wall(whorl, height, joined):
    places = [(0, 0, 0.7), (1, -1, 0.8)]
    if "union" in joined:
        places += [(0, 2.2, 0.7), (2.2, 0, 0.7)]
    scene = ROOM + grains(places, np.zeros((len(places), 3)), spin=0)
    scene += "fix weight all gravity 20 vector 0 0 -1; "
    parts = f"region a block -2 9 -2 2 {height}; region b block -2 2 -2 9 {height}; "
    walls = f"{parts}region r {joined}; fix w all wall/gran/region granular {DRY} region r; "
    floor = f"fix w all wall/gran granular {DRY} zplane 0.1 NULL; "
    expected = end_of(whorl, f"{scene}{floor}run 900")
    assert end_of(whorl, f"{scene}{walls}run 900") == pytest.approx(expected, rel=0, abs=1e-9)


def test_a_moving_region_holds_what_is_in_it_now(whorl):
    script = (
        f"{ROOM}create_atoms 1 single 0 3 0; variable angle equal PI*step/20; "
        "region r sphere 3 0 0 1 rotate v_angle 0 0 0 0 0 1; "
        "print @$(count(all,r)); run 10; print @$(count(all,r))"
    )
    assert told(whorl, script).tolist() == [[0], [1]]


WHOLE = f"{BED}{FIXES}{TURN}run 300; run 200"


@pytest.mark.parametrize(("writers", "readers"), [(1, 1), (3, 2)])
def test_a_restart_goes_on_as_a_second_run_would(whorl, writers, readers):
    expected = end_of(whorl, WHOLE)
    start(whorl.on(writers), f"{BED}group odd id 1:99:2; {FIXES}{TURN}run 300; write_restart bed.*")
    again = f"read_restart bed.300; print '@$(count(odd)) $(step) $(time)'; {FIXES}{TURN}run 200"
    assert told(whorl.on(readers), again + END).tolist() == [[50, 300, 0.6]]
    assert read_end(whorl.folder) == pytest.approx(expected, rel=0, abs=1e-8)
    renamed = again.replace("fix floor", "fix ground")
    assert end_of(whorl, renamed) != pytest.approx(expected, rel=0, abs=1e-3)


def test_one_bed_starts_many_variants(whorl):
    variant = f"delete_atoms region top; pair_coeff 1 1 {STICKY}; run 100"
    top = "region top plane 0 0 2 0 0 1 units box; "
    expected = end_of(whorl, f"{BED}{FIXES}run 300; {top}{variant}")
    script = (
        f"{BED}{FIXES}run 300; write_restart bed; run 50; "
        + 2 * f"clear; read_restart bed; {FIXES}{top}{variant}; "
    )
    assert np.array_equal(end_of(whorl, script + "run 0 pre no"), expected)


@pytest.mark.parametrize("laws", [(DRY, ROLLING), (ROLLING, SLIDING), (SLIDING, STICKY)])
def test_a_law_with_another_history_may_follow_a_restart(whorl, laws):
    first, then = (f"{FIXES}pair_coeff * * {law}; " for law in laws)
    expected = end_of(
        whorl, f"{BED}{first}run 200; write_restart bed; pair_coeff * * {laws[1]}; run 99"
    )
    assert np.array_equal(end_of(whorl, f"read_restart bed; {then}run 99"), expected)


@pytest.mark.parametrize("device", usable_devices())
def test_all_laws_and_walls_have_the_same_bits_on_every_device(whorl, device):
    one = whorl.json("run", MIXER, "--device", "cpu:baseline", "--threads", 1, "--save", "one.h5")
    assert max(one["series"]["c_most"]) > 48
    assert all(any(one["series"][wall]) for wall in ("f_lid[3]", "f_vessel[6]", "f_trough[3]"))
    other = whorl.json("run", MIXER, "--device", device, "--save", "other.h5")
    assert other["series"] == one["series"]
    assert datasets_in(whorl.folder / "other.h5") == datasets_in(whorl.folder / "one.h5")


def test_only_a_whole_restart_file_is_read(whorl):
    start(
        whorl,
        f"{BED}{FIXES}run 20; write_restart bed",
        "--checkpoint-every",
        10,
        "--save",
        "state.h5",
    )
    whole = (whorl.folder / "bed").read_bytes()
    (whorl.folder / "cut").write_bytes(whole[:-9])
    (whorl.folder / "theirs").write_bytes(b"LammpS RestartT\0" + bytes(600))
    for name, message in [
        ("cut", "damaged"),
        ("theirs", "restart2data"),
        ("checkpoint.h5", "--resume"),
        ("state.h5", "--initial"),
    ]:
        assert message in start(whorl, f"read_restart {name}", status=2).stderr


def test_ranks_and_checkpoints_change_no_bit(whorl):
    script = f"{WHOLE}; print '@$(f_sides[6]) $(f_ball[3]) $(f_floor[1])'"
    loads = told(whorl, script + END)
    expected = read_end(whorl.folder)
    assert np.array_equal(told(whorl.on(3), script + END), loads)
    assert np.array_equal(read_end(whorl.folder), expected)

    (whorl.folder / "end.dump").unlink()
    start(whorl, script + END, "--resume", "--steps", 130)
    start(whorl.on(2), script + END, "--resume", "--steps", 410)
    start(whorl, script + END, "--resume")
    assert np.array_equal(read_end(whorl.folder), expected)


def test_change_box_moves_the_faces_and_may_take_the_grains_along(whorl):
    script = (
        f"{ROOM}create_atoms 1 single 15 15 15; "
        "change_box all x scale 2 y final 0 20 z delta -1 3 boundary p f p remap units box; "
        "print '@$(xlo) $(yhi) $(lz) $(x[1]) $(y[1]) $(z[1])'; "
        "change_box all x final 0 20; print '@$(xlo) $(xhi) 0 $(x[1]) $(ix[1]) 0'"
    )
    assert told(whorl, script).tolist() == [[-60, 20, 64, 30, 15, 17], [0, 20, 0, 10, 1, 0]]


HOOKE = "hooke 1 0 tangential linear_history 1 0 0"
MESH = f"fix w all surface/global input stl 2 1 box.stl model * * granular {HOOKE}"


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("pair_coeff * * hooke 1 0", "'tangential' is missing"),
        ("pair_coeff * * tangential linear_nohistory 0 0", "the normal model is missing"),
        ("pair_coeff * * hertz 1 0 tangential mindlin NULL 1 1", "needs a material's moduli"),
        (f"pair_coeff * * {HOOKE} damping tsuij", "did you mean tsuji"),
        (f"pair_coeff * * {STICKY} damping tsuji", "restitution, from 0 to 1; it is 40"),
        (f"pair_coeff * * {STICKY} limit_damping", "would undo the cohesion"),
        ("pair_coeff * *", "models follow the types"),
        (f"pair_coeff 1 * {HOOKE}; run 1", "'pair_coeff 2 2' is missing"),
        (f"pair_coeff 1 1 {DRY}; pair_coeff 2*3 2*3 {HOOKE}; run 1", "give 'pair_coeff 1 2'"),
        ("pair_style hybrid granular; pair_coeff * * gran/hooke", "no style in the hybrid"),
        ("region a union 2 room room move v_x NULL NULL", "cannot move, but its parts can"),
        ("region a sphere 0 0 0 1 move 1 0 0", "v_name or NULL"),
        ("region a cone z 0 0 1 2 0 1 open 4", "from 1 to 3"),
        (
            f"region a union 40 {'room ' * 40}; "
            f"fix w all wall/gran/region granular {HOOKE} region a",
            "32 parts at most",
        ),
        (
            "pair_style none; variable x equal xcm(all,x); "
            "region a sphere 0 0 0 1 move v_x NULL NULL; "
            f"fix w all wall/gran/region granular {HOOKE} region a; run 1",
            "may depend on the step and the time",
        ),
        (MESH.replace("box.stl", "bin.stl"), "there is no file bin.stl"),
        (
            "pair_style none; " + MESH.replace("* *", "* 1") + "; run 1",
            "'model 1 2 ...' is missing",
        ),
        (f"{MESH}; fix_modify w move 2 none", "'smaxmol 2'"),
        (f"{MESH}; fix_modify w move 1 rotate 0 0 0 0 0 1 0", "the period is zero"),
        ("fix_modify move move 1 none", "not of the style surface/global"),
    ],
)
def test_a_wrong_command_is_named(whorl, commands, message):
    done = start(whorl, f"{ROOM}pair_style granular; {commands}", status=2)
    assert message in done.stderr
    assert "in:" in done.stderr
