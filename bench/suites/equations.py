"""Cases in the equation language, without output. A step has three stages.

The peer is Devito, on the cases of diffusion: bench/devito-diffusion. The cases of MHD stand beside
those of the suite mhd, which have the same grid, terms and constants.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from driver.suite import H200, Case, Outcome, Settings, Suite
from suites import mhd

DIFFUSION = """\
grid = {{ cells = [{side}, {side}, {side}], size = 1, order = {order} }}
fields = {{ c = "scalar" }}
parameters = {{ kappa = 1 }}
time = {{ steps = {steps}, report_every = {steps}, dt = "0.1 * dx^2 / kappa" }}
equations = {{ c = "kappa * laplace(c)" }}
initial = {{ c = "sin(16 * pi * x) * sin(8 * pi * y) * sin(4 * pi * z)" }}
diagnostics = {{ peak = "max(c)" }}
"""

SCALAR = """\
extends = "astaroth.conf"
fields = { c = "scalar" }
equations = { c = "-advect(u, c) + 1e-3 * laplace(c)" }
initial = { c = "sin(x)" }
"""


def written_mhd(settings: Settings) -> str:
    """The example, with what it takes to do the work of the suite mhd and no more."""
    example = Path(__file__).parents[2] / "examples/equations/mhd.toml"
    head, _ = example.read_text().split("[initial]")
    if settings["physics"] == "mhd":
        head = head.replace("upwind(", "advect(")
    side = int(settings["side"])
    head = head.replace(
        'cells = [96, 96, 96], size = "2 * pi"', f"cells = {[side] * 3}, size = {side / 20}"
    ).replace("end = 3", f"steps = {settings['steps']}")
    noise = '"noise([0.01, 0.01, 0.01])"'
    return f"{head}[initial]\nu = {noise}\nA = {noise}\n[diagnostics]\n"


def prepare(settings: Settings, folder: Path) -> list[str]:
    if settings["physics"] == "diffusion":
        (folder / "settings.json").write_text(json.dumps(dict(settings)))
        text = DIFFUSION.format(**settings)
    elif settings["physics"].startswith("mhd"):
        text = written_mhd(settings)
    else:
        mhd.prepare(mhd.cube(int(settings["side"]), int(settings["steps"])), folder)
        text = SCALAR
    (folder / "case.toml").write_text(text)
    return ["run", "case.toml"]


def read_whorl(result: Mapping[str, Any]) -> Outcome:
    answer = result["series"].get("peak", [result["time"]])[-1]
    return Outcome(result["seconds"]["loop"], result["steps"], answer)


def read_peer(folder: Path) -> Outcome:
    return Outcome(**json.loads((folder / "devito.json").read_text()))


def case(physics: str, side: int, steps: int, order: int = 6) -> Settings:
    return {"physics": physics, "side": str(side), "steps": str(steps), "order": str(order)}


SUITE = Suite(
    unit="cell-step",
    cases=[
        Case("diffusion", case("diffusion", 512, 100, order=2)),
        Case("diffusion-sixth", case("diffusion", 512, 100)),
        Case("mhd", case("mhd", 256, 50), floor=mhd.SUITE.floor),
        Case("mhd-upwind", case("mhd with upwinding", 256, 50), floor={}),
        Case("mhd-scalar", case("scalar", 256, 50), floor={}),
    ],
    # A cell-step of one field moves 64 bytes: the first stage reads one state, the others two.
    floor={H200: 64 / 4180},
    answer="peak",
    tolerance=1e-6,  # Devito rounds the weights to nine digits
    work_per_step=lambda settings: int(settings["side"]) ** 3,
    prepare=prepare,
    read_whorl=read_whorl,
    read_peer=read_peer,
)
