from __future__ import annotations

import atexit
import contextlib
import json
import operator
import os
import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whorl import _native
from whorl._analysis import read_table
from whorl._columns import Columns, columns_of
from whorl._errors import InputError, warnings_of
from whorl._foreign import as_array, is_on_gpu

PathLike = str | os.PathLike[str]

_ALL_STEPS = 2**63 - 1


@dataclass(frozen=True)
class Picture:
    """A notebook shows it."""

    png: bytes = field(repr=False)

    def _repr_png_(self) -> bytes:
        return self.png


class Arrays(Mapping[str, NDArray[Any]]):
    """A simulation's fields or its particles, by the names that saved files have.

    What is read is a copy, which cannot be written to. To change the simulation, assign:
    `fields["energy"] = 2 * fields["energy"]`.
    """

    def __init__(self, simulation: Simulation, of_particles: bool) -> None:
        self._simulation = simulation
        self._of_particles = of_particles

    def _names(self) -> list[str]:
        with self._simulation._turn() as run:
            return run.names() if run.has_particles() == self._of_particles else []

    def _require(self, name: str) -> None:
        if name not in (names := self._names()):
            raise KeyError(f"{name}: no such array; there are {', '.join(names) or 'none'}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def __contains__(self, name: object) -> bool:
        return name in self._names()

    def __repr__(self) -> str:
        return f"<whorl.Arrays: {', '.join(self)}>"

    def __getitem__(self, name: str) -> NDArray[Any]:
        self._require(name)
        with self._simulation._turn() as run:
            copy = np.asarray(run.read(name))
        # Else `fields[name][0] = 1` would seem to work.
        copy.flags.writeable = False
        return copy

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self.update({name: values})

    def update(self, arrays: Mapping[str, ArrayLike] | None = None, /, **more: ArrayLike) -> None:
        """Assigns several at once, or none if one cannot be right. Each is broadcast."""
        with self._simulation._turn() as run:
            both = {**(arrays or {}), **more}
            run.assign({name: self._fitted(name, values) for name, values in both.items()})

    def _fitted(self, name: str, values: Any) -> NDArray[np.float64]:
        self._require(name)
        with self._simulation._turn() as run:
            shape = tuple(run.shape(name))
        given = as_array(values)
        if is_on_gpu(given):
            given = np.from_dlpack(given, device="cpu")
        try:
            return np.ascontiguousarray(np.broadcast_to(given, shape), dtype=np.float64)
        except ValueError:
            raise InputError(f"{name}: the shape is {given.shape}; it must fit {shape}") from None

    def share(self, name: str) -> Any:
        """The device's own array, for `from_dlpack` of CuPy, PyTorch or NumPy. Do not write to it.

        It never changes: if it is still held at the next step, the simulation goes on in a copy of
        its state. Particles come in the device's order, which `id` tells.
        """
        with self._simulation._turn() as run:
            return run.share(name)


class Simulation:
    """A run, as `load` and `balls` give it. Threads take turns at it."""

    def __init__(self, options: _native.RunOptions, out: PathLike | None) -> None:
        if out is None:
            out = tempfile.mkdtemp(prefix="whorl-")
            weakref.finalize(self, shutil.rmtree, out, ignore_errors=True)
        options.out = self._out = Path(out).absolute()
        self._lock = threading.RLock()
        self._waiting: set[object] = set()
        _alive.add(self)
        self._messages = _native.Messages()
        with warnings_of(self._messages):
            self._run = _native.Run(options, self._messages)

    @contextlib.contextmanager
    def _turn(self) -> Iterator[_native.Run]:
        self._waiting.add(ticket := object())
        with self._lock, warnings_of(self._messages):
            self._waiting.discard(ticket)
            yield self._run

    def step(self, count: int = 1) -> None:
        """Takes so many steps, or those that are left. After a Ctrl-C it can go on."""
        left = min(operator.index(count), _ALL_STEPS)
        if left < 0:
            raise InputError(f"cannot take {count} steps")
        while True:
            with self._turn() as run:
                before = run.steps()
                run.advance(left)
                left -= run.steps() - before
                if left <= 0 or run.has_ended():
                    return
            if self._waiting:
                time.sleep(0.001)  # Else this thread would have the lock again first.

    def run(self) -> Simulation:
        """Goes on to the input's end, and returns itself."""
        self.step(_ALL_STEPS)
        return self

    def close(self) -> None:
        """Ends the run where it is, and closes its files. All can still be read."""
        with self._turn() as run:
            run.end()

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    @property
    def finished(self) -> bool:
        with self._turn() as run:
            return run.has_ended()

    @property
    def steps(self) -> int:
        with self._turn() as run:
            return run.steps()

    @property
    def time(self) -> float:
        with self._turn() as run:
            return run.time()

    @property
    def device(self) -> str:
        return self._run.device()

    @property
    def out(self) -> Path:
        """The folder of the run's own files. A temporary one goes when the simulation does."""
        return self._out

    @property
    def fields(self) -> Arrays:
        return Arrays(self, of_particles=False)

    @property
    def particles(self) -> Arrays:
        return Arrays(self, of_particles=True)

    @property
    def result(self) -> dict[str, Any]:
        """What `--json` prints. Until the end its status is `running`."""
        with self._turn() as run:
            return dict(json.loads(run.json()))

    @property
    def series(self) -> Columns:
        """The rows so far, as `pandas.DataFrame` takes them."""
        return columns_of(self.result.get("series", {}))

    @property
    def tables(self) -> dict[str, Columns]:
        """Those of the analysis so far, such as `structures`, by the names of their files."""
        with self._turn():
            names = self.result.get("analysis", {}).get("tables", [])
            return {name: read_table(self._out / f"{name}.csv") for name in names}

    @property
    def report(self) -> str:
        """What the command would have printed so far."""
        return self._messages.report()

    def save(self, path: PathLike) -> None:
        """Writes the state as `--save` does: `.h5`, `.csv` or `.png`."""
        self._save(path, _native.RunOptions())

    def picture(
        self,
        field: str | None = None,
        *,
        slice: tuple[str, int] | None = None,
        range: tuple[float, float] | None = None,
        log: bool = False,
    ) -> Picture:
        """Draws the state. `slice` is a plane of a 3D grid, such as `("y", 0)`."""
        style = _native.RunOptions()
        style.field = field or ""
        style.slice = "{}={}".format(*slice) if slice else ""
        style.range = "{}:{}".format(*range) if range else ""
        style.log = log
        with tempfile.TemporaryDirectory() as folder:
            self._save(path := Path(folder, "picture.png"), style)
            return Picture(path.read_bytes())

    def _save(self, path: PathLike, style: _native.RunOptions) -> None:
        style.out, style.saves = Path(path).absolute().parent, [Path(Path(path).name)]
        with self._turn() as run:
            run.save(style)

    def _repr_png_(self) -> bytes | None:
        try:
            return self.picture().png
        except InputError:  # Not every network can be drawn.
            return None

    def __repr__(self) -> str:
        return f"<whorl.Simulation: {self._run.kind()} at step {self.steps}, on {self.device}>"


_alive: weakref.WeakSet[Simulation] = weakref.WeakSet()


@atexit.register
def _take_the_last_turns() -> None:
    """Python would abort if a daemon thread came back from its steps during the shutdown."""
    for simulation in list(_alive):
        simulation._waiting.add(object())
        simulation._lock.acquire()
