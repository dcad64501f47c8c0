"""Structures of cells."""

import numpy as np
import pytest
from analyses import QUICKLY, curl, events, renumbered, saved, table, wrapped_labels
from box import BOX
from cases import DYED, PLUME, centres, written
from devices import usable_devices
from outputs import answers_in, differing, files_in
from PIL import Image
from scipy import ndimage
from shock import DECK

STILL = """
grid = { cells = [23, 14, 17], size = [2.3, 2.8, 1.7], origin = -1 }
fields = { c = "scalar" }
time = { steps = 0, dt = 1 }
equations = { c = "0" }
initial = { c = "noise(1)" }
"""
MHD = ("run", BOX, "AC_ngrid={18,13,16}", "LFORCING=1", "LSHOCK=1", "AC_max_steps=11")
SHEETS = ("--find", "norm(curl(u)) > 1.2 * rms(curl(u))")


def find(whorl, *arguments):
    result = whorl.json(*arguments, *QUICKLY, "--save", "last.h5")
    return result, saved(whorl.folder / "last.h5"), table(whorl.folder, "structures")


@pytest.mark.parametrize("walls", ["", "y", "xyz"])
@pytest.mark.parametrize(
    ("cells", "connectivity", "reach", "level"),
    [
        ([23, 14, 17], 6, 1, 0.45),
        ([23, 14, 17], 18, 2, 0.75),
        ([23, 14, 17], 26, 3, 0.83),
        ([70, 31], 4, 1, -0.1),
        ([70, 31], 8, 2, 0.25),
    ],
)
def test_labels_are_scipy_s_on_any_ranks(whorl, cells, connectivity, reach, level, walls):
    axes = "xyz"[: len(cells)]
    sides = [f"boundaries.c.{axis}=symmetric" for axis in walls if axis in axes]
    run = ("run", written(whorl, STILL), f"grid.cells={cells}", "grid.size=1", *sides)
    run += ("--find", f"c > {level}", "--connectivity", connectivity)
    result, fields, rows = find(whorl, *run)
    labels = wrapped_labels(fields["c"] > level, reach, [axis not in walls for axis in axes[::-1]])
    assert (fields["structure"] == labels).all()
    assert result["structures"] == labels.max() > 20
    assert (rows["size"] == np.bincount(labels.ravel())[1:]).all()
    assert (rows["peak"] == ndimage.maximum(fields["c"], labels, rows["structure"])).all()

    alone = files_in(whorl.folder)
    whorl.on(4)(*run, *QUICKLY, "--save", "last.h5", "--decomposition", "2x2")
    assert differing(alone, files_in(whorl.folder)) == []


def test_measures_are_scipy_s_between_walls(whorl):
    case = (written(whorl, STILL), "boundaries.c=symmetric")
    _, fields, rows = find(whorl, "run", *case, "--find=c < -0.3", "--weight=c * x", "--min-size=2")
    labels, _ = ndimage.label(fields["c"] < -0.3)
    labels = renumbered(np.where(np.bincount(labels.ravel())[labels] >= 2, labels, 0))
    assert (fields["structure"] == labels).all()
    index = rows["structure"]
    masses = ndimage.sum_labels(fields["c"] * centres(23, 2.3, -1), labels, index) * 0.002
    np.testing.assert_allclose(rows["mass"], masses, atol=1e-15)
    assert (rows["peak"] == ndimage.minimum(fields["c"], labels, index)).all()
    middles = np.array(ndimage.center_of_mass(labels > 0, labels, index))
    for n, (axis, spacing) in enumerate(zip("zyx", (0.1, 0.2, 0.1), strict=True)):
        lengths = np.array([box[n].stop - box[n].start for box in ndimage.find_objects(labels)])
        np.testing.assert_allclose(rows[axis], -1 + (middles[:, n] + 0.5) * spacing, atol=1e-14)
        np.testing.assert_allclose(rows[f"extent_{axis}"], lengths * spacing)
        assert (rows[f"spans_{axis}"] == (lengths == labels.shape[n])).all()
        assert rows[f"spans_{axis}"].any()


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        # A box around the corner.
        (
            "mod(x + 3, 20) < 4 and mod(y + 1, 12) < 6",
            {"size": 24, "x": 19, "y": 2, "extent_x": 4, "extent_y": 6, "spans_x": 0},
        ),
        # A band that meets itself.
        ("mod(y + 2, 12) < 3", {"y": 11.5, "extent_x": 20, "spans_x": 1, "spans_y": 0}),
        # A stair that is longer than the box, and does not.
        (
            "(y < 1 and x > 5) or (1 < y < 4 and x > 19) or (3 < y < 4 and x < 9)",
            {"size": 27, "extent_x": 24, "spans_x": 0},
        ),
    ],
)
def test_measures_across_periodic_faces(whorl, ranks, shape, expected):
    grid = ("grid.cells=[20,12]", "grid.size=[20,12]", "grid.origin=0")
    _, _, rows = find(whorl.on(ranks), "run", written(whorl, STILL), *grid, "--find", shape)
    assert {name: rows[name].item() for name in expected} == expected


