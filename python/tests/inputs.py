from functools import partial
from pathlib import Path

import whorl

ROOT = Path(__file__).resolve().parents[2]
DECK, CONF, GAS = (ROOT / "tests/support" / name for name in ("shock.in", "box.conf", "gas.in"))
MESH = ROOT / "examples/mesh.cfg"

STARTS = {
    "hydro": partial(whorl.load, DECK),
    "mhd": partial(whorl.load, CONF),
    "equations": partial(whorl.load, ROOT / "examples/equations/shallow_water.toml"),
    "extended": partial(whorl.load, ROOT / "tests/support/dyed.toml"),
    "grains": partial(whorl.load, GAS),
    "balls": partial(whorl.balls, 50),
}


def arrays_of(simulation):
    return simulation.fields or simulation.particles
