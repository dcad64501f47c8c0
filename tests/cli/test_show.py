"""Pictures of saved states, as Pillow sees them."""

import shutil

import bed
import box
import h5py
import numpy as np
import pytest
import shock
from PIL import Image, ImageSequence
from watched import until, watching

BALLS = ("balls", 30, "--steps", 2, "--device", "cpu")
GREEN = (0, 200, 80)


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


def frames(path):
    with Image.open(path) as image:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]


def plot_and_bar(picture):
    """What lies within the two frames, from the lower left corner."""
    frame = (picture == (92, 96, 106)).all(axis=2)
    uprights = np.flatnonzero(frame.sum(axis=0) > 150)
    left, right, bar = uprights[0], uprights[1], uprights[2]
    top, bottom = np.flatnonzero(frame[:, left:right].all(axis=1))
    inside = picture[bottom - 1 : top : -1].astype(int)
    return inside[:, left + 1 : right], inside[:, bar + 5]


def shares(picture, shape):
    """How far up the colour bar each cell's colour stands."""
    plot, bar = plot_and_bar(picture)
    rows, columns = (
        (np.arange(n) + 0.5) * size // n for n, size in zip(shape, plot.shape[:2], strict=True)
    )
    colours = plot[np.ix_(rows.astype(int), columns.astype(int))]
    return (np.abs(colours[:, :, None] - bar).sum(axis=3).argmin(axis=2) + 0.5) / len(bar)


def state_with(whorl, values, name="a.h5", step=0):
    """A saved state whose first field has these values: hydro's if 2D, else MHD's."""
    run, field = (shock.RUN, "density") if values.ndim == 2 else (box.RUN, "lnrho")
    whorl(*run, "--steps", step, "--save", name)
    with h5py.File(whorl.folder / name, "r+") as file:
        file[f"data/{step}/meshes/{field}"][...] = values
    return name


def ramp(low, high):
    return np.linspace(low, high, 96).reshape(8, 12)


def run_of(whorl, solver):
    if solver == "grains":
        return bed.command_for(whorl, bed.MOVING_BED + "run 5")
    if solver == "discs":
        return bed.command_for(whorl, bed.PLANE + "create_atoms 1 single 2 3 0; run 0")
    return {"hydro": shock.RUN, "mhd": box.RUN, "balls": BALLS}[solver]


@pytest.mark.parametrize(
    ("solver", "options"),
    [
        ("hydro", ""),
        ("hydro", "--field xvel"),
        ("hydro", "--field energy --log --range 0.5:4"),
        ("mhd", ""),
        ("mhd", "--field uux --slice x=11"),
        ("mhd", "--field az --slice y=3 --range -1e-2:1e-2"),
        ("grains", ""),
        ("grains", "--field vz"),
        ("grains", "--field mass --log"),
        ("discs", "--field radius"),
        ("balls", ""),
        ("balls", "--field velocity"),
        ("balls", "--field r --log"),
    ],
)
def test_it_draws_what_the_run_drew(whorl, tmp_path, solver, options):
    whorl(*run_of(whorl, solver), "--save", "a.h5", "--save", "run.png", *options.split())
    assert whorl("show", "a.h5", *options.split()).stdout == "a.png\n"
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "run.png").read_bytes()


@pytest.mark.parametrize(
    ("options", "plane"),
    [
        ([], np.s_[4]),
        (["--slice", "z=0"], np.s_[0]),
        (["--slice", "y=9"], np.s_[:, 9]),
        (["--slice", "x=2"], np.s_[:, :, 2]),
    ],
)
def test_a_slice_has_the_earlier_axis_across(whorl, tmp_path, options, plane):
    values = np.random.default_rng(1).random(box.SHAPE)
    whorl("show", state_with(whorl, values), "--range", "0:1", *options)
    seen = shares(pixels(tmp_path / "a.png"), values[plane].shape)
    np.testing.assert_allclose(seen, values[plane], atol=0.01)


