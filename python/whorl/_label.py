from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from whorl import _native
from whorl._errors import InputError, warn
from whorl._foreign import adopted, as_array, count_up, library_of, packed, type_name

MOST_VERTICES = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Components:
    labels: Any
    """Of the input's library, on its device. A vertex or a point has the first of its component. A
    cell has 0, or from 1 in the order of the components' first cells."""
    count: int


def is_sparse(data: object) -> bool:
    return hasattr(data, "tocsr")


def _is_integer(array: Any) -> bool:
    return "int" in type_name(array)


def _by_first(labels: Any) -> Components:
    return Components(labels, int((labels == count_up(labels)).sum()))


def _checked_vertices(ends: Any, vertices: int | None) -> int:
    least, most = (int(ends.min()), int(ends.max())) if 0 not in ends.shape else (0, -1)
    count = most + 1 if vertices is None else vertices
    if not 0 <= count <= MOST_VERTICES:
        raise InputError(f"there cannot be {count} vertices; there may be up to {MOST_VERTICES}")
    if least < 0 or most >= count:
        culprit = least if least < 0 else most
        raise InputError(f"an edge has the vertex {culprit}; each must be from 0 to {count - 1}")
    return count


def _label_edges(options: _native.LabelOptions, edges: Any, vertices: int | None) -> Components:
    if edges.ndim != 2 or edges.shape[1] != 2 or not (_is_integer(edges) or len(edges) == 0):
        raise InputError(
            f"the array is {tuple(edges.shape)} of {type_name(edges)}; edges need (N, 2) integers"
        )
    count = _checked_vertices(edges, vertices)
    ends = packed(edges, None if type_name(edges) == "uint32" else "int32")
    return _by_first(adopted(_native.label_edges(options, ends, count), edges))


def _label_matrix(options: _native.LabelOptions, matrix: Any) -> Components:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"the matrix has the shape {matrix.shape}; a graph's is square")
    if matrix.format == "coo":
        ends = library_of(matrix.row).stack([matrix.row, matrix.col], axis=1)
        return _label_edges(options, ends, matrix.shape[0])
    # The columns of a matrix are the rows of its transpose, which has the same components.
    rows = matrix if matrix.format in ("csr", "csc") else matrix.tocsr()
    offsets = packed(rows.indptr, "int64")
    if (
        len(offsets) != matrix.shape[0] + 1
        or int(offsets[0]) != 0
        or int(offsets[-1]) > len(rows.indices)
        or bool((offsets[1:] < offsets[:-1]).any())
    ):
        raise InputError("the matrix is damaged: its indptr must rise from 0 to its entries")
    neighbours = rows.indices[: int(offsets[-1])]
    _checked_vertices(neighbours, matrix.shape[0])
    labels = _native.label_rows(options, offsets, packed(neighbours, "int32"))
    return _by_first(adopted(labels, offsets))


def _label_points(options: _native.LabelOptions, points: Any) -> Components:
    if type_name(points) == "bool":
        raise InputError("the points are booleans; coordinates must be numbers")
    rows = packed(points, "float64")
    if not bool(library_of(rows).isfinite(rows).all()):
        raise InputError("a coordinate is NaN or infinite; all must be finite")
    if options.box and not options.periodic:
        warn("box has no effect without periodic; the space is open")
    return _by_first(adopted(_native.label_points(options, rows), rows))


def _label_mask(options: _native.LabelOptions, cells: Any) -> Components:
    wider = "float32" if type_name(cells).endswith("float16") else None
    labels, count = _native.label_mask(options, packed(cells, wider))
    return Components(adopted(labels, cells), count)


def _refuse_others(subject: str, given: set[str], *allowed: str) -> None:
    if others := sorted(given.difference(allowed)):
        raise InputError(f"{others[0]} does not apply to {subject}")


def label(
    data: Any,
    /,
    *,
    vertices: int | None = None,
    connectivity: int | None = None,
    binary: bool = False,
    threshold: float | None = None,
    link_length: float | None = None,
    box: float | Sequence[float] | None = None,
    periodic: bool | Literal["all"] | Sequence[int] = False,
    device: str = "auto",
    threads: int | None = None,
) -> Components:
    """Finds the connected components of a graph, a mask or points, as `whorl label` does.

    A sparse matrix is a graph, with an edge for each stored entry. So are rows of two integers,
    unless an option for masks is given; their `vertices` are from 0 to the greatest by default.
    With `link_length` the rows are points. Any other array is a mask.

    An array of CuPy or PyTorch on a GPU is labelled there.
    """
    options = _native.LabelOptions()
    options.device, options.threads = device, threads or 0
    options.connectivity, options.binary = connectivity or 0, bool(binary)
    options.threshold, options.link_length = threshold, link_length
    options.box = [] if box is None else np.atleast_1d(box).tolist()
    if isinstance(periodic, str):
        options.periodic = periodic
    elif isinstance(periodic, bool | np.bool_ | None):
        options.periodic = "all" if periodic else ""
    else:
        options.periodic = ",".join(map(str, np.atleast_1d(periodic)))

    rules = {"vertices": vertices, "connectivity": connectivity, "threshold": threshold}
    rules |= {"link_length": link_length, "binary": binary or None}
    given = {name for name, value in rules.items() if value is not None}
    given |= {name for name in ("box", "periodic") if getattr(options, name)}
    if is_sparse(data):
        _refuse_others("a sparse matrix", given)
        return _label_matrix(options, data)
    array = as_array(data)
    if link_length is not None:
        _refuse_others("points", given, "link_length", "box", "periodic")
        return _label_points(options, array)
    has_pairs = array.ndim == 2 and array.shape[1] == 2 and _is_integer(array)
    if vertices is not None or (has_pairs and not given):
        _refuse_others("edges", given, "vertices")
        return _label_edges(options, array if len(array) else array.reshape(0, 2), vertices)
    _refuse_others("a mask", given, "connectivity", "binary", "threshold", "periodic")
    return _label_mask(options, array)
