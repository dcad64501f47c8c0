"""Pieces of LAMMPS scripts, and ways to run them. A semicolon stands for the end of a line."""

ON_ONE_CORE = ("--device", "cpu", "--threads", 1)

SPHERES = "atom_style sphere; comm_modify vel yes; "
BOX = SPHERES + "region box block 0 4 0 4 0 4; create_box 3 box; "
PLANE = "dimension 2; " + SPHERES + "region box block 0 8 0 8 -0.5 0.5; create_box 3 box; "
# 64 grains of two kinds, which fill the box and just touch.
BED = (
    SPHERES + "lattice sc 1.05 origin 0.5 0.5 0.5; region box block 0 4 0 4 0 4; create_box 3 box; "
    "create_atoms 1 box; velocity all create 1 77; set type 1 type/fraction 2 0.4 12; "
    "set type 2 diameter 0.9 density 2; group small type 2; "
)
LAW = "hooke/history 2000 NULL 20 NULL 0.5 1"
PAIRS = f"pair_style gran/{LAW}; pair_coeff * *; neigh_modify delay 0; timestep 0.001; "
MOVING_BED = BED + PAIRS + "fix move all nve/sphere; "

DATA = """Three grains

3 atoms
2 atom types
0 4 xlo xhi
0 4 ylo yhi
0 4 zlo zhi

Atoms # sphere

5 1 1 1 1 1 1 0 1 0
2 2 0.5 3 5 2 2 0 0 0
3 1 0 2 3 3 3 -1 0 0

Velocities

2 1 2 3 4 5 6
3 0 0 1 0 0 0
5 1 0 0 0 0 1
"""


def lines_of(script):
    return script.replace("; ", "\n") + "\n"


def command_for(whorl, script):
    (whorl.folder / "in").write_text(lines_of(script))
    return ("run", "in", *ON_ONE_CORE)


def run(whorl, script, *arguments, **options):
    return whorl(*command_for(whorl, script), *arguments, **options)


def result_of(whorl, script, *arguments, **options):
    return whorl.json(*command_for(whorl, script), *arguments, **options)


def printed(whorl, script, *arguments):
    """The lines that begin with @, without it."""
    lines = run(whorl, script, *arguments).stdout.splitlines()
    return [line[1:] for line in lines if line.startswith("@")]
