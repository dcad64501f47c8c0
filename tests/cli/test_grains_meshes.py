"""Walls from STL files, against the same walls as regions and against statics."""

import gzip
from itertools import pairwise

import numpy as np
import pytest
from equipment import (
    ROOM,
    binary_stl,
    cuboid,
    directions,
    end_of,
    grains,
    sheet,
    start,
    text_stl,
    told,
)

LAW = (
    "granular hertz/material 30000 0.7 0.3 tangential mindlin NULL 1 0.4 "
    "rolling sds 900 5 0.1 twisting marshall damping tsuji"
)
# Rolling feels the spin of a mesh, but not that of a region.
SLIDING = "hertz/history 30000 NULL 20 NULL 0.4 1"
LOW, HIGH = np.array([-1.5, -1.25, -1.375]), np.array([1.75, 1.5, 1.625])
BLOCK = "region r block -1.5 1.75 -1.25 1.5 -1.375 1.625"
WEIGHT = "fix weight all gravity 20 vector 0.3 0.2 -1; "
WITHIN = grains(0.3 * directions(16, 4), 6 * directions(16, 5)) + WEIGHT
AROUND = grains(3.6 * directions(40, 6), -6 * directions(40, 6) + 1.5 * directions(40, 7))


def mesh(whorl, triangles, law=LAW, form=text_stl, more=""):
    (whorl.folder / "part.stl").write_bytes(form(triangles))
    return f"fix w all surface/global input stl 1 1 part.stl model * * {law} {more}; "


def assert_same(whorl, scene, first, second, steps=1500, tolerance=1e-9):
    ends = [end_of(whorl, f"{ROOM}{scene}{walls}run {steps}") for walls in (first, second, "")]
    assert ends[0] == pytest.approx(ends[1], rel=0, abs=tolerance)
    assert np.abs(ends[0] - ends[2]).max() > 1


def region(law=LAW, shape=BLOCK):
    return f"{shape}; fix w all wall/gran/region {law} region r; "


@pytest.mark.parametrize("cuts", [1, 7, 40])
@pytest.mark.parametrize(
    "law",
    [
        LAW,
        "hooke 9000 NULL 20 NULL 0.4 1",
        "granular jkr 8000 50 0.3 3 tangential mindlin NULL 1 0.3",
    ],
)
def test_a_box_of_triangles_is_the_box_of_planes(whorl, cuts, law):
    planes = "".join(
        f"fix {axis} all wall/gran {law} {axis}plane {low} {high}; "
        for axis, low, high in zip("xyz", LOW, HIGH, strict=True)
    )
    assert_same(whorl, WITHIN, mesh(whorl, cuboid(LOW, HIGH, cuts), law), planes)


@pytest.mark.parametrize("cuts", [1, 9])
def test_convex_edges_and_corners_are_those_of_a_block(whorl, cuts):
    block = region(shape=f"{BLOCK} side out")
    assert_same(whorl, AROUND, mesh(whorl, cuboid(LOW, HIGH, cuts)), block)


def test_a_grain_rolls_over_seams_that_are_not_welded(whorl):
    strips = [t for n in range(6) for t in sheet((n - 1, -4, 0), (1, 0, 0), (0, 8, 0), 2 * n + 1)]
    rolling = grains([(0, 0, 0.45), (0, 0.1, 0.45)], [(4, 0, 0), (3, 1, 0)]) + WEIGHT
    floor = f"fix w all wall/gran {LAW} zplane 0 NULL; "
    assert_same(whorl, rolling, mesh(whorl, strips), floor)


def test_a_slanted_floor_in_single_precision_gives_one_contact(whorl):
    slope = sheet((-9.1, -9.3, -3.09), (18.7, 0, 3.74), (0, 18.1, 1.81), 23)
    plane = region(shape="region r plane -9.1 -9.3 -3.09 -0.2 -0.1 1")
    rolling = grains([(0, 0, 0.2), (1, 1, 0.5)], [(4, 0, 0), (3, 1, 0)]) + WEIGHT
    assert_same(whorl, rolling, mesh(whorl, slope, form=binary_stl), plane, tolerance=1e-3)


