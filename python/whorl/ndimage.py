"""Stands in for `scipy.ndimage`, as far as labelling goes."""

from typing import Any

import numpy as np

from whorl import _foreign, _label

__all__ = ["label"]


def _connectivity_of(structure: Any, axes: int) -> int:
    """For a mask of at least two axes."""
    reach = 1
    if structure is not None:
        on_gpu = _foreign.is_on_gpu(structure)
        given = np.array(structure.tolist() if on_gpu else structure, dtype=bool)
        if given.ndim != axes:
            raise RuntimeError("structure and input must have equal rank")
        if given.shape != (3,) * axes:
            raise ValueError("structure dimensions must be equal to 3")
        if not np.array_equal(given, np.flip(given)):
            raise AssertionError("Structuring element is not symmetric")  # as SciPy has it
        distance = abs(np.indices(given.shape) - 1).sum(axis=0)
        reach = int(distance[given].max(initial=0))
        if reach == 0 or not given[(distance > 0) & (distance <= reach)].all():
            raise NotImplementedError(
                "Whorl takes only the structures of scipy.ndimage.generate_binary_structure"
            )
    return (6, 18, 26)[reach - 1] if axes == 3 else (4, 8)[reach - 1]


def _require_room(kind: Any, count: int) -> None:
    number = np.dtype(_foreign.name_of(kind))
    if np.array(count).astype(number) != count or (
        number.kind == "f" and count > 2 ** np.finfo(number).nmant
    ):
        raise RuntimeError("insufficient bit-depth in requested output type")


def label(input: Any, structure: Any = None, output: Any = None) -> Any:
    """Returns the labels and their number; only the number if `output` is an array.

    More than three axes, and structures other than those of `generate_binary_structure`, raise
    NotImplementedError.
    """
    cells = _foreign.as_array(np.ma.getdata(input) if np.ma.isMaskedArray(input) else input)
    if cells.ndim > 3:
        raise NotImplementedError(f"the input has {cells.ndim} axes; Whorl labels up to 3")
    connectivity = _connectivity_of(structure, cells.ndim)
    fills_output = hasattr(output, "ndim") and not isinstance(output, np.dtype | type)
    if fills_output and tuple(output.shape) != tuple(cells.shape):
        raise ValueError("output shape not correct")

    mask = cells != 0 if "float" in _foreign.type_name(cells) else cells
    flat = mask if cells.ndim >= 2 else mask.reshape(1, -1)
    found = _label.label(flat, connectivity=connectivity, binary=True)
    labels = found.labels.reshape(cells.shape)
    if fills_output:
        _require_room(output.dtype, found.count)
        output[...] = labels
        return found.count
    if output is None:
        return labels, found.count
    kind = output if _foreign.library_of(labels).__name__ == "torch" else np.dtype(output)
    _require_room(kind, found.count)
    return _foreign.packed(labels, _foreign.name_of(kind)), found.count
