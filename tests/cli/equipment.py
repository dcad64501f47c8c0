"""Small scenes of grains and walls, and meshes for them."""

import struct

import numpy as np
from bed import SPHERES, lines_of
from outputs import DEVICE

# Without sorting or rebuilding, LAMMPS never swaps the two grains of a pair.
ROOM = (
    f"{SPHERES}atom_modify sort 0 0 map array; newton off; boundary f f f; "
    "region room block -30 30 -30 30 -30 30; create_box 3 room; neighbor 20 nsq; "
    "fix move all nve/sphere; timestep 0.0005; "
)
END = (
    "; write_dump all custom end.dump id x y z vx vy vz omegax omegay omegaz "
    "modify sort id format float %.17g"
)


def grains(centres, velocities, seed=1, diameter=1.0, spin=3.0):
    """Of three types and mixed size."""
    random = np.random.default_rng(seed)
    script = ""
    for n, (centre, (vx, vy, vz)) in enumerate(zip(centres, velocities, strict=True)):
        script += "create_atoms {} single {} {} {}; ".format(n % 3 + 1, *centre)
        script += f"set atom {n + 1} diameter {diameter * random.uniform(0.9, 1)} density 1.5 "
        script += "vx {} vy {} vz {} omega {} {} {}; ".format(
            vx, vy, vz, *random.uniform(-spin, spin, 3)
        )
    return script


def directions(count, seed):
    vectors = np.random.default_rng(seed).normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def start(whorl, script, *arguments, **options):
    (whorl.folder / "in").write_text(lines_of(script))
    return whorl("run", "in", *DEVICE, *arguments, **options)


def read_end(folder):
    return np.loadtxt(folder / "end.dump", skiprows=9, ndmin=2)[:, 1:]


def end_of(whorl, script):
    """Positions, velocities and spins, a row for each grain."""
    start(whorl, script + END)
    return read_end(whorl.folder)


def told(whorl, script):
    """The numbers in the lines that begin with @."""
    lines = start(whorl, script).stdout.splitlines()
    return np.array([line[1:].split() for line in lines if line.startswith("@")], dtype=float)


def sheet(corner, across, along, cuts=1):
    """A parallelogram of 2 cuts² triangles."""

    def at(i, j):
        return np.add(corner, (np.multiply(across, i) + np.multiply(along, j)) / cuts)

    return [
        [at(i, j), at(i + side, j + 1 - side), at(i + 1, j + 1)]
        for i in range(cuts)
        for j in range(cuts)
        for side in (0, 1)
    ]


def cuboid(low, high, cuts=1):
    edges = np.diag(np.subtract(high, low))
    return [
        triangle
        for axis in range(3)
        for side in (0, 1)
        for triangle in sheet(low + side * edges[axis], edges[axis - 1], edges[axis - 2], cuts)
    ]


def text_stl(triangles):
    facets = (
        "facet normal 0 0 0\n outer loop\n"
        + "".join("  vertex {!r} {!r} {!r}\n".format(*map(float, corner)) for corner in corners)
        + " endloop\nendfacet\n"
        for corners in triangles
    )
    return f"solid a part\n{''.join(facets)}endsolid a part\n".encode()


def binary_stl(triangles, title=b"binary"):
    records = np.zeros(len(triangles), [("normal", "<f4", 3), ("at", "<f4", (3, 3)), ("", "<u2")])
    records["at"] = triangles
    return title.ljust(80) + struct.pack("<I", len(triangles)) + records.tobytes()