def test_a_slice_of_a_field_larger_than_any_memory(whorl, tmp_path):
    with h5py.File(tmp_path / state_with(whorl, np.zeros(box.SHAPE)), "r+") as file:
        attributes = dict(file["data/0/meshes/lnrho"].attrs)
        del file["data/0/meshes"]
        huge = file.create_dataset(
            "data/0/meshes/lnrho", (10, 10, 10**11), "f8", chunks=(10, 10, 1)
        )
        huge.attrs.update(attributes)
        huge[:, :, 77] = 5
    assert whorl.json("show", "a.h5", "--slice", "x=77")["min"] == 5
    assert whorl.json("show", "a.h5", status=1)["status"] == "no_memory"


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (ramp(2, 6), "", ramp(0, 1)),
        (ramp(-1, 3), "", ramp(1 / 3, 1)),
        (ramp(2, 6), "--range 3:5", ramp(-0.5, 1.5)),
        (10 ** ramp(-3, 2), "--log", ramp(0, 1)),
        (10 ** ramp(-3, 2), "--log --range 0.1:1000", ramp(-0.5, 0.75)),
    ],
)
def test_colours_follow_the_scale(whorl, tmp_path, values, options, expected):
    whorl("show", state_with(whorl, values), *options.split())
    seen = shares(pixels(tmp_path / "a.png"), values.shape)
    np.testing.assert_allclose(seen, expected.clip(0, 1), atol=0.01)


def test_what_has_no_logarithm_gets_the_lowest_colour(whorl, tmp_path):
    values = 10 ** ramp(0, 2)
    values[3, :2] = 0, -4
    assert "down to -4" in whorl("show", state_with(whorl, values), "--log").stderr
    seen = shares(pixels(tmp_path / "a.png"), values.shape)
    np.testing.assert_allclose(seen, np.log10(values.clip(min=1)) / 2, atol=0.01)
    assert "no value above 0" in whorl("show", "a.h5", "--log", "--field", "xvel", status=2).stderr


@pytest.mark.parametrize("options", [[], ["--log"]])
def test_what_is_not_finite_is_green_and_outside_the_range(whorl, tmp_path, options):
    values = ramp(1, 2)
    values[2, 3:6] = np.nan, np.inf, -np.inf
    result = whorl.json("show", state_with(whorl, values), *options)
    assert (result["min"], result["max"]) == (1, 2)
    plot, _ = plot_and_bar(pixels(tmp_path / "a.png"))
    assert (plot == GREEN).all(axis=2).mean() == pytest.approx(3 / 96)


def test_an_animation_goes_by_step_and_has_one_scale(whorl, tmp_path):
    states = {10: ramp(3, 5), 2: ramp(1, 2), 9: ramp(2, 3)}
    names = [state_with(whorl, values, f"s_{step}.h5", step) for step, values in states.items()]
    result = whorl.json("show", *names, "--out", "out", "--fps", 4)
    assert (result["pictures"], result["series"]["step"]) == (["out/s.png"], [2, 9, 10])
    with Image.open(tmp_path / "out/s.png") as film:
        assert (film.info["duration"], film.info["loop"]) == (250, 0)
        film.verify()

    whorl("show", "s_*.h5", "--save", "each/*.png")
    for step, frame in zip(sorted(states), frames(tmp_path / "out/s.png"), strict=True):
        np.testing.assert_allclose(shares(frame, (8, 12)), (states[step] - 1) / 4, atol=0.01)
        assert np.array_equal(frame, pixels(tmp_path / f"each/{step}.png"))


def test_the_frames_have_room_for_the_largest_box(whorl, tmp_path):
    bed.run(whorl, bed.MOVING_BED + "run 2", "--save", "s*.h5", "--every", 2)
    with h5py.File(tmp_path / "s2.h5", "r+") as file:
        file["data/2/particles/grains"].attrs["whorlBoxHigh"] = [4, 4, 40]
    whorl("show", "s0.h5", "s2.h5")
    whorl("show", "s0.h5")
    first, last = frames(tmp_path / "s.png")
    assert first.shape == last.shape
    assert first.shape[1] < 0.6 * pixels(tmp_path / "s0.png").shape[1]
    assert not np.array_equal(first, last)


