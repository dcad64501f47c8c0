"""The options of `whorl run` and `whorl sweep`, on grains."""

import csv
import json
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from bed import BOX, MOVING_BED, ON_ONE_CORE, command_for, result_of, run

SILO = Path(__file__).resolve().parents[2] / "examples/silo.in"
TWO_RUNS = MOVING_BED + "run 30; reset_timestep 0; run 30; write_data end.data"


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def test_the_state_the_table_and_a_dump_agree(whorl):
    datasets = {
        "id": "id",
        "mass": "mass",
        "x": "position/x",
        "vy": "velocity/y",
        "omegaz": "angularVelocity/z",
        "fx": "force/x",
        "tqy": "torque/y",
    }
    dump = f"write_dump all custom d {' '.join(datasets)} modify format float %.17g"
    run(whorl, f"{MOVING_BED}run 30; {dump}", "--save", "a.h5", "--save", "a.csv")
    dumped = np.loadtxt(whorl.folder / "d", skiprows=9).T
    with h5py.File(whorl.folder / "a.h5") as file:
        for (column, name), values in zip(datasets.items(), dumped, strict=True):
            assert values.any()
            np.testing.assert_array_equal(file[f"data/30/particles/grains/{name}"], values)
            np.testing.assert_array_equal(table(whorl.folder / "a.csv")[column], values)
        items = ElementTree.parse(whorl.folder / "a.xdmf").findall(".//DataItem[@Format='HDF']")
        assert {file[item.text.split(":")[1]].shape for item in items} == {(64,)}


def test_a_box_without_particles_is_described_without_empty_arrays(whorl):
    run(whorl, BOX + "run 0", "--save", "a.h5", "--save", "a.png", "--save", "a.csv")
    grid = ElementTree.parse(whorl.folder / "a.xdmf").find("Domain/Grid")
    assert grid.find("Topology").get("NumberOfElements") == "0"
    assert [item.get("Dimensions") for item in grid.iter("DataItem")] == ["1 3"]


def test_a_picture_shows_the_chosen_field(whorl):
    pictures = set()
    for field in ("velocity", "radius", "vx"):
        run(whorl, MOVING_BED, "--save", "a.png", "--field", field)
        pictures.add((whorl.folder / "a.png").read_bytes())
    assert [picture[:4] for picture in pictures] == 3 * [b"\x89PNG"]


def test_steps_are_counted_over_all_runs(whorl):
    result = result_of(whorl, TWO_RUNS, "--save", "s*.csv", "--every", 25)
    assert (result["steps"], result["time"]) == (60, pytest.approx(0.06))
    assert {path.stem for path in whorl.folder.glob("*.csv")} == {"s0", "s25", "s50", "s60"}


@pytest.mark.parametrize(
    ("steps", "rows", "ends"),
    [(0, [0], False), (30, [0, 30], False), (40, [0, 30, 0, 10], False), (99, [0, 30] * 2, True)],
)
def test_steps_only_cuts_a_script_short(whorl, steps, rows, ends):
    result = result_of(whorl, TWO_RUNS, "--steps", steps)
    assert (result["steps"], result["series"]["step"]) == (min(steps, 60), rows)
    assert (whorl.folder / "end.data").exists() == ends


def test_a_column_is_null_where_a_run_lacks_it(whorl):
    script = MOVING_BED + "thermo_style custom step; run 1; thermo_style custom step atoms; run 1"
    series = result_of(whorl, script)["series"]
    assert series == {"step": [0, 1, 1, 2], "atoms": [None, None, 64, 64]}


def test_initial_replaces_the_particles(whorl):
    run(whorl, MOVING_BED + "delete_atoms group small; run 30", "--save", "a.h5", "--save", "a.csv")
    run(whorl, MOVING_BED + "run 0", "--initial", "a.h5", "--save", "b.csv")
    saved, loaded = table(whorl.folder / "a.csv"), table(whorl.folder / "b.csv")
    for column in ("id", "mass", "x", "vy", "omegaz", "groups"):
        np.testing.assert_array_equal(loaded[column], saved[column])

    with h5py.File(whorl.folder / "a.h5", "r+") as file:
        file["data/30/particles/grains/mass"][3] = 0
    done = run(whorl, MOVING_BED + "run 0", "--initial", "a.h5", status=2)
    assert done.stderr.startswith("a.h5: mass[3] is 0")


def test_a_save_may_not_replace_a_file_of_the_script(whorl):
    done = run(whorl, MOVING_BED + "write_dump all atom a.csv", "--save", "a.csv", status=2)
    assert "would overwrite" in done.stderr


def test_a_signal_closes_the_run_and_saves_it(whorl):
    script = MOVING_BED + "dump d all atom 100 /dev/stderr; run 1000000000; write_data end.data"
    command = whorl.command(*command_for(whorl, script), "--save", "a.h5", "--json")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=whorl.folder, **pipes) as process:
        try:
            process.stderr.readline()
            process.send_signal(signal.SIGINT)
            result = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
    assert (process.returncode, result["status"]) == (130, "stopped")
    assert result["series"]["step"][-1] == result["steps"]
    with h5py.File(whorl.folder / "a.h5") as file:
        assert list(file["data"]) == [str(result["steps"])]
    assert not (whorl.folder / "end.data").exists()


def test_a_sweep_sets_a_variable_and_plots_the_energy(whorl):
    script = MOVING_BED + "fix drag all viscous ${gamma}; thermo_style custom step ke; run 20"
    result = whorl.json("sweep", *command_for(whorl, script)[1:], "gamma=0:10:5")
    assert (result["runs"], result["column"]) == (3, "ke")
    with (whorl.folder / "sweep.csv").open() as file:
        energies = [float(row["ke"]) for row in csv.DictReader(file)]
    assert energies[0] > energies[1] > energies[2]
    assert energies[1] == result_of(whorl, script, "gamma=5")["series"]["ke"][-1]


def test_the_example_pours_its_beads_onto_the_floor(whorl):
    done = whorl("run", SILO, "beads=200", *ON_ONE_CORE, "--save", "end.csv")
    beads = table(whorl.folder / "end.csv")
    assert (done.stderr, len(beads)) == ("", 200)
    assert np.median(beads["z"] / beads["radius"]) == pytest.approx(1, abs=0.01)


def test_a_signal_ends_a_loop_that_takes_no_steps(whorl):
    loop = "label again; velocity all create 1 1; jump SELF again"
    script = MOVING_BED + 'run 1; replicate 9 9 9; print go file /dev/stderr; if "$(ke) > 0" then '
    command = whorl.command(*command_for(whorl, script + '"jump SELF again"; quit; ' + loop))
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=whorl.folder, text=True, **pipes) as process:
        try:
            while process.stderr.readline() not in ("go\n", ""):
                pass
            process.send_signal(signal.SIGINT)
            assert "stopped before this line" in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130


def test_commands_that_change_no_physics_leave_a_run_open(whorl):
    def energy(between):
        script = MOVING_BED + f"thermo_style custom ke; run 30; {between}; run 30 pre no"
        return result_of(whorl, script)["series"]["ke"][-1]

    aside = "lattice sc 2; region r sphere 0 0 0 1; thermo_modify flush yes"
    assert energy(aside) == energy("print nothing") != energy("timestep 0.001")


def test_a_fix_variable_that_fails_names_its_step(whorl):
    script = MOVING_BED + "variable f equal 1/(50-step); fix push all addforce v_f 0 0; run 100"
    assert "step 50: " in run(whorl, script, status=1).stderr
