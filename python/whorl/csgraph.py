"""Stands in for `scipy.sparse.csgraph`, as far as components go."""

from typing import Any

import numpy as np

from whorl import _foreign, _label

__all__ = ["connected_components"]


def _edges_of(dense: Any) -> Any:
    if dense.ndim != 2 or dense.shape[0] != dense.shape[1]:
        raise ValueError(f"the graph has the shape {tuple(dense.shape)}; it must be square")
    if isinstance(dense, np.ma.MaskedArray):
        return np.argwhere(~np.ma.getmaskarray(dense))
    library = _foreign.library_of(dense)
    weights = _foreign.packed(_foreign.as_array(dense), "float64")
    # SciPy takes what is that close to 0 for no edge.
    return library.argwhere(library.isfinite(weights) & (abs(weights) > 1e-8))


def connected_components(
    csgraph: Any, directed: bool = True, connection: str = "weak", return_labels: bool = True
) -> Any:
    """Returns the number of components, and for each vertex its component's, from 0.

    Strong components raise NotImplementedError.
    """
    if connection.lower() not in ("weak", "strong"):
        raise ValueError("connection must be 'weak' or 'strong'")
    if directed and connection.lower() == "strong":
        raise NotImplementedError("Whorl finds only weak components; use SciPy for strong ones")
    if _label.is_sparse(csgraph):
        found = _label.label(csgraph)
    else:
        dense = csgraph if hasattr(csgraph, "ndim") else np.asarray(csgraph)
        found = _label.label(_edges_of(dense), vertices=len(dense))
    if not return_labels:
        return found.count
    firsts = found.labels
    numbers = (firsts == _foreign.count_up(firsts)).cumsum(0, dtype=firsts.dtype) - 1
    return found.count, numbers[firsts]
