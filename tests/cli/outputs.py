"""Small runs that write every kind of file, and what must be the same in any two of them."""

import os
import re
from pathlib import Path

import h5py
from box import BOX
from shock import DECK

MILL = BOX.with_name("mill.in")
DEVICE = ("--device", os.environ.get("WHORL_TEST_DEVICE", "cpu"), "--threads", 1)
SAVES = ("--save", "last.h5", "--save", "last.png")

HYDRO = ("run", DECK, "x_cells=61", "y_cells=47", "visit_frequency=20", "summary_frequency=7")
HYDRO += ("end_step=60", *DEVICE)
MHD = ("run", BOX, "AC_ngrid={18,13,16}", "LFORCING=1", "LSHOCK=1", "LENTROPY=1", "AC_max_steps=19")
MHD += ("AC_bin_steps=5", "AC_num_snapshots=2", "AC_slice_steps=4", *DEVICE)
GRAINS = ("run", MILL, *DEVICE)
NETWORK = ("run", BOX.with_name("faulty.cfg"), "--save", "loads.csv")

TIMINGS = re.compile(rb"^ *(Wall clock|Average time|Step time|Loop time of).*\n", re.MULTILINE)
# Sums that are only printed may be rounded otherwise on other ranks.
OF_THE_MACHINE = re.compile(rb"^(Per MPI rank| Device:).*\n", re.MULTILINE)


def datasets_in(path):
    found = {}

    def note(name, item):
        if isinstance(item, h5py.Dataset):
            found[name] = item[...].tobytes()

    with h5py.File(path) as file:
        file["data"].visititems(note)
    return found


def files_in(folder: Path, *, same_machine=True):
    """By name: a state's datasets, and any other file without its timings."""
    found = {}
    for path in sorted(folder.rglob("*")):
        name = str(path.relative_to(folder))
        if path.is_dir() or name.startswith("checkpoint.") or ".h5.pieces" in name:
            continue
        if path.suffix == ".h5":
            found[name] = datasets_in(path)
        elif same_machine:
            found[name] = TIMINGS.sub(b"", path.read_bytes())
        elif name != "timeseries.ts":
            found[name] = OF_THE_MACHINE.sub(b"", TIMINGS.sub(b"", path.read_bytes()))
    return found


def differing(a, b):
    """The names, which say more than megabytes of bytes would."""
    assert a
    return sorted(name for name in a.keys() | b.keys() if a.get(name) != b.get(name))


def answers_in(result):
    of_the_machine = {"seconds", "speed", "device", "tuning", "ranks", "device_bytes"}
    return {key: value for key, value in result.items() if key not in of_the_machine}
