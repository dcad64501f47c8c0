"""bench/run. Stand-ins for both programs report chosen times, so nothing here reads a clock."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

DRIVER = Path(__file__).parents[2] / "bench/run"
CELL_STEPS = 960 * 960 * 87
H200 = "cuda:0 NVIDIA H200"
LAPTOP = "cpu Some Laptop, 4 threads, avx2"

# Its nth call prints or writes the nth text, and every call is logged with the deck that it found.
STAND_IN = """#!{python}
import json, pathlib, sys
log, name = pathlib.Path({log!r}), {name!r}
calls = json.loads(log.read_text())
text = {texts!r}[sum(call["name"] == name for call in calls)]
calls.append(dict(name=name, args=sys.argv[1:], deck=pathlib.Path("clover.in").read_text()))
log.write_text(json.dumps(calls))
print(text) if name == "whorl" else pathlib.Path("clover.out").write_text(text)
"""


def whorl_result(nanoseconds, device=LAPTOP):
    seconds = {"loop": nanoseconds * 1e-9 * CELL_STEPS, "total": 100.0}
    series = {"kinetic_energy": [0.0, 1.19317]}
    return json.dumps({"device": device, "steps": 87, "seconds": seconds, "series": series})


def clover_out(nanoseconds, step=87, kinetic_energy="0.1193E+01", verdict="PASSED"):
    return f"""
 step:      0  0.1000E+03  0.2800E+02  0.2800E+00  0.1720E+00  0.4300E+02  0.0000E+00  0.4300E+02
 Wall clock   1.0E-002
 step: {step}  0.1000E+03  0.2800E+02  0.2800E+00  0.1671E+00  0.4179E+02 {kinetic_energy} 0.43E+02
 This test is considered {verdict}
 Calculation complete
 Clover is finishing
 Wall clock   {nanoseconds * 1e-9 * CELL_STEPS:.16E}