@pytest.mark.parametrize(
    ("motion", "of_region"),
    [
        ("rotate 0.1 0.2 0 3 0 4 $(PI)", "rotate v_angle 0.1 0.2 0 0.6 0 0.8"),
        ("linear 0.4 NULL 0", "move v_drift NULL NULL"),
        ("transrot 0.4 0 0 0 0 0 0 1 0 $(PI)", "move v_drift NULL NULL rotate v_angle 0 0 0 0 1 0"),
        ("variable NULL v_sway NULL NULL NULL NULL", "move NULL v_sway NULL"),
    ],
)
def test_a_mesh_moves_as_a_region_does(whorl, motion, of_region):
    scene = (
        f"{WITHIN}variable angle equal 2*time; variable drift equal 0.4*time; "
        "variable sway equal 0.3*sin(9*time); "
    )
    moved = mesh(whorl, cuboid(LOW, HIGH, 3), SLIDING) + f"fix_modify w move 1 {motion}; "
    assert_same(whorl, scene, moved, region(SLIDING, f"{BLOCK} {of_region}"))


def test_a_wiggle_is_a_sine(whorl):
    box = mesh(whorl, cuboid(LOW, HIGH))
    sine = (
        "variable d equal 0.2*sin(4*PI*time); variable v equal 0.8*PI*cos(4*PI*time); "
        "fix_modify w move 1 variable NULL NULL v_d NULL NULL v_v; "
    )
    assert_same(whorl, WITHIN, box + "fix_modify w move * wiggle 0 0 0.2 0.5; ", box + sine)


def test_a_new_motion_begins_where_the_last_has_left_the_mesh(whorl):
    turn = "fix_modify w move 1 rotate 0.1 0 0 0 1 1 3; "
    box = mesh(whorl, cuboid(LOW, HIGH)) + turn + "run 700; "
    assert_same(whorl, WITHIN, box, box + turn, steps=700)


@pytest.mark.parametrize(
    "motion",
    [
        "wiggle 0.2 0 0.1 0.5",
        "transrot 0.4 0 0 0 0 0 0 1 0 3",
        "variable NULL v_sway NULL NULL NULL NULL",
    ],
)
def test_a_motion_goes_on_when_it_is_given_again(whorl, motion):
    move = f"variable sway equal 0.3*sin(9*time); fix_modify w move 1 {motion}; "
    box = mesh(whorl, cuboid(LOW, HIGH)) + move
    first = f"{ROOM}{WITHIN}{box}run 600; "
    expected = pytest.approx(end_of(whorl, f"{first}write_restart bed; run 400"), rel=0, abs=1e-9)
    assert end_of(whorl, f"{first}{move}run 400") == expected
    again = f"read_restart bed; fix move all nve/sphere; {WEIGHT}{box}run 400"
    assert end_of(whorl, again) == expected


def test_molecules_cannot_change_once_one_has_moved(whorl):
    script = f"{ROOM}{WITHIN}{mesh(whorl, cuboid(LOW, HIGH), more='smaxmol 2')}"
    script += "fix_modify w move 1 linear 1 0 0; run 9; fix_modify w mol/region 2 room"
    assert "before the surface has moved" in start(whorl, script, status=2).stderr


def test_a_bounce_on_the_facets_of_a_drum_gains_no_energy(whorl):
    angles = np.linspace(0, 2 * np.pi, 101)
    rim = 6 * np.column_stack([np.cos(angles), np.sin(angles), np.full_like(angles, -1)])
    drum = [t for a, b in pairwise(rim) for t in sheet(a, b - a, (0, 0, 12))]
    outward = directions(60, 3) * (1, 1, 0)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    scene = grains(5.4 * outward, 4 * outward, spin=0) + mesh(whorl, drum, "hooke 2000 0 0 0 0 0")
    speeds = np.linalg.norm(end_of(whorl, f"{ROOM}{scene}run 300")[:, 3:6], axis=1)
    assert speeds == pytest.approx(4, rel=2e-3)


