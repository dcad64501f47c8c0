"""`whorl label` on masks and points."""

import gzip
import itertools

import h5py
import numpy as np
import pytest
from PIL import Image
from plain_search import flood, smallest_reachable

MASK = np.random.default_rng(3).choice([0, 1, 2], (5, 7, 9), p=[0.6, 0.3, 0.1]).astype(np.uint8)


def labels_of(whorl, file, *options):
    whorl("label", file, *options, "--verify", "--save", "labels.npy")
    return np.load(whorl.folder / "labels.npy")


def saved(whorl, array):
    np.save(whorl.folder / "input.npy", array)
    return "input.npy"


@pytest.mark.parametrize("kind", ["bool", "i1", "<u2", ">i2", ">u4", "<i8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_mask_may_have_any_integer_type_and_order(whorl, kind, order):
    mask = MASK.astype(kind, order=order)
    np.testing.assert_array_equal(labels_of(whorl, saved(whorl, mask)), flood(mask))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--connectivity", 18], flood(MASK, reach=2)),
        (["--connectivity", 26, "--periodic", "all"], flood(MASK, reach=3, periodic=(0, 1, 2))),
        (["--periodic", "0,2"], flood(MASK, periodic=(0, 2))),
        (["--binary"], flood(MASK != 0)),
        (["--threshold", 1], flood(MASK > 1)),
    ],
)
def test_options_say_which_cells_join(whorl, options, expected):
    np.testing.assert_array_equal(labels_of(whorl, saved(whorl, MASK), *options), expected)


def test_real_values_need_a_threshold(whorl):
    field = np.random.default_rng(4).normal(size=(12, 40)).astype(np.float32)
    field[3, 3] = np.nan
    file = saved(whorl, field)
    assert "--threshold" in whorl("label", file, status=2).stderr
    labels = labels_of(whorl, file, "--threshold", -0.1, "--connectivity", 8)
    np.testing.assert_array_equal(labels, flood(field > -0.1, reach=2))


@pytest.mark.parametrize("compression", [None, "tiff_lzw", "tiff_adobe_deflate"])
def test_a_tiff_stack_is_a_volume(whorl, compression):
    first, *others = (Image.fromarray(plane.astype(np.uint16) * 300) for plane in MASK)
    first.save(whorl.folder / "a.tif", save_all=True, append_images=others, compression=compression)
    np.testing.assert_array_equal(labels_of(whorl, "a.tif"), flood(MASK))


def test_a_dataset_must_be_named_only_among_several(whorl):
    with h5py.File(whorl.folder / "a.h5", "w") as file:
        file.create_dataset("scan/mask", data=MASK != 0, compression="gzip")
    np.testing.assert_array_equal(labels_of(whorl, "a.h5"), flood(MASK != 0))
    with h5py.File(whorl.folder / "a.h5", "a") as file:
        file["slice"] = MASK[0]
    message = whorl("label", "a.h5", status=2).stderr
    assert "--dataset" in message
    assert "scan/mask" in message
    np.testing.assert_array_equal(labels_of(whorl, "a.h5", "--dataset", "slice"), flood(MASK[0]))


def test_an_array_may_be_packed_but_not_cut_short(whorl):
    data = (whorl.folder / saved(whorl, MASK)).read_bytes()
    (whorl.folder / "a.npy.gz").write_bytes(gzip.compress(data))
    np.testing.assert_array_equal(labels_of(whorl, "a.npy.gz"), flood(MASK))
    (whorl.folder / "cut.npy").write_bytes(data[:-1])
    message = whorl("label", "cut.npy", status=2).stderr
    assert "cut.npy" in message
    assert "breaks off at byte" in message


def test_regions_are_those_kept_and_whole_across_a_periodic_face(whorl):
    mask = np.zeros((4, 10), np.uint8)
    mask[0, 4] = mask[1, [8, 9, 0]] = mask[3, 3:5] = 1
    options = ["--periodic", 1, "--min-size", 2, "--regions", "regions.csv"]
    labels = labels_of(whorl, saved(whorl, mask), *options)
    assert (labels[0, 4], labels[1, 0], labels[3, 3]) == (0, 1, 2)
    head, *rows = (whorl.folder / "regions.csv").read_text().splitlines()
    assert head == "label,size,centroid_0,centroid_1,low_0,low_1,high_0,high_1"
    expected = [[1, 3, 1, 9, 1, 8, 1, 0], [2, 2, 3, 3.5, 3, 3, 3, 4]]
    assert np.loadtxt(rows, delimiter=",").tolist() == expected


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("periodic", [False, True])
def test_points_within_the_link_length_are_friends(whorl, axes, periodic):
    points = np.random.default_rng(axes).uniform(0, 5, (150, axes))
    length = 0.25 * axes

    def distance(a, b):
        step = points[a] - points[b]
        return np.linalg.norm(step - periodic * 5 * np.round(step / 5))

    pairs = [pair for pair in itertools.combinations(range(150), 2) if distance(*pair) <= length]
    options = ["--link-length", length, *(["--box", 5, "--periodic", "all"] * periodic)]
    labels = labels_of(whorl, saved(whorl, points), *options)
    assert labels.tolist() == list(smallest_reachable(range(150), pairs).values())