def test_a_state_that_names_no_fields_shows_its_datasets(whorl, tmp_path):
    whorl(*run_of(whorl, "grains"), "--save", "a.h5", "--save", "run.png", "--field", "velocity")
    with h5py.File(tmp_path / "a.h5", "r+") as file:
        species = file["data/5/particles/grains"]
        for name in ("whorlFields", "whorlSignedFields", "whorlDimensions"):
            del species.attrs[name]
        species.visititems(lambda _, item: item.attrs.pop("whorlColumn", None) and None)
    whorl("show", "a.h5", "--field", "velocity")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "run.png").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "FILE is required"),
        ("absent.h5", "absent.h5: cannot read a saved state: No such file"),
        ("none_*.h5", "none_*.h5: cannot read a saved state: No such file"),
        ("flat.xdmf", "flat.xdmf: cannot read a saved state: Not an HDF5 file"),
        ("flat.h5 --field densty", "did you mean density"),
        ("flat.h5 --slice z=0", "only a 3D grid"),
        ("box.h5 --slice z=8", "from 0 to 7"),
        ("box.h5 --slice x=-1", "from 0 to 11"),
        ("box.h5 --slice w=1", "such as z=0"),
        ("box.h5 --slice z=0.5", "such as z=0"),
        ("flat.h5 --range 1", "LOW:HIGH"),
        ("flat.h5 --range 0:inf", "finite"),
        ("flat.h5 --range 2:1", "less than"),
        ("flat.h5 --range 0:1 --log", "above 0"),
        ("flat.h5 --port 8000", "add --view"),
        ("flat.h5 --view --log", "add --save NAME.png"),
        ("flat.h5 --view --field densty", "did you mean density"),
        ("flat.h5 --fps 61", "at most 60"),
        ("flat.h5 --save a.gif", "use .png"),
        ("flat.h5 --save */a.png", "* may stand once"),
        ("flat.h5 box.h5", "not of one run"),
        ("flat.h5 flat.h5", "both hold step 0"),
        ("state0.png", "overwrite the input state0.png"),
        ("state0.png --save state*.png", "overwrite the input state0.png"),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(whorl, tmp_path, arguments, message):
    whorl(*shock.RUN, "--steps", 0, "--save", "flat.h5")
    if "box" in arguments:
        whorl(*box.RUN, "--steps", 0, "--save", "box.h5")
    shutil.copy(tmp_path / "flat.h5", tmp_path / "state0.png")
    before = shock.contents(tmp_path)
    assert message in whorl.json("show", *arguments.split(), status=2)["error"]
    assert shock.contents(tmp_path) == before


def test_states_of_different_numbers_of_balls_are_not_of_one_run(whorl):
    whorl(*BALLS, "--save", "state_2.h5")
    whorl("balls", 40, "--steps", 1, "--device", "cpu", "--save", "state_1.h5")
    error = whorl.json("show", "state_*.h5", status=2)["error"]
    assert "not of one run: the first has 40 balls" in error


@pytest.mark.parametrize(
    ("solver", "place", "attribute", "value", "message"),
    [
        ("hydro", "/", "whorlFormat", 2, "format 2, from a newer Whorl"),
        ("hydro", "/", "whorlFormat", None, "not from Whorl's --save"),
        ("hydro", "data/0", "time", None, "time is missing"),
        ("hydro", "data/0/meshes/energy", "gridSpacing", [1, 0], "gridSpacing cannot be 0"),
        ("hydro", "data/0/meshes/energy", "gridSpacing", [1, 1], "different grids"),
        ("hydro", "data/0/meshes/xvel", "position", [0], "xvel: position is not 2 finite"),
        ("grains", "data/0/particles/grains", "whorlBoxLow", [0, np.nan, 0], "not 3 finite"),
    ],
)
def test_an_altered_file_is_refused(whorl, tmp_path, solver, place, attribute, value, message):
    whorl(*run_of(whorl, solver), "--steps", 0, "--save", "a.h5")
    with h5py.File(tmp_path / "a.h5", "r+") as file:
        del file[place].attrs[attribute]
        if value is not None:
            file[place].attrs[attribute] = value
    assert message in whorl("show", "a.h5", status=2).stderr


