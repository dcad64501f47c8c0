"""Runs a command of the manual on a small grid, for a few steps, and on the CPU."""

import os
import re
import sys

SMALL = {
    r"([xy]_cells)=\d+": r"\1=48",
    r"AC_ngrid=.*": "AC_ngrid=12,12,12",
    r"cuda": "cpu",
    r"1000000": "2000",
    r"--exhaustive": "--budget=0.1",
}
MORE = {
    "examples/blast.in": ["y_cells=36"],
    "examples/dynamo.conf": ["AC_ngrid=12,12,12"],
    "examples/equations/taylor_green.toml": ["grid.cells=[8,8,32]"],
    "examples/equations/mhd.toml": ["grid.cells=[8,8,8]"],
    "examples/mesh.cfg": ["sample_period=100"],
}


def shortened(words):
    for pattern, small in SMALL.items():
        words = [re.sub(f"^{pattern}$", small, word) for word in words]
    if "--steps" in words:
        place = words.index("--steps")
        del words[place : place + 2]
    verb = words[0]
    if verb == "plan":
        words = ["AC_ngrid=96,96,96" if word.startswith("AC_ngrid") else word for word in words]
        words += ["--flits", "30"]
    if verb in ("run", "sweep"):
        words += MORE.get(words[1], [])
    if verb in ("run", "sweep", "balls") and "examples/mesh.cfg" not in words:
        words += ["--steps", "500" if "--every" in words else "4"]
    if verb == "tune" and "--budget=0.1" not in words:
        words += ["--budget=0.1"]
    return [word for word in words if verb != "show" or word != "--view"]


if __name__ == "__main__":
    os.execv(os.environ["WHORL"], ["whorl", *shortened(sys.argv[1:])])