def test_a_line_has_structures_too(whorl):
    grid = ("grid.cells=[40]", "grid.size=40", "grid.origin=0")
    _, _, rows = find(whorl, "run", written(whorl, STILL), *grid, "--find", "mod(x + 2, 20) < 6")
    assert (list(rows["x"]), list(rows["mass"])) == ([1, 21], [6, 6])


@pytest.mark.parametrize("ranks", [1, 3])
def test_two_blobs_merge_and_split(whorl, ranks):
    """They meet on the periodic face and pass through each other. A third comes and goes."""
    case = """
    grid = { cells = [96, 48], size = [12, 6], order = 4 }
    fields = { a = "scalar", b = "scalar" }
    time = { end = 5, dt = 0.05 }
    equations = { a = "-ddx(a)", b = "ddx(b)" }
    initial.a = "exp(-(x - 9.5)^2 / 0.8 - (y - 2)^2)"
    initial.b = "exp(-(x - 2.5)^2 / 0.4 - (y - 2)^2)"
    """
    visitor = "(0.4 < t < 1.1 and norm([x - 6, y - 5]) < 0.5)"
    run = ("run", written(whorl, case), "--find", f"a + b > 0.5 or {visitor}", "--every", 5)
    result, _, rows = find(whorl.on(ranks), *run)
    assert events(whorl.folder) == [
        ("birth", 3, 0),
        ("death", 3, 0),
        ("merger", 2, 1),
        ("split", 4, 2),
    ]
    counts = result["looks"]["structures"]
    assert (counts[0], counts[3], counts[10], counts[-1], result["structures"]) == (2, 3, 1, 2, 2)
    assert sum(result["looks"]["mergers"]) == sum(result["looks"]["splits"]) == 1
    larger = rows["x"][rows["structure"] == 2]
    assert (larger[0], larger[-1]) == pytest.approx((9.5, 2.5), abs=0.02)


def test_events_follow_from_the_saved_labels(whorl):
    whorl(*MHD, *SHEETS, *QUICKLY, "--every", 6, "--save", "s*.h5")
    found = table(whorl.folder, "events")
    for step in (6, 12):
        old, new = (saved(whorl.folder / f"s{n}.h5")["structure"] for n in (step - 6, step))
        both = (old > 0) & (new > 0)
        pairs, sizes = np.unique([new[both], old[both]], axis=1, return_counts=True)
        expected = {("birth", n, 0, 0) for n in set(new[new > 0]) - set(pairs[0])}
        expected |= {("death", n, 0, 0) for n in set(old[old > 0]) - set(pairs[1])}
        for (now, earlier), size in zip(pairs.T, sizes, strict=True):
            for event, kin in (("merger", pairs[0] == now), ("split", pairs[1] == earlier)):
                assert now != earlier or size == sizes[kin].max()
                if now != earlier and kin.sum() > 1:
                    expected.add((event, now, earlier, size))
        columns = [found[name][found["step"] == step] for name in list(found)[2:]]
        assert set(zip(*columns, strict=True)) == expected != set()