"""


def drive(*args, cwd=None):
    return subprocess.run([sys.executable, DRIVER, *args], capture_output=True, text=True, cwd=cwd)


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "calls.json"
        self.log.write_text("[]")

    def stand_in(self, name, texts):
        path = self.folder / name
        script = STAND_IN.format(python=sys.executable, log=str(self.log), name=name, texts=texts)
        path.write_text(script)
        path.chmod(0o755)
        return [f"--{name}", path]

    def run(self, *args, whorl, peer=None):
        programs = self.stand_in("whorl", whorl) + (self.stand_in("peer", peer) if peer else [])
        return drive("hydro/960", *programs, "--repeats", str(len(whorl)), *args)

    def row(self, *args, **programs):
        (row,) = json.loads(self.run("--json", *args, **programs).stdout)
        return row

    def calls(self):
        return json.loads(self.log.read_text())


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def test_programs_take_turns_and_their_medians_are_compared(bench):
    row = bench.row(
        whorl=[whorl_result(ns) for ns in (4, 9, 5)], peer=[clover_out(ns) for ns in (90, 50, 60)]
    )
    assert [call["name"] for call in bench.calls()] == ["whorl", "peer"] * 3
    figures = [row[key] for key in ("time", "spread", "peer_time", "ratio")]
    assert figures == pytest.approx([5, 1, 60, 12])


def test_known_hardware_has_a_recorded_peer_and_a_floor(bench):
    device, _, line = bench.run(whorl=[whorl_result(0.049, H200)] * 2).stdout.splitlines()
    assert device == H200
    assert line.split() == ["hydro/960", "0.04900", "0.0%", "0.98", "(recorded)", "20.0x", "47%"]


def test_a_measured_peer_and_a_given_floor_replace_the_recorded_ones(bench):
    done = bench.run("--floor", "0.05", whorl=[whorl_result(0.1, H200)], peer=[clover_out(2)])
    assert done.stdout.splitlines()[-1].split()[3:] == ["2.000", "20.0x", "50%"]


@pytest.mark.parametrize(
    ("device", "floor"),
    [
        (LAPTOP, None),
        ("cpu Intel(R) Xeon(R) Processor, 1 thread, avx512", None),
        ("cpu Intel(R) Xeon(R) Processor, 16 threads, avx512", 0.85),
        ("cuda:0 NVIDIA H100 80GB HBM3", None),
        ("opencl:1 NVIDIA H200", 0.023),
    ],
)
def test_recorded_figures_serve_only_their_hardware(bench, device, floor):
    row = bench.row(whorl=[whorl_result(1, device)])
    assert row["floor"] == floor
    assert (row["ratio"] is None) == (floor is None)


def test_other_keys_and_options_reach_their_own_program(bench):
    options = ["kernels=classic", "--threads", "3", "--peer-options", "--staging-buffer false"]
    bench.row(*options, "--peer-launcher", "env", whorl=[whorl_result(1)], peer=[clover_out(1)])
    whorl, peer = bench.calls()
    assert "kernels=classic --device auto --threads 3" in " ".join(whorl["args"])
    assert peer["args"] == ["--staging-buffer", "false"]
    assert "test_problem=2" in peer["deck"]


def test_a_resized_case_loses_its_verdict_and_its_recorded_peer(bench):
    row = bench.row("x_cells=480", whorl=[whorl_result(1, H200)])
    (whorl,) = bench.calls()
    assert {"x_cells=480", "test_problem=0"} <= set(whorl["deck"].splitlines())
    assert row["time"] == pytest.approx(2)
    assert row["peer_time"] is None


@pytest.mark.parametrize(
    ("report", "message"),
    [
        (clover_out(1, kinetic_energy="0.1196E+01"), "kinetic energy is 1.19317"),
        (clover_out(1, kinetic_energy="NaN"), "the peer's nan"),
        (clover_out(1, step=86), "87 steps and the peer 86"),
        (clover_out(1, verdict="NOT PASSED"), "failed its own test problem"),
        (clover_out(1).partition("Calculation")[0], "no complete clover.out"),
    ],
    ids=["energy", "nan", "steps", "verdict", "cut short"],
)
def test_no_figure_is_given_unless_the_peer_agrees(bench, report, message):
    done = bench.run(whorl=[whorl_result(1)], peer=[report])
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["hydro/961"], 2, "hydro/960, "),
        (["--repeats", "0"], 2, "at least 1"),
        (["hydro", "--whorl", "absent"], 1, "cannot run"),
    ],
)
def test_bad_usage(args, status, message):
    done = drive(*args)
    assert done.returncode == status
    assert message in done.stderr


def test_the_real_program_runs_every_case():
    small = ["x_cells=24", "y_cells=20", "end_step=3", "--repeats", "1", "--device", "cpu"]
    done = drive("hydro", *small, "--whorl", os.environ["WHORL"], "--json")
    assert done.returncode == 0, done.stderr
    rows = json.loads(done.stdout)
    assert [row["case"] for row in rows] == ["hydro/960", "hydro/3840", "hydro/3840-developed"]
    assert all(row["device"].startswith("cpu") for row in rows)


def test_the_real_program_runs_every_mhd_case():
    small = ["AC_ngrid=12,8,6", "AC_max_steps=2", "--repeats", "1", "--device", "cpu"]
    done = drive("mhd", *small, "--whorl", os.environ["WHORL"], "--json")
    assert done.returncode == 0, done.stderr
    assert {"mhd/64", "mhd/256-single"} < {row["case"] for row in json.loads(done.stdout)}


def test_the_real_program_runs_the_beds():
    small = ["small=2000", "settling=10", "steps=5", "x=1", "y=2", "--repeats", "1"]
    done = drive("beds", *small, "--device", "cpu", "--whorl", os.environ["WHORL"], "--json")
    assert done.returncode == 0, done.stderr
    assert [row["unit"] for row in json.loads(done.stdout)] == ["contact-step"] * 4


def test_the_real_program_runs_the_balls():
    small = ["count=50", "steps=2", "--repeats", "1", "--device", "cpu"]
    done = drive("balls", *small, "--whorl", os.environ["WHORL"], "--json")
    assert done.returncode == 0, done.stderr
    assert {row["unit"] for row in json.loads(done.stdout)} == {"ball-substep"}


def test_the_chute_runs_only_with_the_peers_data_file(tmp_path):
    words = ["chute/1m", "--repeats", "1", "--device", "cpu", "--whorl", os.environ["WHORL"]]
    assert "skipping chute/1m: the working folder has no data" in drive(*words, cwd=tmp_path).stderr
    box = "".join(f"0 9 {axis}lo {axis}hi\n" for axis in "xyz")
    atoms = "Atoms\n\n1 1 1 1 4 4 4\n2 2 1 1 4 4 1\n"
    (tmp_path / "data.chute").write_text(f"Two grains\n\n2 atoms\n2 atom types\n{box}\n{atoms}")
    (row,) = json.loads(drive(*words, "--json", cwd=tmp_path).stdout)
    assert row["unit"] == "particle-step"


def test_the_real_programs_error_is_passed_on():
    done = drive("hydro/960", "x_cells=many", "--whorl", os.environ["WHORL"])
    assert done.returncode == 1
    assert "exited with 2" in done.stderr
    assert "x_cells" in done.stderr
