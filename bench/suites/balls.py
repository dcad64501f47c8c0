"""The default scene of `whorl balls`, which covers 30% of the box, with its lists and its sums."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from driver.suite import H200, Case, Outcome, Settings, Suite

MILLION = {"count": "1000000", "steps": "60"}
SINGLE = ["--precision", "single"]


def prepare(settings: Settings, _folder: Path) -> list[str]:
    return ["balls", settings["count"], "--steps", settings["steps"]]


def read_whorl(result: Mapping[str, Any]) -> Outcome:
    energy = result["series"]["energy"][-1]
    return Outcome(result["seconds"]["loop"], result["substeps"], energy)


SUITE = Suite(
    unit="ball-substep",
    # Recorded with the kernels of the sample `particles` of NVIDIA/cuda-samples c94ff36, in 3D.
    cases=[
        Case("4000", {"count": "4000", "steps": "300"}),
        Case("1m", MILLION),
        Case("1m-single", MILLION, {H200: 0.455}, options=SINGLE),
    ],
    floor={},
    answer="energy",
    tolerance=0,
    work_per_step=lambda settings: int(settings["count"]),
    prepare=prepare,
    read_whorl=read_whorl,
    read_peer=None,
)