def test_mhd_has_its_own_words_and_is_left_alone(whorl):
    plain = whorl.json(*MHD, *QUICKLY, "--save", "plain.h5")
    result, fields, rows = find(whorl, *MHD, *SHEETS)
    assert result["series"] == plain["series"]
    assert all((fields[k] == v).all() for k, v in saved(whorl.folder / "plain.h5").items())
    spin = curl([fields[f"uu{c}"] for c in "xyz"], (0.5, 0.625, 0.75))
    strength = np.sqrt((spin**2).sum(axis=0))
    labels = wrapped_labels(strength > 1.2 * np.sqrt((strength**2).mean()), 1, [True] * 3)
    assert (fields["structure"] == labels).all()
    masses = ndimage.sum_labels(np.exp(fields["lnrho"]), labels, rows["structure"])
    np.testing.assert_allclose(rows["mass"], masses * 0.5 * 0.625 * 0.75, rtol=1e-14)


@pytest.mark.parametrize(
    ("run", "field", "periodic"),
    [
        (MHD, "bfieldy", [True] * 3),
        ((*MHD, "--precision", "single", "z_boundary=walls"), "shock", [False, True, True]),
        (("run", DYED), "current", [True] * 3),
        (("run", PLUME), "source", [False, True]),
        (("run", DECK), "density", [False] * 2),
    ],
)
def test_any_saved_field_is_labelled_as_scipy_does(whorl, run, field, periodic):
    _, fields, _ = find(whorl, *run, "--find", f"{field} > mean({field})")
    labels = wrapped_labels(fields[field] > fields[field].mean(), 1, periodic)
    assert (fields["structure"] == labels).all()
    assert labels.any()


