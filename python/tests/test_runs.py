"""A run from Python is the command's."""

import importlib.metadata
import importlib.util
import json
import os
import runpy
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
from inputs import CONF, DECK, GAS, MESH, ROOT, STARTS

import whorl

TIMINGS = ("seconds", "speed", "device", "tuning")


def answers(result):
    return {key: value for key, value in result.items() if key not in TIMINGS}


@pytest.mark.parametrize(
    ("path", "keys", "words"),
    [
        (DECK, {"x_cells": np.int64(20), "xmax": 4.5}, ["x_cells=20", "xmax=4.5"]),
        (CONF, {"LENTROPY": True, "AC_ngrid": (8, 6, 7)}, ["LENTROPY=1", "AC_ngrid={8,6,7}"]),
        (GAS, {}, []),
        (MESH, {"k": 4.0, "routing_function": "xy_yx"}, ["k=4", "routing_function=xy_yx"]),
    ],
)
def test_a_run_in_instalments_gives_the_command_s_result(command, device, path, keys, words):
    device = "cpu" if path == MESH else device
    expected = command("run", path, *words, "--steps", 30, "--device", device, "--json").stdout
    simulation = whorl.load(path, steps=30, device=device, **keys)
    simulation.step()
    simulation.step(12)
    assert (simulation.steps, simulation.finished) == (13, False)
    assert simulation.result["status"] == "running"
    assert simulation.run().finished
    assert answers(simulation.result) == answers(json.loads(expected))


def test_balls_are_the_command_s(command, device):
    words = ("--radius", "0.01:0.03", "--seed", 4, "--periodic", "x", "--steps", 5)
    expected = command("balls", 40, *words, "--device", device, "--json").stdout
    balls = whorl.balls(40, radius=(0.01, 0.03), seed=4, periodic="x", steps=5, device=device)
    assert answers(balls.run().result) == answers(json.loads(expected))


def test_saves_and_pictures_are_the_command_s(command, folder):
    style = ("--field", "uux", "--slice", "y=2", "--range", "-1e-5:1e-5")
    report = command("run", CONF, "--save", "a.h5", "--save", "a.png", *style).stdout
    simulation = whorl.load(CONF).run()
    simulation.save("new/b.h5")
    picture = simulation.picture("uux", slice=("y", 2), range=(-1e-5, 1e-5))
    assert picture._repr_png_() == (folder / "a.png").read_bytes()
    assert (folder / "new/b.h5").read_bytes() == (folder / "a.h5").read_bytes()
    assert simulation.report.splitlines() == report.splitlines()[:-1]
    assert simulation._repr_png_().startswith(b"\x89PNG")


def test_a_save_spares_the_start():
    whorl.load(DECK).save("start.h5")
    with pytest.raises(whorl.InputError, match="overwrite"):
        whorl.load(DECK, initial="start.h5").save("start.h5")


@pytest.mark.parametrize("name", STARTS)
def test_pandas_takes_a_series(name):
    table = pd.DataFrame(STARTS[name](steps=4).run().series)
    assert table["step"].iloc[0] == 0
    assert {kind.kind for kind in table.dtypes} == {"i", "f"}


def test_a_sweep_has_the_command_s_table(command, folder):
    command("sweep", DECK, "x_cells=8,16", "walls=mirror,cloverleaf", "xmax=4.5", "--out", "there")
    expected = pd.read_csv(folder / "there/sweep.csv")
    columns = whorl.sweep(DECK, x_cells=range(8, 17, 8), walls=["mirror", "cloverleaf"], xmax=4.5)
    timeless = [name for name in expected if not name.startswith("seconds")]
    assert list(columns) == list(expected)
    pd.testing.assert_frame_equal(pd.DataFrame(columns)[timeless], expected[timeless])
    assert [path.name for path in folder.iterdir()] == ["there"]


def test_files_go_to_out_or_go_with_the_simulation(folder):
    with whorl.load(DECK, out="kept") as kept:
        kept.step()
    assert kept.result["status"] == "quit"
    assert "Step       1" in (folder / "kept/clover.out").read_text()
    passing = whorl.load(DECK)
    place = passing.out
    assert (place / "clover.out").exists()
    del passing
    assert not place.exists()
    assert [path.name for path in folder.iterdir()] == ["kept"]


