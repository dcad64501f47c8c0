"""Every version resumes the checkpoints of earlier ones.

Each folder of checkpoints/ is what the first steps of its run left. Never write one again: add new
ones for a new format, and keep the inputs that these name.
"""

import shutil
from pathlib import Path

import pytest
from outputs import DEVICE, answers_in, datasets_in

FOLDER = Path(__file__).with_name("checkpoints")
STIRRED = ("AC_ngrid={6,6,8}", "LFORCING=1", "LSHOCK=1", "AC_kmax=1.5")
# The run, the steps that its checkpoint has taken, and those of the whole run.
RUNS = {
    "hydro-1": (("run", "shock.in", "x_cells=16"), 4, 10),
    "mhd-1": (("run", "box.conf", *STIRRED), 3, 7),
    "equations-1": (("run", "plume.toml", "grid.cells=[9,6]"), 6, 12),
    "extended-1": (("run", "dyed.toml", "AC_ngrid={6,6,8}"), 3, 7),
    "grains-1": (("run", "mill.in", "side=7", "steps=60"), 90, 210),
    "mixer-1": (("run", "mixer.in", "steps=60"), 90, 115),
    "balls-1": (("balls", 12, "--restitution", 0.9, "--precision", "single"), 10, 40),
    "network-1": (("run", "faulty.cfg"), 30, 90),
}


@pytest.mark.parametrize("name", RUNS)
def test_an_old_checkpoint_resumes_to_today_s_result(whorl, name):
    run, taken, steps = RUNS[name]
    shutil.copytree(FOLDER / name, whorl.folder, dirs_exist_ok=True)
    saves = () if name.startswith("network") else ("--save", "last.h5")
    refusal = whorl(*run, *DEVICE, "--steps", 1, "--resume", status=2).stderr
    assert f"has taken {taken} already" in refusal
    run = (*run, *DEVICE, "--steps", steps, *saves)
    resumed = answers_in(whorl.json(*run, "--resume"))
    whole = answers_in(whorl.json(*run, "--out", "whole"))
    # The rows before the checkpoint have the rounding of the processor that made them.
    for column, values in whole.pop("series", {}).items():
        assert resumed["series"][column] == pytest.approx(values, rel=1e-9)
    resumed.pop("series", None)
    assert resumed == whole
    if saves:
        assert datasets_in(whorl.folder / "last.h5") == datasets_in(whorl.folder / "whole/last.h5")


def test_an_old_restart_file_goes_on_as_today_s_does(whorl):
    shutil.copytree(FOLDER / "mixer-1", whorl.folder, dirs_exist_ok=True)
    script = (whorl.folder / "mixer.in").read_text()
    laws = script[script.index("variable        dry") : script.index("pair_style")]
    walls = script[script.index("variable        angle") : script.index("region          outlet")]
    (whorl.folder / "on.in").write_text(f"read_restart ${{file}}\n{laws}{walls}run 30\n")
    whorl("run", "mixer.in", "steps=60", *DEVICE, "--out", "new")
    whorl("run", "on.in", "file=mixer.restart", *DEVICE, "--save", "old.h5")
    whorl("run", "on.in", "file=new/mixer.restart", *DEVICE, "--save", "new.h5")
    assert datasets_in(whorl.folder / "old.h5") == datasets_in(whorl.folder / "new.h5")
