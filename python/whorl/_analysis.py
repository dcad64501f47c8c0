from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from whorl import _native
from whorl._columns import Columns

_WHOLE = ("step", "structure", "size", "from", "overlap")


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """The options of `whorl run` for structures, spectra, profiles and histograms.

    The run looks at its state at the multiples of `every` steps, and at its end.
    """

    every: int = 0
    find: str = ""
    connectivity: int = 0
    link: str = ""
    link_length: float = 0
    min_size: int = 1
    weight: str = ""
    peak: str = ""
    spectra: Sequence[str] = ()
    profiles: Sequence[str] = ()
    histograms: Sequence[str] = ()


def ask_for(analysis: Analysis | None, options: _native.RunOptions) -> None:
    wanted = asdict(analysis or Analysis())
    options.every = wanted.pop("every")
    for name, value in wanted.items():
        is_one_of_several = name in ("spectra", "profiles", "histograms") and isinstance(value, str)
        setattr(options.analysis, name, [value] if is_one_of_several else value)


def _type_of(column: str) -> str:
    if column == "event":
        return "U6"
    return "i8" if column in _WHOLE or column.startswith("spans_") else "f8"


def read_table(path: Path) -> Columns:
    """Before the first look it has no columns."""
    heading, *rows = path.read_text(encoding="utf-8").splitlines() or [""]
    types = np.dtype([(name, _type_of(name)) for name in heading.split(",") if name])
    table = np.loadtxt(rows, types, delimiter=",", ndmin=1) if rows else np.empty(0, types)
    return {name: table[name].copy() for name in types.names or ()}
