"""Cases in the equation language."""

from pathlib import Path

import h5py
import numpy as np

EXAMPLES = Path(__file__).parents[2] / "examples/equations"
SUPPORT = Path(__file__).parents[1] / "support"
PLUME, DYED = SUPPORT / "plume.toml", SUPPORT / "dyed.toml"


def written(whorl, text):
    (whorl.folder / "case.toml").write_text(text)
    return "case.toml"


def solve(whorl, case, *arguments, device="cpu"):
    """The result and the final fields. A case with a line end in it is the file's text."""
    case = written(whorl, case) if "\n" in str(case) else case
    options = ("--device", device, "--threads", 1, "--tuning", "off", "--save", "last.h5")
    result = whorl.json("run", case, *arguments, *options)
    with h5py.File(whorl.folder / "last.h5") as file:
        meshes = file[f"data/{result['steps']}/meshes"]
        return result, {name: meshes[name][...] for name in meshes}


def centres(cells, size, origin=0):
    return origin + (np.arange(cells) + 0.5) * size / cells