def test_hydro_s_velocity_is_that_of_the_cell_and_needs_no_compiler(whorl, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    condition = "u.x > 0.2 * max(u.x) and pressure > 0"
    _, fields, rows = find(whorl.on(3), "run", DECK, "x_cells=40", "--find", condition)
    nodes = fields["xvel"]
    cells = (nodes[:-1, :-1] + nodes[:-1, 1:] + nodes[1:, :-1] + nodes[1:, 1:]) / 4
    assert (fields["structure"] == ndimage.label(cells > 0.2 * cells.max())[0]).all()
    assert rows["peak"].max() == cells.max()


ALL = (*SHEETS, "--profile", "y:u.x", "--histogram", "div(u)", "--every", 4)


@pytest.mark.parametrize("run", [MHD, ("run", PLUME), ("run", DECK, "x_cells=40", "y_cells=30")])
def test_the_same_files_on_any_device_and_ranks_and_after_a_resume(whorl, run):
    def outputs(folder):
        files = files_in(whorl.folder / folder)
        ours = ("structures", "events", "profile", "histogram", "last")
        return {name: content for name, content in files.items() if name.startswith(ours)}

    run = (*run, *ALL, "--save", "last.h5", "--save", "last.png", "--threads", 2, "--tuning", "off")
    whole = whorl.json(*run, "--steps", 11, "--device", "cpu:baseline", "--out", "whole")
    for device in usable_devices():
        whorl(*run, "--steps", 11, "--device", device, "--out", device)
        assert differing(outputs("whole"), outputs(device)) == [], device
    for ranks, steps in [(3, 0), (1, 4), (2, 6), (3, 11)]:
        parts = whorl.on(ranks).json(
            *run, *QUICKLY[:2], "--steps", steps, "--resume", "--out", "parts"
        )
    assert differing(outputs("whole"), outputs("parts")) == []
    assert answers_in(parts)["looks"] == whole["looks"]
    assert whole["looks"]["step"] == [0, 4, 8, 11]


def test_an_analysis_may_begin_at_a_checkpoint(whorl):
    whorl(*MHD, *QUICKLY, "--steps", 4, "--resume")
    assert whorl.json(*MHD, *QUICKLY, *ALL, "--resume")["looks"]["step"] == [4, 8, 12]


@pytest.mark.parametrize(
    "run", [(*MHD, "--spectrum", "magnetic"), ("run", PLUME), ("run", DECK, "--steps", 8)]
)
def test_saved_states_give_what_the_run_did(whorl, run):
    asked = (*ALL[:-2], *(run[-2:] if "--spectrum" in run else ()), "--save", "p*.png")
    run = run[:-2] if "--spectrum" in run else run
    whorl(*run, *asked, *QUICKLY, "--every", 4, "--out", "during")
    whorl(*run, *QUICKLY, "--every", 4, "--save", "s*.h5")
    whorl("analyse", "s*.h5", *asked, *QUICKLY[:4], "--out", "after")
    during, after = (files_in(whorl.folder / name) for name in ("during", "after"))
    assert "structures.csv" in after
    assert differing(after, {name: during[name] for name in after}) == []


def test_each_structure_has_its_colour(whorl):
    grid = ("grid.cells=[40,40]", "grid.size=40", "grid.origin=0")
    stripes = ("--find", "mod(x, 10) < 4", "--save", "p.png")
    whorl("run", written(whorl, STILL), *grid, *stripes, *QUICKLY)
    picture = np.array(Image.open(whorl.folder / "p.png").convert("RGB"))
    _, counts = np.unique(picture[len(picture) // 2 + 30], axis=0, return_counts=True)
    assert list(counts).count(96) == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--find", "density >"), "--find: the formula ends"),
        (("--find", "densty > 1"), "did you mean density?"),
        (("--find", "density"), "must be a condition"),
        (("--find", "u > 1"), "this is a vector"),
        (("--find", "density > 1", "--connectivity", 26), "in 2D has no connectivity 26"),
        (("--find", "density > 1", "--link-length", 1), "for particles"),
        (("--find", "density > 1", "--weight", "u"), "the weight must be a scalar"),
        (("--find", "density > 1", "--save", "p.png", "--log"), "have no scale"),
        (("--find", "ddy(density) > 1", "y_cells=1"), "need at least 2 cells along y"),
        (("--min-size", 3), "add --find"),
        (("--spectrum", "density"), "a spectrum needs a periodic box, and this one has walls"),
        (("--profile", "density"), "begins with its axis"),
        (("--profile", "z:density"), "no axis z"),
        (("--profile", "x:density", "--profile", "y:density"), "put NAME="),
        (("--profile", "x:density", "--save", "profile_density.png"), "profile_density.png"),
        (("--histogram", "2:1:density"), "the lower first"),
        (("--histogram", "0:density"), "bins must be"),
    ],
)
def test_a_bad_analysis_is_refused_before_anything_is_written(whorl, arguments, cause):
    assert cause in whorl("run", DECK, *arguments, *QUICKLY, status=2).stderr
    assert not list(whorl.folder.iterdir())


@pytest.mark.parametrize("device", [name for name in usable_devices() if name != "cpu"])
def test_a_grid_so_large_that_a_gpu_compiles_its_formulas(whorl, device):
    run = ("run", written(whorl, STILL), "grid.cells=[2048,1024]", "grid.size=1", "--min-size", 3)
    run += ("--find", "hessian(c).xy > 1e6", "--weight", "c^2")
    for name in ("cpu", device):
        assert whorl.json(*run, "--device", name, "--out", name)["structures"] > 0
    assert differing(*(files_in(whorl.folder / name) for name in ("cpu", device))) == []
