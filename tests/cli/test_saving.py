"""Saved files, as the programs that people open them with see them."""

import json
import shutil
import time
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from shock import DECK, RUN, SHAPES, contents, saved_fields


def test_a_state_follows_openpmd(whorl, tmp_path):
    result = whorl.json(*RUN, "end_step=7", "--save", "a.h5")
    with h5py.File(tmp_path / "a.h5") as file:
        attributes = {name: np.asarray(value).item() for name, value in file.attrs.items()}
        assert json.loads(attributes.pop("whorlTraits"))["numbers"] == [["gamma", 1.4]]
        assert attributes == {
            "openPMD": b"1.1.0",
            "openPMDextension": 0,
            "basePath": b"/data/%T/",
            "meshesPath": b"meshes/",
            "iterationEncoding": b"groupBased",
            "iterationFormat": b"/data/%T/",
            "software": b"Whorl",
            "softwareVersion": whorl("--version").stdout.split()[1].encode(),
            "whorlFormat": 1,
            "whorlInput": DECK.read_bytes(),
            "whorlOverrides": b"end_step=7\n",
        }
        step = file["data/7"]
        assert dict(step.attrs) == {"time": result["time"], "dt": result["dt"][-1], "timeUnitSI": 1}
        assert {name: field.shape for name, field in step["meshes"].items()} == SHAPES
        for name, position in [("density", 0.5), ("xvel", 0)]:
            attributes = step["meshes"][name].attrs
            assert list(attributes["axisLabels"]) == [b"y", b"x"]
            assert list(attributes["gridSpacing"]) == [0.25, 0.5]
            assert list(attributes["gridGlobalOffset"]) == [2, -1]
            assert list(attributes["position"]) == [position, position]


def test_fields_lie_in_y_x_order(whorl, tmp_path):
    whorl(*RUN, "--steps", 0, "--save", "a.h5")
    expected = np.full(SHAPES["density"], 0.25)
    expected[:4, :4] = 1
    assert np.array_equal(saved_fields(tmp_path / "a.h5")["density"], expected)


def test_the_same_run_saves_the_same_bytes(whorl, tmp_path):
    whorl(*RUN, "--save", "a.h5")
    time.sleep(1.1)  # HDF5's time stamps count seconds.
    whorl(*RUN, "--save", "b.h5")
    assert (tmp_path / "a.h5").read_bytes() == (tmp_path / "b.h5").read_bytes()


def test_the_xdmf_file_points_at_each_field(whorl, tmp_path):
    result = whorl.json(*RUN, "--out", "out", "--save", "R&D <1>.h5")
    grid = ElementTree.parse(tmp_path / "out/R&D <1>.xdmf").find("Domain/Grid")
    assert float(grid.find("Time").get("Value")) == result["time"]
    assert grid.find("Topology").get("Dimensions") == "2 9 13"
    assert [item.text for item in grid.find("Geometry")] == ["0 2 -1", "0.5 0.25 0.5"]
    for name, centre, shape, layers in [
        ("energy", "Cell", "1 8 12", 1),
        ("xvel", "Node", "2 9 13", 2),
    ]:
        attribute = grid.find(f"Attribute[@Name='{name}']")
        assert (attribute.get("Center"), attribute[0].get("Dimensions")) == (centre, shape)
        sources = [item.text for item in attribute.iterfind(".//DataItem[@Format='HDF']")]
        assert sources == layers * [f"./R&D <1>.h5:/data/10/meshes/{name}"]


@pytest.mark.parametrize("stem", ["a", " two words", "R&D <1>", "12:30", "Wirbelstraße"])
def test_vtk_reads_a_state_through_its_xdmf_file(whorl, tmp_path, stem):
    xdmf = pytest.importorskip("vtkmodules.vtkIOXdmf2", reason="needs PyPI's VTK, which has XDMF")
    whorl(*RUN, "--out", "first", "--save", f"{stem}.h5")
    folder = (tmp_path / "first").rename(tmp_path / "moved")
    reader = xdmf.vtkXdmfReader()
    reader.SetFileName(str(folder / f"{stem}.xdmf"))
    reader.Update()
    grid = reader.GetOutputDataObject(0)
    assert grid.GetDimensions() == (13, 9, 2)
    assert grid.GetBounds() == (-1, 5, 2, 4, 0, 0.5)
    for name, values in saved_fields(folder / f"{stem}.h5").items():
        data, layers = (grid.GetPointData(), 2) if "vel" in name else (grid.GetCellData(), 1)
        assert np.array_equal(memoryview(data.GetArray(name)), np.tile(values.ravel(), layers))


def test_a_series_has_the_first_step_each_multiple_and_the_last(whorl, tmp_path):
    whorl(*RUN, "--out", "out", "--every", 4, "--save", "deep/s*.h5", "--save", "final.h5")
    series = tmp_path / "out/deep"
    assert contents(series) == {
        f"s{n}.{suffix}" for n in (0, 4, 8, 10) for suffix in ("h5", "xdmf")
    }
    with h5py.File(series / "s4.h5") as file:
        assert file.attrs["iterationEncoding"] == b"fileBased"
        assert file.attrs["iterationFormat"] == b"s%T.h5"

    whorl(*RUN, "--steps", 4, "--save", "four.h5")
    np.testing.assert_equal(saved_fields(series / "s4.h5"), saved_fields(tmp_path / "four.h5"))
    np.testing.assert_equal(saved_fields(series / "s10.h5"), saved_fields(series / "../final.h5"))


def test_an_absolute_save_ignores_out(whorl, tmp_path):
    whorl(*RUN, "--out", "out", "--save", tmp_path / "a.h5")
    assert (tmp_path / "a.h5").exists()


def test_a_picture_shows_the_chosen_field(whorl, tmp_path):
    image_io = pytest.importorskip("vtkmodules.vtkIOImage", reason="VTK is not installed")

    def commonest_colour(*options):
        whorl(*RUN, "--steps", 0, "--save", "a.png", *options)
        reader = image_io.vtkPNGReader()
        reader.SetFileName(str(tmp_path / "a.png"))
        reader.Update()
        pixels = np.array(memoryview(reader.GetOutput().GetPointData().GetScalars()))
        colours, counts = np.unique(pixels[pixels.min(axis=1) < 255], axis=0, return_counts=True)
        return colours[counts.argmax()]

    assert commonest_colour().max() < 64  # thin gas, at the dark end of the scale
    assert commonest_colour("--field", "xvel").min() > 224  # gas at rest, neutral


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("deck.h5", ["--save", "./deck.h5"]),
        ("deck.h5", ["--out", "new", "--save", "../deck.h5"]),
        ("deck.xdmf", ["--save", "deck.h5"]),
        ("deck8.png", ["--save", "deck*.png", "--every", 4]),
    ],
)
def test_a_save_never_overwrites_the_input(whorl, tmp_path, name, save):
    shutil.copy(DECK, tmp_path / name)
    assert "overwrite the input" in whorl("run", name, *save, status=2).stderr
    assert contents(tmp_path) == {name}


def test_a_series_never_overwrites_the_initial_state(whorl):
    series = ("--save", "s*.h5", "--every", 5)
    whorl(*RUN, *series, "--save", "start.h5")
    assert "overwrite" in whorl(*RUN, *series, "--initial", "s10.h5", status=2).stderr
    whorl(*RUN, *series, "--initial", "start.h5")
