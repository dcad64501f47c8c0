from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Columns = dict[str, NDArray[Any]]


def _array_of(values: list[Any]) -> NDArray[Any]:
    return np.array([np.nan if value is None else value for value in values])


def columns_of(lists: Mapping[str, list[Any]]) -> Columns:
    """JSON has null for a number that is missing or not finite."""
    return {name: _array_of(values) for name, values in lists.items()}
