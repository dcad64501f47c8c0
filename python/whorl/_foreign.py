"""Arrays of NumPy, CuPy or PyTorch, by what the three have in common."""

import sys
from types import ModuleType
from typing import Any

import numpy as np

from whorl import _native

_CUDA, _CUDA_MANAGED = 2, 13  # DLPack's numbers


def is_on_gpu(array: Any) -> bool:
    place = getattr(array, "__dlpack_device__", None)
    return place is not None and place()[0] in (_CUDA, _CUDA_MANAGED)


def library_of(array: Any) -> ModuleType:
    if not is_on_gpu(array):
        return np
    for name in ("cupy", "torch"):
        if any(kind.__module__.split(".")[0] == name for kind in type(array).__mro__):
            return sys.modules[name]
    raise TypeError(f"{type(array).__name__} is on a GPU; pass it through cupy.from_dlpack")


def as_array(data: Any) -> Any:
    """All that is on the host becomes NumPy's."""
    if is_on_gpu(data):
        return data.detach() if hasattr(data, "detach") else data
    if np.ma.is_masked(data):
        raise TypeError("the array has masked entries; say what they are with filled()")
    array = np.asarray(data)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"the array must hold booleans, integers or reals, not {array.dtype}")
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def name_of(dtype: Any) -> str:
    """Such as `int32`."""
    return str(dtype).removeprefix("torch.")


def type_name(array: Any) -> str:
    return name_of(array.dtype)


def packed(array: Any, name: str | None = None) -> Any:
    """In C order, aligned, and of the type of this name. It is copied only if need be."""
    if not is_on_gpu(array):
        return np.require(array, np.dtype(name or array.dtype), ("C", "A"))
    if name in (None, type_name(array)) and _native.can_take(array):
        return array
    library, flat = library_of(array), array.reshape(-1)
    copy = library.empty_like(flat, dtype=getattr(library, name) if name else array.dtype)
    copy[:] = flat
    return copy.reshape(array.shape)


def adopted(exported: Any, like: Any) -> Any:
    """As an array of the same library as `like`."""
    library = library_of(like)
    return np.asarray(exported) if library is np else library.from_dlpack(exported)


def count_up(like: Any) -> Any:
    """0, 1, 2 and so on, of the length, type and device of `like`."""
    library = library_of(like)
    place = {"device": like.device} if library.__name__ == "torch" else {}
    return library.arange(len(like), dtype=like.dtype, **place)