def test_errors_have_the_command_s_messages(command, folder):
    (folder / "bad.in").write_bytes(DECK.read_bytes().replace(b"=12", b"=caf\xe9"))
    with pytest.raises(ValueError, match=r"^bad\.in:4: .*caf") as caught:
        whorl.load("bad.in")
    assert caught.value.status == "bad_input"
    with pytest.raises(whorl.InputError) as caught:
        whorl.load(DECK, x_cell=3)
    assert f"{caught.value}\n" == command("run", DECK, "x_cell=3", status=2).stderr


def test_a_run_that_has_failed_stays_so(command):
    expected = command("run", CONF, "fixed_dt=50", "--steps", 500, status=1).stderr
    simulation = whorl.load(CONF, fixed_dt=50, steps=500)
    for _ in range(2):
        with pytest.raises(whorl.Error) as caught:
            simulation.run()
        assert (caught.value.status, f"{caught.value}\n") == ("not_finite", expected)
    assert simulation.finished


def test_a_warning_blames_the_caller():
    with pytest.warns(whorl.WhorlWarning, match="never uses the variable steps") as caught:
        whorl.load(GAS, {"steps": 3})
    assert caught[0].filename == __file__


def interrupt_soon():
    """It could not run if the GIL were held."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()


@pytest.mark.parametrize("name", STARTS)
def test_ctrl_c_pauses_a_run(name):
    simulation = STARTS[name](steps=10**9, device="cpu")
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        simulation.run()
    reached = simulation.steps
    simulation.step(3)
    assert simulation.steps == reached + 3 > 3


def test_ctrl_c_ends_a_sweep():
    interrupt_soon()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        whorl.sweep(DECK, x_cells=[8, 16, 32], steps=10**9)
    assert time.monotonic() - start < 60


def test_a_handler_or_another_thread_may_close_a_run():
    by_handler, by_thread = whorl.balls(30), whorl.balls(30)
    earlier = signal.signal(signal.SIGUSR1, lambda *_: by_handler.close())
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGUSR1)).start()
    assert by_handler.run().result["status"] == "quit"
    signal.signal(signal.SIGUSR1, earlier)
    threading.Timer(0.2, by_thread.close).start()
    assert by_thread.run().result["status"] == "quit"


def test_a_sweep_may_have_one_run():
    assert whorl.sweep(DECK, x_cells=[8])["x_cells"].tolist() == [8]


def test_threads_take_turns():
    simulation = whorl.load(DECK, steps=1000)

    def work():
        for _ in range(50):
            simulation.step()
            simulation.fields["xvel"] = simulation.fields["xvel"]

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert simulation.steps == 200


def test_all_tell_one_version(command):
    assert command("--version").stdout == f"whorl {whorl.__version__}\n"
    assert importlib.metadata.version("whorl-sim") == whorl.__version__


def test_a_link_to_the_installed_program_works(command, folder):
    command("link", "peers", "booksim")
    done = subprocess.run([folder / "peers/booksim", MESH, "k=2"], capture_output=True, text=True)
    assert (
        done.stdout.splitlines()[:-1] == command("run", MESH, "k=2").stdout.splitlines()[:-1] != []
    )


def test_a_script_may_end_with_all_in_hand():
    script = (
        "import threading, time, whorl; b = whorl.balls(9); a = b.particles.share('position');"
        "threading.Thread(target=b.run, daemon=True).start(); time.sleep(0.2)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_notebook_runs():
    names = runpy.run_path(str(ROOT / "examples/notebook.py"))
    assert names["clumps"].count > 0


def test_the_manual_s_code_runs(folder):
    (folder / "examples").symlink_to(ROOT / "examples")
    page = (ROOT / "docs/python.md").read_text()
    blocks = [part.partition("```")[0] for part in page.split("```python\n")[1:]]
    has_cupy = importlib.util.find_spec("cupy") is not None
    names = {}
    for block in blocks:
        if has_cupy or "cupy" not in block:
            exec(block, names)
    assert names["count"] > 0