def test_a_grain_lies_still_on_a_turning_table(whorl):
    law = "granular hertz 30000 900 tangential mindlin 30000 1 0.5 twisting sds 50 2 0.1"
    table = mesh(whorl, sheet((-2, -2, 0), (4, 0, 0), (0, 4, 0), 2), law)
    scene = grains([(0, 0, 0.48)], [(0, 0, 0)], spin=0) + "fix g all gravity 200 vector 0 0 -1; "
    turn = "fix_modify w move 1 rotate 0 0 0 0 0 1 $(2*PI); "
    assert end_of(whorl, f"{ROOM}{scene}{table}{turn}run 6000")[0, 8] == pytest.approx(1, abs=1e-6)


def test_scale_and_shift_place_the_mesh(whorl):
    in_millimetres = cuboid(1000 * (LOW - (1, 2, 3)), 1000 * (HIGH - (1, 2, 3)))
    walls = mesh(whorl, in_millimetres, form=binary_stl, more="scale 0.001 shift 1 2 3")
    assert_same(whorl, WITHIN, walls, region())


def test_laws_go_by_the_types_of_grain_and_triangle(whorl):
    triangles = cuboid(LOW, HIGH)
    walls = mesh(whorl, triangles, more=f"smaxtype 2 model 2 2 {SLIDING}")
    walls += "region low plane 0 0 -1.3 0 0 -1; fix_modify w type/region 2 low; "
    planes = "group two type 2; group rest subtract all two; " + "".join(
        f"fix {name} {group} wall/gran {law} {plane}; "
        for name, group, law, plane in [
            ("x", "all", LAW, "xplane -1.5 1.75"),
            ("y", "all", LAW, "yplane -1.25 1.5"),
            ("top", "all", LAW, "zplane NULL 1.625"),
            ("a", "rest", LAW, "zplane -1.375 NULL"),
            ("b", "two", SLIDING, "zplane -1.375 NULL"),
        ]
    )
    assert_same(whorl, WITHIN, walls, planes)


def test_each_molecule_has_its_own_motion(whorl):
    floor, lid = (sheet((-9, -9, z), (18, 0, 0), (0, 18, 0)) for z in (-1, 1))
    walls = mesh(whorl, floor + lid, "hertz/history 30000 NULL 20 NULL 0.4 1", more="smaxmol 3")
    walls += "region up plane 0 0 0 0 0 1; fix_modify w mol/region 3 up move 2,3* linear 2 0 0; "
    planes = (
        f"fix floor all wall/gran {SLIDING} zplane -1 NULL; "
        f"fix lid all wall/gran {SLIDING} zplane NULL 1 shear x 2; "
    )
    assert_same(whorl, WITHIN, walls, planes)


@pytest.mark.parametrize(
    ("degrees", "flat", "contacts"), [(0.9, 1, 1), (1.1, 1, 2), (20, 25, 1), (90, 1, 2)]
)
def test_a_crease_has_two_contacts_unless_it_is_flat(whorl, degrees, flat, contacts):
    half = np.radians(degrees / 2)
    wings = [
        triangle
        for side in (-1, 1)
        for triangle in sheet(
            (0, -2, 0), (3 * side * np.cos(half), 0, 3 * np.sin(half)), (0, 4, 0), 30
        )
    ]
    walls = mesh(whorl, wings, "hooke 1000 0 0 0 0 0", more=f"flat {flat}")
    script = (
        f"{ROOM}create_atoms 1 single 0 0.05 {0.45 / np.cos(half)}; {walls}run 0; print @$(fz[1])"
    )
    assert told(whorl, script)[0, 0] == pytest.approx(contacts * 50 * np.cos(half), rel=1e-9)


