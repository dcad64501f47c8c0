# %% [markdown]
# # A tour of Whorl
# Jupyter (with Jupytext) and VS Code open this file as a notebook. It also runs as a script.

# %%
from pathlib import Path

import numpy as np
import pandas as pd

import whorl

examples = Path(globals().get("__file__", "notebook.py")).parent

# %% A blast wave, on a coarser grid than the deck's. A cell that ends with a simulation draws it.
blast = whorl.load(examples / "blast.in", x_cells=240, y_cells=180)
blast.step(100)
blast.picture("density", log=True)

# %% Light a second blast in a corner, and go on to the deck's end.
energy = blast.fields["energy"].copy()
energy[:12, :12] *= 20
blast.fields["energy"] = energy
print(pd.DataFrame(blast.run().series).tail(3))

# %% How many dense clumps are left, and how large are they?
density = blast.fields["density"]
clumps = whorl.label(density, threshold=2 * density.mean())
print(clumps.count, "clumps, with cells:", np.bincount(clumps.labels.ravel())[1:])

# %% Does the answer settle as the grid gets finer?
table = pd.DataFrame(whorl.sweep(examples / "sod.in", x_cells=[50, 100, 200, 400]))
print(table[["x_cells", "kinetic_energy"]])

# %% Inelastic balls cool, and gather in clusters.
gas = whorl.balls(2000, periodic="all", restitution=0.8)
gas.step(300)
reach = 2.2 * gas.particles["radius"].mean()
clusters = whorl.label(gas.particles["position"], link_length=reach, box=2, periodic=True)
print("The largest cluster has", np.bincount(clusters.labels).max(), "balls")
gas.picture("velocity")
