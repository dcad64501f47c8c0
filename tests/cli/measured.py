"""A bed to measure, and readers of what the measuring commands write."""

import numpy as np
from bed import MOVING_BED, result_of

HALVED_BED = MOVING_BED + "region low block INF INF INF INF INF 2.1; "
DIGITS = "format ' %.17g'"


def dump_of(columns, every, style="custom", name="dump"):
    return (
        f"dump {name} all {style} {every} {name} {columns}; dump_modify {name} format float %.17g; "
    )


def frames_in(path):
    """By step, the columns by name."""
    frames = {}
    for frame in path.read_text().split("ITEM: TIMESTEP\n")[1:]:
        lines = frame.splitlines()
        names = lines[7].split()[2:]
        rows = np.array([line.split() for line in lines[8:]], float).reshape(-1, len(names))
        frames[int(lines[0])] = dict(zip(names, rows.T, strict=True))
    return frames


def vectors_in(frame, prefix=""):
    return np.stack([frame[prefix + axis] for axis in "xyz"], axis=1)


def tables_in(path):
    """By step, the rows that follow a line with the step and their number."""
    lines = [line.split() for line in path.read_text().splitlines() if line[0] != "#"]
    tables = {}
    while lines:
        step, count = map(int, lines[0][:2])
        tables[step] = np.array(lines[1 : count + 1], float)
        del lines[: count + 1]
    return tables


def last_row(whorl, script):
    return {name: column[-1] for name, column in result_of(whorl, script)["series"].items()}
