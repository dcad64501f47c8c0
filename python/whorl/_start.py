"""From an input and its keywords to a run."""

import json
import numbers
import os
import tempfile
import threading
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal

import numpy as np

from whorl import _native
from whorl._analysis import Analysis, ask_for
from whorl._columns import Columns, columns_of
from whorl._errors import InputError, warn, warnings_of
from whorl._simulation import PathLike, Simulation

Precision = Literal["double", "single"]


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _spelt(key: str, value: Any) -> str:
    if isinstance(value, bool | np.bool_ | numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    if _is_several(value):
        return "{" + ",".join(_spelt(key, entry) for entry in value) + "}"
    raise TypeError(f"{key} is {value!r}; use a number, a text, a path or a sequence of them")


def _spelt_axis(key: str, value: Any) -> str:
    if not _is_several(value):
        return _spelt(key, value)
    entries = list(value)
    if len(entries) == 1 and isinstance(entries[0], numbers.Real):
        return "{0}:{0}:1".format(_spelt(key, entries[0]))  # A list of one would be no list.
    return ",".join(_spelt(key, entry) for entry in entries)


def _options(
    overrides: Mapping[str, str],
    *,
    steps: int | None,
    device: str,
    threads: int | None,
    precision: Precision,
) -> _native.RunOptions:
    if precision not in ("double", "single"):
        raise InputError(f"precision: cannot be {precision!r}; use 'double' or 'single'")
    options = _native.RunOptions()
    options.overrides = [f"{key}={value}" for key, value in overrides.items()]
    options.steps = steps
    options.device = device
    options.threads = threads or 0
    options.is_single = precision == "single"
    return options


def load(
    path: PathLike,
    overrides: Mapping[str, Any] | None = None,
    /,
    *,
    kind: str | None = None,
    steps: int | None = None,
    initial: PathLike | None = None,
    device: str = "auto",
    threads: int | None = None,
    precision: Precision = "double",
    tuning: str = "auto",
    analysis: Analysis | None = None,
    out: PathLike | None = None,
    **keys: Any,
) -> Simulation:
    """Sets up an input of CloverLeaf, Astaroth, LAMMPS or BookSim, or a case of equations.

    The named arguments are the options of `whorl run`, and all other keywords override the input's
    keys. `overrides` is for keys that cannot be keywords. Without `out`, the run's own files go to
    a temporary folder.
    """
    spelt = {key: _spelt(key, value) for key, value in {**(overrides or {}), **keys}.items()}
    options = _options(spelt, steps=steps, device=device, threads=threads, precision=precision)
    options.input = Path(path)
    options.kind = kind or ""
    options.tuning = tuning
    ask_for(analysis, options)
    if initial is not None:
        options.initial = Path(initial)
    return Simulation(options, out)


def balls(
    count: int | None = None,
    *,
    seed: int | None = None,
    radius: float | tuple[float, float] | None = None,
    gravity: float | None = None,
    restitution: float | None = None,
    periodic: Literal["x", "y", "all"] | None = None,
    model: Literal["impulses", "frames"] | None = None,
    steps: int | None = None,
    initial: PathLike | None = None,
    device: str = "auto",
    threads: int | None = None,
    precision: Precision = "double",
    analysis: Analysis | None = None,
) -> Simulation:
    """Sets up bouncing balls, with the options of `whorl balls`. Only `steps` gives them an end."""
    scene = {"count": count, "seed": seed, "gravity": gravity, "restitution": restitution}
    words = {"periodic": periodic, "model": model}
    spelt = {key: _spelt(key, value) for key, value in (scene | words).items() if value is not None}
    if radius is not None:
        spelt["radius"] = ":".join(_spelt("radius", end) for end in np.atleast_1d(radius))
    options = _options(spelt, steps=steps, device=device, threads=threads, precision=precision)
    options.kind = "balls"
    ask_for(analysis, options)
    if initial is not None:
        options.initial = Path(initial)
    return Simulation(options, None)


def sweep(
    path: PathLike,
    overrides: Mapping[str, Any] | None = None,
    /,
    *,
    kind: str | None = None,
    steps: int | None = None,
    seeds: int | None = None,
    device: str = "auto",
    threads: int | None = None,
    precision: Precision = "double",
    out: PathLike | None = None,
    **keys: Any,
) -> Columns:
    """Runs every combination of the keys that are given a sequence, as `whorl sweep` does.

    Returns the columns of its table, with a row for each run. A run that fails has its `status`
    there, and draws a warning.
    """
    spelt = {key: _spelt_axis(key, value) for key, value in {**(overrides or {}), **keys}.items()}
    options = _options(spelt, steps=steps, device=device, threads=threads, precision=precision)
    options.input = Path(path)
    options.kind = kind or ""
    messages, stop = _native.Messages(), threading.Event()
    # This thread only waits, and so is free to take a Ctrl-C.
    with (
        tempfile.TemporaryDirectory() as spare,
        warnings_of(messages),
        ThreadPoolExecutor() as pool,
    ):
        options.out = Path(spare if out is None else out)
        try:
            table, failure = pool.submit(
                _native.sweep, options, seeds or 0, messages, stop.is_set
            ).result()
        finally:
            stop.set()
    if failure:
        warn(failure)
    return columns_of(json.loads(table))
