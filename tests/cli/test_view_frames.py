"""Frames hold what a save would, and watching changes no result."""

import os

import h5py
import numpy as np
import pytest
from devices import usable_devices
from watched import ENDLESS, RUNS, until, watching


def snapshot(whorl, run, group):
    """Its datasets by their paths."""
    with h5py.File(whorl.folder / run.command("snapshot")["saved"]) as file:
        (step,) = file["data"].values()
        found = {}
        step[group].visititems(
            lambda name, item: found.update({name: item[...]} if hasattr(item, "shape") else {})
        )
        return found


def take_a_step(run):
    before = run.command("step")["step"]
    until(lambda: run.step() > before)


def points_of(picture):
    across, up = (
        slice(a["first"], a["first"] + a["stride"] * a["count"], a["stride"])
        for a in picture["axes"]
    )
    return up, across


@pytest.mark.parametrize("device", usable_devices())
def test_a_frame_of_hydro_is_the_part_in_sight_at_the_size_of_the_screen(whorl, device):
    with watching(whorl, *RUNS["hydro"], *ENDLESS, "--view", device=device) as run:
        take_a_step(run)
        saved = snapshot(whorl, run, "meshes")
        for number, name in enumerate(run.scene()["fields"]):
            header, values = run.frame(field=number)
            np.testing.assert_array_equal(values, saved[name].astype("f4").ravel())
            assert header["picture"]["scale"]["high"] >= values.max()
            header, values = run.frame(
                field=number, left=0.1, right=0.8, top=0.5, width=20, height=9
            )
            expected = saved[name][points_of(header["picture"])]
            assert 5 <= expected.shape[0] <= 9
            assert 10 <= expected.shape[1] <= 20
            np.testing.assert_array_equal(values, expected.astype("f4").ravel())


@pytest.mark.parametrize(
    ("device", "precision"), [("cpu", "single"), *((name, "double") for name in usable_devices())]
)
def test_a_frame_of_mhd_is_any_slice_of_any_field(whorl, device, precision):
    options = ("--view", "--precision", precision)
    with watching(whorl, *RUNS["mhd"], *ENDLESS, *options, device=device) as run:
        take_a_step(run)
        saved = snapshot(whorl, run, "meshes")
        fields = run.scene()["fields"]
        assert "bfieldx" in fields
        for number, name in enumerate(fields):
            for normal in range(3):
                header, values = run.frame(field=number, normal=normal, plane=7, width=5)
                plane = saved[name].take(7, axis=2 - normal)[points_of(header["picture"])]
                np.testing.assert_array_equal(values, plane.astype("f4").ravel())


@pytest.mark.parametrize("device", usable_devices())
def test_a_frame_of_grains_has_any_quantity_and_is_thinned_to_the_same_ones(whorl, device):
    with watching(whorl, *RUNS["grains"], "--view", device=device) as run:
        fields = run.scene()["fields"]

        def sprites(name, **query):
            rows = run.frame(field=fields.index(name), **query)[1].reshape(-1, 5)
            return rows[np.lexsort(rows[:, :3].T)]

        run.command("resume")
        until(lambda: sprites("torque")[:, 4].any() and run.command("pause"))
        saved = snapshot(whorl, run, "particles/grains")
        order = sprites("id")[:, 4].astype(int) - 1
        assert sorted(order) == list(range(64))
        expected = {name: saved[name] for name in ("type", "radius", "mass", "groups")}
        vectors = {"position": "", "velocity": "v", "angularVelocity": "omega"}
        for name, prefix in (vectors | {"force": "f", "torque": "tq", "image": "i"}).items():
            expected |= {prefix + axis: saved[f"{name}/{axis}"] for axis in "xyz"}
            expected[name] = np.linalg.norm([saved[f"{name}/{axis}"] for axis in "xyz"], axis=0)
        for name in set(fields) - {"id"}:
            lag = 0.2 if name.startswith(("v", "omega", "angular")) else 0  # of half a step
            np.testing.assert_allclose(sprites(name)[:, 4], expected[name][order], 1e-6, lag)

        inside = saved["position/y"] + saved["radius"] >= 3
        assert set(sprites("id", low1=3)[:, 4]) == set(saved["id"][inside])
        few = set(sprites("id", most=20)[:, 4])
        assert 16 <= len(few) <= 20
        take_a_step(run)
        assert set(sprites("id", most=20)[:, 4]) == few


def test_a_frame_of_any_network_has_its_loads(whorl):
    tree = ("topology=fattree", "routing_function=nca", "k=2", "n=3", "sample_period=100000000")
    with watching(whorl, *RUNS["network"][:2], *tree, "--view") as run:
        run.command("resume")
        until(lambda: run.frame()[1].reshape(-1, 10)[:, 5].all())
        run.command("pause")
        table = whorl.folder / run.command("snapshot")["saved"]
        saved = np.genfromtxt(table, delimiter=",", names=True)["load"]
        np.testing.assert_allclose(np.sort(run.frame()[1][5::10]), np.sort(saved), rtol=1e-4)


@pytest.mark.parametrize("kind", RUNS)
def test_a_watched_run_gives_the_same_results(whorl, kind):
    save = "last.csv" if kind == "network" else "last.h5"
    with watching(whorl, *RUNS[kind], *ENDLESS, "--view", "--save", save, "--out", "a") as run:
        for field in range(min(len(run.scene()["fields"]), 4) or 1):
            run.command("resume")
            run.frame(field=field, seen=run.step())
            run.command("pause")
            run.command("snapshot")
            take_a_step(run)
        steps = run.command("quit")["step"]
        watched = run.result()
    plain = whorl.json(
        *RUNS[kind],
        "--steps",
        steps,
        "--save",
        save,
        "--out",
        "b",
        "--threads",
        1,
        "--device",
        "cpu",
    )
    assert (whorl.folder / "a" / save).read_bytes() == (whorl.folder / "b" / save).read_bytes()
    if kind in ("hydro", "grains", "balls"):
        assert watched["series"] == plain["series"]


def test_balls_without_an_end_are_watched_until_told_to_quit(whorl):
    with watching(whorl, "balls", 10) as run:
        assert run.scene()["fields"][0] == "colour"
        step = run.command("resume")["step"]
        until(lambda: run.step() > step + 3)
        run.command("quit")
        assert run.result()["status"] == "quit"


def test_too_many_balls_say_that_they_cannot_keep_to_the_clock(whorl):
    with watching(whorl, "balls", 100_000) as run:
        run.command("resume")
        assert until(lambda: run.frame(most=1)[0].get("pace")) < 0.9
        assert "cannot keep to the clock" in run.process.stderr.readline()
        assert "pace" not in run.command("pause")


def test_a_run_that_has_ended_stays_for_its_page_with_its_files_written(whorl):
    endless = ("AC_max_steps=0", "--view", "--save", "last.h5")
    with watching(whorl, *RUNS["mhd"], *ENDLESS, *endless) as run:
        (whorl.folder / "STOP").touch()
        run.command("resume")
        assert until(lambda: run.frame()[0].get("end")) == {"status": "ok", "error": ""}
        assert (whorl.folder / "last.h5").exists()
        run.command("quit")
        assert run.result()["status"] == "ok"


def test_a_run_that_nobody_watches_ends_by_itself(whorl):
    screenless = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    done = whorl(*RUNS["hydro"], "--steps", 3, "--view", "--device", "cpu", env=screenless)
    assert "Live view: http://127.0.0.1:" in done.stderr
    assert "has ended" not in done.stderr