BOX_STL = text_stl(cuboid(LOW, HIGH))
BINARY = binary_stl(cuboid(LOW, HIGH), b"solid exported")
USE = f"{ROOM}{WITHIN}fix w all surface/global input stl 1 1 part.stl model * * {LAW}; run 400"


@pytest.mark.parametrize(
    "content",
    [
        BINARY,
        BINARY + b"\r\n",
        binary_stl(cuboid(LOW, HIGH), b"solid part\nfacet normal 0 0 0\n"),
        gzip.compress(BINARY),
        b"\xef\xbb\xbf" + BOX_STL.replace(b"\n", b"\r\n"),
        BOX_STL.upper().replace(b"\n", b"\r"),
        BOX_STL.replace(b"\n", b" "),
        BOX_STL.replace(b"normal 0 0 0", b"normal\tnan -nan 1.#QNAN").rstrip(),
        BOX_STL.replace(b" a part", b""),
        text_stl(cuboid(LOW, HIGH)[:5]) + b"\n" + text_stl(cuboid(LOW, HIGH)[5:]),
    ],
    ids=range(10),
)
def test_each_form_of_the_file_gives_the_same(whorl, content):
    (whorl.folder / "part.stl").write_bytes(BOX_STL)
    clean = end_of(whorl, USE)
    (whorl.folder / "part.stl").write_bytes(content)
    assert np.array_equal(end_of(whorl, USE), clean)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BINARY[:-1], "its header announces 12 triangles, and it has 11"),
        (BINARY[:-50], "cut short"),
        (BINARY[:83], "within the header"),
        (BINARY + BINARY[-50:], "goes on after the 12 triangles"),
        (BINARY[:80] + b"\xff\xff\xff\0", "the limit is 4000000"),
        (BINARY[:96] + b"\0\0\xc0\x7f" + BINARY[100:], "triangle 1 is not finite"),
        (BOX_STL[: BOX_STL.index(b"endsolid")], "cut short"),
        (BOX_STL[:200], "part.stl:"),
        (BOX_STL.replace(b"1.75", b"1,75"), "'1,75' stands where an STL file has a finite number"),
        (BOX_STL.replace(b" endloop", b"vertex 0 0 0\nendloop"), "part.stl:7: 'vertex'"),
        (BOX_STL.decode().encode("utf-16"), "UTF-16"),
        (b"v 0 0 0\n", "'solid'"),
        (b"", "no triangle"),
        (text_stl([[(0, 0, 0), (1, 1, 1), (2, 2, 2)]]), "no triangle with an area"),
    ],
    ids=range(14),
)
def test_a_broken_file_is_refused(whorl, content, message):
    (whorl.folder / "part.stl").write_bytes(content)
    assert message in start(whorl, USE, status=2).stderr
    assert not (whorl.folder / "log.lammps").exists()


@pytest.mark.parametrize(
    ("triangles", "message"),
    [
        (
            [*cuboid(LOW, HIGH), [LOW, LOW, HIGH], [LOW, (LOW + HIGH) / 2, HIGH]],
            "2 of its 14 triangles have no area",
        ),
        (cuboid(1000 * LOW, 1000 * HIGH), "'scale 0.001'"),
        (cuboid(LOW / 1000, HIGH / 1000), "the mesh is 0.00521 across and the box 104"),
        (cuboid(LOW + 50, HIGH + 50), "lies outside the box"),
    ],
)
def test_a_doubtful_mesh_draws_a_warning(whorl, triangles, message):
    assert message in start(whorl, ROOM + mesh(whorl, triangles)).stderr


def test_a_fitting_mesh_draws_none(whorl):
    assert "warning" not in start(whorl, ROOM + mesh(whorl, cuboid(LOW, HIGH))).stderr
