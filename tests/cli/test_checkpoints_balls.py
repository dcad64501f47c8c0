"""Balls that are interrupted and resumed fly as uninterrupted ones do."""

import h5py
import pytest
from devices import usable_devices

CPU = ("--device", "cpu", "--threads", 1)
# The first two overlap, which keeps the substeps short from frame to frame.
TABLE = """\
r,x,y,vx,vy
0.21,0,0,1,0
0.13,0.05,0.01,-1,0.5
0.07,0.6,0.6,3,-2
0.17,-0.6,-0.5,0,4
"""


@pytest.fixture(autouse=True)
def table(tmp_path):
    (tmp_path / "start.csv").write_text(TABLE)


def run(whorl, out, steps, *arguments, device=CPU):
    """All that it leaves, without its timings."""
    options = ("--steps", steps, "--out", out, "--resume", "--save", "last.csv", *device)
    result = whorl.json("balls", *arguments, *options)
    left = {key: result[key] for key in ("status", "steps", "particles", "substeps", "series")}
    return left | {"last.csv": (whorl.folder / out / "last.csv").read_text()}


@pytest.mark.parametrize(
    "case",
    [
        "200 --seed 5",
        "200 --precision single --radius 0.01:0.04",
        "150 --periodic all --restitution 0.8",
        "60 --restitution 0.2 --periodic x --precision single",
        "100 --model frames",
        "100 --model frames --precision single",
        "--initial start.csv --precision single --restitution 0.5",
    ],
)
def test_a_run_can_be_extended_and_resumed_at_its_end(whorl, case):
    for steps in (0, 1, 2, 17, 40, 40):
        extended = run(whorl, "extended", steps, *case.split())
    assert extended == run(whorl, "whole", 40, *case.split())


def test_a_thinned_series_goes_on(whorl):
    for steps in (4095, 4099, 8200):
        extended = run(whorl, "extended", steps, "--model", "frames")
    assert extended == run(whorl, "whole", 8200, "--model", "frames")


@pytest.mark.parametrize("device", [("--device", "cpu", "--threads", 2), ("--device", "opencl")])
def test_the_device_may_change(whorl, device):
    if device[1] not in usable_devices():
        pytest.skip(f"there is no {device[1]} device")
    run(whorl, "extended", 3, 3000)
    run(whorl, "extended", 5, 3000, device=device)
    assert run(whorl, "extended", 7, 3000) == run(whorl, "whole", 7, 3000)


def test_initial_need_not_be_given_again(whorl, tmp_path):
    whole = run(whorl, "whole", 30, "--initial", "start.csv")
    run(whorl, "extended", 10, "--initial", "start.csv")
    (tmp_path / "start.csv").write_text("r,x,y,vx,vy\n0.5,0,0,0,0\n")
    run(whorl, "extended", 20, "--initial", "start.csv")
    (tmp_path / "start.csv").unlink()
    assert run(whorl, "extended", 30) == whole


@pytest.mark.parametrize(
    ("other", "named"),
    [("21", "N was 20"), ("20 --seed 2", "--seed was 1"), ("20 --precision single", "--precision")],
)
def test_other_options_are_refused(whorl, other, named):
    run(whorl, ".", 2, 20)
    assert named in whorl("balls", *other.split(), "--steps", 4, "--resume", status=2).stderr


def test_a_checkpoint_is_a_saved_state(whorl, tmp_path):
    saved = run(whorl, "first", 5, 20, "--periodic", "all", "--save", "last.png")
    again = run(whorl, "second", 0, "--periodic", "all", "--initial", "first/checkpoint.h5")
    assert again["last.csv"] == saved["last.csv"]
    whorl("show", "first/checkpoint.h5", "--save", "shown.png")
    assert (tmp_path / "shown.png").read_bytes() == (tmp_path / "first/last.png").read_bytes()
    with h5py.File(tmp_path / "first/checkpoint.h5") as file:
        assert file["data/5/particles/balls/radius"].shape == (20,)
