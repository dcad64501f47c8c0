"""Labels against SciPy's."""

import numpy as np
import pytest
from scipy import ndimage, sparse, spatial
from scipy.sparse import csgraph

import whorl


def random_edges(seed, vertices=300, count=200):
    return np.random.default_rng(seed).integers(0, vertices, (count, 2))


def matrix_of(edges, vertices=300):
    return sparse.coo_array((np.ones(len(edges)), tuple(edges.T)), (vertices, vertices))


def firsts_of(matrix):
    labels = csgraph.connected_components(matrix)[1]
    return np.unique(labels, return_index=True)[1][labels]


@pytest.mark.parametrize("kind", ["int16", "int32", "int64"])
@pytest.mark.parametrize("count", [0, 200, 2000])
def test_edges(library, kind, count):
    edges = random_edges(count, count=count).astype(kind)
    expected = firsts_of(matrix_of(edges))
    for given in (library.array(edges), library.array(edges.T.copy()).T):
        found = whorl.label(given, vertices=300)
        np.testing.assert_array_equal(library.on_host(found.labels), expected)
        assert found.count == len(set(expected))


def test_rows_of_two_integers_are_edges_unless_an_option_says_otherwise():
    assert whorl.label([[0, 1], [3, 4]]).labels.tolist() == [0, 0, 2, 3, 3]
    assert whorl.label([[0, 1], [3, 4]], binary=True).labels.tolist() == [[0, 1], [1, 1]]
    assert whorl.label([], vertices=2).labels.tolist() == [0, 1]


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "bsr"])
def test_a_sparse_matrix(device, form):
    matrix = matrix_of(random_edges(1)).asformat(form)
    np.testing.assert_array_equal(whorl.label(matrix, device=device).labels, firsts_of(matrix))


def test_a_sparse_matrix_of_cupy(library):
    if library.name != "cupy":
        pytest.skip("only CuPy has SciPy's matrices")
    matrix = matrix_of(random_edges(1))
    there = pytest.importorskip("cupyx.scipy.sparse").csr_matrix(sparse.csr_matrix(matrix))
    for given in (there, there.tocoo()):
        count, labels = whorl.csgraph.connected_components(given)
        expected = csgraph.connected_components(matrix)
        assert (count, labels.tolist()) == (expected[0], expected[1].tolist())


@pytest.mark.parametrize("axes", [2, 3])
def test_points(library, axes):
    points = np.random.default_rng(2).uniform(0, 10, (500, axes)).astype("float32")
    pairs = spatial.KDTree(points, boxsize=10).query_pairs(0.25 * axes, output_type="ndarray")
    found = whorl.label(library.array(points), link_length=0.25 * axes, box=10, periodic=True)
    np.testing.assert_array_equal(library.on_host(found.labels), firsts_of(matrix_of(pairs, 500)))


def test_a_mask_has_the_command_s_labels(command, device):
    cells = np.random.default_rng(3).random((9, 20, 33))
    np.save("cells.npy", cells)
    rule = ("--threshold", 0.8, "--periodic", "0,2", "--connectivity", 18)
    command("label", "cells.npy", *rule, "--save", "labels.npy")
    found = whorl.label(cells, threshold=0.8, periodic=(0, 2), connectivity=18, device=device)
    np.testing.assert_array_equal(found.labels, np.load("labels.npy"))
    assert found.count == found.labels.max()


VIEWS = [
    lambda a: a,
    lambda a: a[1:],
    lambda a: a[..., ::2],
    lambda a: a.swapaxes(0, -1),
]


@pytest.mark.parametrize("shape", [(70,), (0, 4), (13, 2), (21, 45), (5, 11, 37)])
@pytest.mark.parametrize("kind", ["bool", "uint8", "int64", "float16", "float64"])
def test_ndimage_label(library, shape, kind):
    cells = (np.random.default_rng(4).integers(-6, 4, shape).clip(0) * 1.5).astype(kind)
    for view in VIEWS:
        for reach in range(1, len(shape) + 1):
            structure = ndimage.generate_binary_structure(len(shape), reach)
            expected, count = ndimage.label(view(cells).astype(float), structure)
            labels, found = whorl.ndimage.label(view(library.array(cells)), structure)
            assert (found, tuple(labels.shape)) == (count, expected.shape)
            assert str(labels.dtype).endswith("int32")
            assert labels.tolist() == expected.tolist()


