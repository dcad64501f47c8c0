"""The hopper and the drum of examples/, against what is known of such machines."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from outputs import DEVICE

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

pytestmark = pytest.mark.skipif("UBSAN_OPTIONS" in os.environ, reason="minutes under sanitizers")


def test_the_hopper_follows_beverloo_s_law(whorl):
    done = whorl("run", EXAMPLES / "hopper.in", *DEVICE)
    assert "warning" not in done.stderr
    found = re.findall(r"(?m)^Opening (\S+) m: (\S+) kg/s", done.stdout)
    openings, rates = np.array(found, dtype=float).T
    assert openings.tolist() == [0.06, 0.08, 0.1]
    power, _ = np.polyfit(np.log(openings - 1.4 * 0.01), np.log(rates), 1)
    assert power == pytest.approx(2.5, abs=0.1)


def test_the_drum_s_torque_holds_up_its_charge(whorl):
    series = whorl.json("run", EXAMPLES / "drum.in", *DEVICE)["series"]
    torque, of_weight = (np.mean(series[f"f_mean[{n}]"][-4:]) for n in (1, 2))
    assert torque > 0.3
    assert torque == pytest.approx(of_weight, rel=0.03)