def test_a_file_that_is_cut_short_spoils_no_earlier_picture(whorl, tmp_path):
    whorl(*shock.RUN, "--save", "s*.h5", "--every", 5)
    (tmp_path / "s10.h5").write_bytes((tmp_path / "s10.h5").read_bytes()[:-100])
    (tmp_path / "s.png").write_text("old")
    assert (
        "s10.h5: cannot read a saved state: File has been truncated"
        in whorl("show", "s*.h5", status=2).stderr
    )
    assert (tmp_path / "s.png").read_text() == "old"


def test_flat_particles_have_two_components_and_keep_all_records_in_the_state(whorl, tmp_path):
    whorl(*BALLS, "--save", "a.h5", "--save", "a.csv")
    assert (tmp_path / "a.csv").read_text().startswith("r,x,y,vx,vy\n")
    with h5py.File(tmp_path / "a.h5") as file:
        balls = file["data/2/particles/balls"]
        assert list(balls["position"]) == list(balls["positionOffset"]) == ["x", "y"]
        assert set(balls["colour"]) == {"red", "green", "blue"}
    assert "own colours have no scale" in whorl("show", "a.h5", "--log", status=2).stderr


def test_vtk_reads_flat_particles(whorl, tmp_path):
    xdmf = pytest.importorskip("vtkmodules.vtkIOXdmf2", reason="needs PyPI's VTK, which has XDMF")
    whorl(*BALLS, "--save", "a.h5", "--save", "a.csv")
    _, x, y, vx, vy = np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1).T
    reader = xdmf.vtkXdmfReader()
    reader.SetFileName(str(tmp_path / "a.xdmf"))
    reader.Update()
    cloud = reader.GetOutputDataObject(0)
    assert np.array_equal(memoryview(cloud.GetPoints().GetData()), np.c_[x, y, 0 * x])
    assert np.array_equal(
        memoryview(cloud.GetPointData().GetArray("velocity")), np.c_[vx, vy, 0 * x]
    )


def test_the_page_plays_a_series_in_a_loop_until_it_is_quit(whorl, tmp_path):
    names = [state_with(whorl, ramp(step, 20), f"s{step}.h5", step) for step in (10, 2, 9)]
    before = shock.contents(tmp_path)
    with watching(whorl, "show", *names, "--view", device=None) as run:
        for _ in range(4):
            header, values = run.frame()
            step = header["step"]
            np.testing.assert_array_equal(values, ramp(step, 20).astype("f4").ravel())
            run.command("step")
            until(lambda following={2: 9, 9: 10, 10: 2}[step]: run.step() == following)
        held = run.command("resume")["step"]
        until(lambda: run.step() != held)
        run.command("quit")
        assert run.result()["status"] == "ok"
    assert shock.contents(tmp_path) == before


def test_the_page_stays_open_on_one_state_and_has_any_slice_of_it(whorl):
    values = np.random.default_rng(1).random(box.SHAPE).astype("f4")
    with watching(whorl, "show", state_with(whorl, values), "--view", device=None) as run:
        for normal in range(3):
            _, seen = run.frame(normal=normal, plane=3)
            np.testing.assert_array_equal(seen, values.take(3, axis=2 - normal).ravel())
        run.command("quit")
        assert run.result()["pictures"] == []


def test_the_page_begins_with_the_chosen_field_and_saves_what_it_shows(whorl, tmp_path):
    whorl(*BALLS, "--save", "a.h5")
    arguments = ("show", "a.h5", "--view", "--field", "vx", "--range", "-1:1", "--save", "a.png")
    with watching(whorl, *arguments, device=None) as run:
        assert run.scene()["fields"][:2] == ["vx", "colour"]
        assert run.frame()[1].size == 30 * 5
        whorl("show", run.command("snapshot")["saved"], "--range", "-1:1", "--save", "b.png")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