@pytest.mark.parametrize(
    "arguments",
    [
        ([[0.0, np.nan, -0.0, -2]],),
        (3,),
        (np.ones((2, 4), "i4,i1")["f0"],),
        (np.eye(3), np.ones((3, 3))),
        (np.eye(3), [[0, 1, 0], [1, 0, 1], [0, 1, 0]]),
        (np.eye(3), None, np.uint8),
        (np.eye(3), None, float),
        (np.eye(3), None, "int64"),
    ],
)
def test_ndimage_label_s_odd_arguments(arguments):
    (ours, count), (theirs, expected) = whorl.ndimage.label(*arguments), ndimage.label(*arguments)
    assert (count, ours.dtype, ours.tolist()) == (expected, theirs.dtype, theirs.tolist())


def test_the_other_byte_order():
    assert whorl.label(np.array([[256, 0, 1]], ">i2"), threshold=2).labels.tolist() == [[1, 0, 0]]


def test_ndimage_label_fills_an_output():
    output = np.zeros((3, 3), "int8")
    assert whorl.ndimage.label(np.eye(3), output=output) == 3
    assert output.tolist() == np.diag([1, 2, 3]).tolist()


@pytest.mark.parametrize(
    "arguments",
    [
        (np.eye(3), np.ones(3)),
        (np.eye(3), np.ones((2, 2))),
        (np.eye(3), np.tril(np.ones((3, 3)))),
        (np.eye(3) * 1j,),
        (np.eye(3), None, np.zeros(3)),
        (np.eye(300), None, np.uint8),
    ],
)
def test_ndimage_label_raises_what_scipy_does(arguments):
    with pytest.raises((AssertionError, RuntimeError, TypeError, ValueError)) as theirs:
        ndimage.label(*arguments)
    with pytest.raises(theirs.type):
        whorl.ndimage.label(*arguments)


STORED_ZERO = sparse.csr_array(([0.0, 1.0], ([0, 2], [1, 3])), (5, 5))
ODD_WEIGHTS = np.diag([1, np.nan, np.inf, -2, 1e-9, 1e-7, 0, -np.inf], 1)


@pytest.mark.parametrize(
    "graph",
    [
        matrix_of(random_edges(5)).tocsr(),
        sparse.csr_matrix(matrix_of(random_edges(6))),
        STORED_ZERO,
        ODD_WEIGHTS,
        np.ma.masked_equal(np.diag([1, 0, 2], 1) - 1, -1),
        np.array([[0, 0, 1], [0, 0, 0], [0, 0, 0]]),
        np.eye(2, dtype=bool),
    ],
)
@pytest.mark.parametrize("options", [{}, {"directed": False, "connection": "strong"}])
def test_connected_components(graph, options):
    count, labels = whorl.csgraph.connected_components(graph, **options)
    expected, theirs = csgraph.connected_components(graph, **options)
    assert (count, labels.dtype, labels.tolist()) == (expected, theirs.dtype, theirs.tolist())
    assert whorl.csgraph.connected_components(graph, return_labels=False) == expected


def test_what_only_scipy_can_do_raises():
    with pytest.raises(NotImplementedError, match="weak"):
        whorl.csgraph.connected_components(STORED_ZERO, connection="strong")
    with pytest.raises(NotImplementedError, match="axes"):
        whorl.ndimage.label(np.ones((2, 2, 2, 2)))
    with pytest.raises(NotImplementedError, match="structures"):
        whorl.ndimage.label(np.eye(3), np.eye(3))


def damaged(member, place, value):
    matrix = STORED_ZERO.copy()
    getattr(matrix, member)[place] = value
    return matrix


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ([[0, -1]], {}, "vertex -1"),
        ([[0, 2**32]], {"vertices": 5}, "vertex 4294967296"),
        ([[0, 2**40]], {}, "up to 2147483647"),
        ([[0.5, 1]], {"vertices": 5}, "integers"),
        ([[0, 1]], {"vertices": 5, "binary": True}, "binary does not apply"),
        (damaged("indices", 0, 5), {}, "vertex 5"),
        (damaged("indptr", 1, 9), {}, "damaged"),
        (sparse.eye(2, 3), {}, "square"),
        (np.eye(3), {}, "threshold"),
        (np.eye(3, dtype=int), {"connectivity": 6}, "4 and 8"),
        (np.eye(3, dtype=int), {"periodic": [2]}, "no axis"),
        ([[0, np.nan]], {"link_length": 1}, "finite"),
        (np.eye(4), {"link_length": 1}, r"\(N, 3\)"),
        (np.eye(3), {"link_length": 1, "periodic": True}, "box"),
        ([[0, 1]], {"device": "gpu"}, "unknown device"),
    ],
)
def test_bad_input_is_named(data, options, cause):
    with pytest.raises(whorl.InputError, match=cause):
        whorl.label(data, **options)
