"""Full steps of MHD in a periodic box, from noise, with the dt reduction and without output.

The peer is Astaroth. Its files hold no timings and it is rebuilt for each case, so its figures are
always the recorded ones.
"""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from driver.suite import H200, XEON_16_CORES, Case, Outcome, Settings, Suite

CONF = """\
AC_ds = {0.05,0.05,0.05}
AC_cdt = 0.4
AC_cdtv = 0.1
AC_cs_sound = 1
AC_nu_visc = 2e-3
AC_zeta = 1e-3
AC_nu_shock = 1
AC_eta = 2e-3
AC_mu0 = 1
AC_cp_sound = 1
AC_gamma = 1.4
AC_lnrho0 = 0
AC_lnT0 = 0.9
AC_K_heatcond = 1e-3
AC_forcing_magnitude = 0.05
AC_relhel = 1
AC_kmin = 4.5
AC_kmax = 5.5
AC_forcing_period_steps = 1
"""


def cube(side: int, steps: int = 50, **switches: str) -> Settings:
    size = {"AC_ngrid": f"{{{side},{side},{side}}}", "AC_max_steps": str(steps - 1)}
    return size | {"LENTROPY": "1", "LUPWD": "0"} | switches


def cell_count(settings: Settings) -> int:
    return math.prod(map(int, settings["AC_ngrid"].strip("{}").split(",")))


def prepare(settings: Settings, folder: Path) -> list[str]:
    conf = folder / "astaroth.conf"
    conf.write_text(CONF + "".join(f"{key} = {value}\n" for key, value in settings.items()))
    return ["run", conf.name]


def read_whorl(result: Mapping[str, Any]) -> Outcome:
    return Outcome(result["seconds"]["loop"], result["steps"], result["time"])


SINGLE = ["--precision", "single"]

SUITE = Suite(
    unit="cell-step",
    # Recorded with the fastest kernel of Astaroth, which makes one pass and finds no dt:
    # ToxPuro/astaroth 26b6adf, on 16 ranks on the Xeon; at 64^3, cwpearson/astaroth 42f7a79.
    cases=[
        Case("256", cube(256), {H200: 0.62, XEON_16_CORES: 122}),
        Case("256-single", cube(256), {H200: 0.39}, options=SINGLE, floor={H200: 0.06}),
        Case("64", cube(64, steps=2000), {H200: 1.12}),
        Case("256-upwind", cube(256, LUPWD="1"), floor={}),
        Case("256-isothermal", cube(256, LENTROPY="0", LUPWD="1"), floor={}),
        Case("256-forced", cube(256, LENTROPY="0", LUPWD="1", AC_lforcing="1"), floor={}),
        Case("256-shock", cube(256, LSHOCK="1"), floor={}),
    ],
    # With eight fields a cell-step moves 512 bytes and needs about 1950 FP64 instructions.
    floor={H200: 0.12, XEON_16_CORES: 5.4},
    answer="time",
    tolerance=1e-6,
    work_per_step=cell_count,
    prepare=prepare,
    read_whorl=read_whorl,
    read_peer=None,
)
