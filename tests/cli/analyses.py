"""The tables of an analysis, and plain ways to the same numbers."""

import csv
import itertools
import os

import h5py
import numpy as np
from scipy import ndimage, sparse

DEVICE = os.environ.get("WHORL_TEST_DEVICE", "cpu")
QUICKLY = ("--device", DEVICE, "--threads", 1, "--tuning", "off")


def table(folder, name):
    with (folder / f"{name}.csv").open() as file:
        heading, *rows = csv.reader(file)
    return {
        name: np.array([row[n] for row in rows], dtype=str if name == "event" else float)
        for n, name in enumerate(heading)
    }


def events(folder):
    columns = table(folder, "events")
    return list(zip(columns["event"], columns["structure"], columns["from"], strict=True))


def saved(path):
    """The fields, or the particles' datasets."""
    found = {}

    def note(name, item):
        if isinstance(item, h5py.Dataset):
            found[name.split("/", 3 if "/particles/" in name else 2)[-1]] = item[...]

    with h5py.File(path) as file:
        file["data"].visititems(note)
    return found


def renumbered(labels):
    """From 1, in the order of their first members."""
    _, firsts, inverse = np.unique(np.append(0, labels), True, True)
    return np.argsort(np.argsort(firsts))[inverse][1:].reshape(labels.shape)


def components(count, a, b):
    graph = sparse.coo_matrix((np.ones(len(a)), (a, b)), shape=(count, count))
    return sparse.csgraph.connected_components(graph, directed=False)[1]


def wrapped_labels(mask, reach, periodic):
    """SciPy's, joined across the faces of these axes of the array."""
    structure = ndimage.generate_binary_structure(mask.ndim, reach)
    labels, count = ndimage.label(mask, structure)
    padded = np.pad(labels, [(1, 1) if wraps else (0, 0) for wraps in periodic], "wrap")
    padded = np.pad(padded, [(0, 0) if wraps else (1, 1) for wraps in periodic])
    pairs = []
    for way in itertools.product(range(3), repeat=mask.ndim):
        other = padded[tuple(slice(w, w + n) for w, n in zip(way, mask.shape, strict=True))]
        both = mask & (other > 0) & structure[way]
        pairs.append([labels[both], other[both]])
    return renumbered(np.where(mask, 1 + components(count + 1, *np.hstack(pairs))[labels], 0))


def slope(f, axis, spacing):
    """Of sixth order, in a periodic box."""
    arms = (np.roll(f, -m, axis) - np.roll(f, m, axis) for m in (1, 2, 3))
    return sum(w * arm for w, arm in zip((45, -9, 1), arms, strict=True)) / (60 * spacing)


def curl(v, spacings):
    def d(component, axis):
        return slope(v[component % 3], 2 - axis % 3, spacings[axis % 3])

    return np.array([d(n + 2, n + 1) - d(n + 1, n + 2) for n in range(3)])


def shell_sums(a, b, lengths):
    """Of arrays with a first axis for the components. `lengths` are in the arrays' order."""
    axes = range(1, a.ndim)
    product = (np.fft.fftn(a, axes=axes) * np.fft.fftn(b, axes=axes).conj()).real.sum(axis=0)
    waves = [
        np.fft.fftfreq(n, 1 / n) * max(lengths) / length
        for n, length in zip(product.shape, lengths, strict=True)
    ]
    shells = np.floor(np.sqrt(sum(k**2 for k in np.meshgrid(*waves, indexing="ij"))) + 0.5)
    return np.bincount(shells.astype(int).ravel(), product.ravel()) / product.size**2
