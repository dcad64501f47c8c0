"""What a case shares with the other solvers, and what it adds to MHD."""

import os
import re

import numpy as np
import pytest
from box import BOX
from cases import DYED, EXAMPLES, PLUME, centres, solve, written
from devices import usable_devices
from outputs import answers_in, differing, files_in

CASES = {
    "1D": (EXAMPLES / "burgers.toml", "grid.cells=[45]", "--steps", 9),
    "2D": (PLUME,),
    "3D": (EXAMPLES / "taylor_green.toml", "grid.cells=[19,12,14]", "grid.order=8", "--steps", 3),
    "extended": (DYED, "LFORCING=1", "LSHOCK=1"),
}


def bits_of(whorl, *arguments, **options):
    result, fields = solve(whorl, *arguments, **options)
    # MHD's own sums are rounded otherwise on another device.
    series = {key: column for key, column in result["series"].items() if "_rms" not in key}
    return series | {name: values.tobytes() for name, values in fields.items()}


@pytest.mark.parametrize("name", CASES)
def test_the_same_bits_on_every_device_and_on_three_ranks(whorl, name):
    plain = bits_of(whorl, *CASES[name], device="cpu:baseline")
    for device in usable_devices():
        assert differing(plain, bits_of(whorl, *CASES[name], device=device)) == [], device
    device = os.environ.get("WHORL_TEST_DEVICE", "cpu")
    for blocks in {"2D": ["3x1", "1x3"], "3D": ["1x3x1", "1x1x3"]}.get(name, ["3x1"]):
        on_ranks = bits_of(whorl.on(3), *CASES[name], "--decomposition", blocks, device=device)
        assert differing(plain, on_ranks) == [], blocks


@pytest.mark.parametrize("case", [PLUME, DYED])
def test_single_precision_is_near_double(whorl, case):
    _, full = solve(whorl, case)
    _, single = solve(whorl, case, "--precision", "single")
    for name, values in full.items():
        assert 0 < np.abs(single[name] - values).max() < 1e-4 * np.abs(values).max(), name


@pytest.mark.parametrize(("case", "stops"), [(PLUME, [0, 5, 7, 12]), (DYED, [0, 3, 4, 7])])
def test_a_run_in_parts_is_the_whole_run(whorl, case, stops):
    run = ("run", case, "--device", "cpu", "--save", "last.h5", "--save", "last.png")
    whole = whorl.json(*run, "--out", "whole", "--steps", stops[-1])
    for turn, steps in enumerate(stops):
        parts = whorl.on(1 + turn % 3).json(*run, "--out", "parts", "--steps", steps, "--resume")
    files = (files_in(whorl.folder / name, same_machine=False) for name in ("whole", "parts"))
    assert differing(*files) == []
    assert case == DYED or answers_in(parts) == answers_in(whole)
    refusal = whorl(*run, "--out", "parts", "--resume", "parameters.more=1", status=2).stderr
    assert "parameters.more" in refusal


def test_a_parameter_compiles_nothing_and_an_edit_needs_a_compiler(whorl):
    cached = os.environ | {"WHORL_CACHE_DIR": str(whorl.folder / "cache")}
    bare = cached | {"CXX": "no-such-compiler"}
    run = ("run", EXAMPLES / "heat.toml", "--device", "cpu", "--steps", 2)
    first = whorl.json(*run, env=cached)
    others = ("kappa=3", "grid.cells=[20,30]", "initial.T=x", "derived.w=sin(T)", "time.dt=1e-5")
    assert whorl.json(*run, *others, env=bare)["series"] != first["series"]
    refusal = whorl(*run, "equations.T=-T", env=bare, status=2).stderr
    assert "needs a C++ compiler" in refusal
    assert "no-such-compiler" in refusal


@pytest.mark.parametrize(("name", "own"), [("g++", ["-fno-tree-loop-if-convert"]), ("clang", [])])
def test_only_gcc_gets_the_flags_of_gcc(whorl, name, own):
    compiler = whorl.folder / "compiler"
    compiler.write_text(f'#!/bin/sh\necho {name} "$@"\n[ "$1" = --version ]\n')
    compiler.chmod(0o700)
    env = os.environ | {"WHORL_CACHE_DIR": str(whorl.folder / "cache"), "CXX": str(compiler)}
    said = whorl("run", EXAMPLES / "heat.toml", "--device", "cpu", env=env, status=1).stderr.split()
    assert "-ffp-contract=off" in said
    assert [word for word in said if word.startswith(("-fno-tree", "--param"))] == own


def test_outputs_are_what_numpy_makes_of_the_fields(whorl):
    result, fields = solve(whorl, PLUME)
    last = {key: column[-1] for key, column in result["series"].items()}
    assert result["series"]["step"] == [0, 5, 10, 12]
    assert set(fields) == {"T", "ux", "uy", "lnrho", "fluxx", "fluxy", "source", "spin", "excess"}
    assert last["heat"] == pytest.approx(2 * np.pi * fields["T"].mean(), rel=1e-14)
    assert last["speed"] == pytest.approx(np.sqrt((fields["ux"] ** 2 + fields["uy"] ** 2).mean()))
    assert last["drifty"] == pytest.approx(fields["uy"].mean(), rel=1e-13)
    assert last["span"] == np.ptp(fields["source"])
    np.testing.assert_allclose(fields["excess"], fields["T"] - fields["T"].mean(), atol=1e-15)

    def slope(f, axis, h):
        near, far = (np.roll(f, -m, axis) - np.roll(f, m, axis) for m in (1, 2))
        return (8 * near - far) / (12 * h)

    spin = slope(fields["uy"], 1, 2 * np.pi / 37) - slope(fields["ux"], 0, 1 / 22)
    np.testing.assert_allclose(fields["spin"][2:-2], spin[2:-2], atol=1e-13)
    table = np.genfromtxt(whorl.folder / "series.csv", delimiter=",", names=True)
    assert {name: list(table[name]) for name in table.dtype.names} == result["series"]


def test_a_saved_state_starts_a_run_and_is_shown(whorl):
    case = CASES["1D"][:2]
    _, whole = solve(whorl, *case, "time.dt=0.01", "--steps", 6)
    whorl("run", *case, "time.dt=0.01", "--steps", 2, "--save", "two.h5", "--save", "two.png")
    _, rest = solve(whorl, *case, "time.dt=0.01", "--steps", 4, "--initial", "two.h5")
    assert whole["u"].shape == (45,)
    assert (rest["u"] == whole["u"]).all()
    whorl("show", "two.h5", "--save", "shown.png")
    assert (whorl.folder / "shown.png").read_bytes() == (whorl.folder / "two.png").read_bytes()


def test_noise_is_even_and_new_for_each_use(whorl):
    case = """
    grid = { cells = [200, 150], size = 1 }
    fields = { u = "vector" }
    equations = { u = "-u" }
    initial = { u = "noise([1, 2])" }
    """
    _, fields = solve(whorl, case, "--steps", 0)
    _, seeded = solve(whorl, case, "--steps", 0, "initial.u=noise([1, 2], 7)")
    a = fields["ux"]
    samples = [a, fields["uy"] / 2, seeded["ux"], np.roll(a, 1, 0), np.roll(a, 1, 1)]
    assert np.abs(np.cov([s.ravel() for s in samples]) * 3 - np.eye(5)).max() < 0.03
    assert 0.999 < np.abs(a).max() < 1


def test_a_passive_scalar_leaves_mhd_s_bits_alone(whorl):
    switches = (
        "LENTROPY=1",
        "LFORCING=1",
        "LSHOCK=1",
        "z_boundary=walls",
        "z_boundary.uux=outflow",
    )
    _, plain = solve(whorl, BOX, *switches)
    case = f"""
    extends = "{BOX}"
    fields = {{ c = "scalar" }}
    equations = {{ c = "-upwind(u, c) - div(u)" }}
    initial = {{ c = "lnrho" }}
    boundaries = {{ c.z = "symmetric" }}
    """
    _, fields = solve(whorl, case, *switches)
    assert differing(*({k: f[k].tobytes() for k in plain} for f in (plain, fields))) == []
    # Away from the walls it obeys the same equation as lnrho.
    _, fields = solve(whorl, case.replace('c.z = "symmetric"', ""), *switches[:3])
    np.testing.assert_allclose(fields["c"], fields["lnrho"], atol=1e-15)


def test_terms_turn_and_cool_the_gas(whorl):
    case = f"""
    extends = "{BOX}"
    terms = {{ u = "-2 * cross([0, 0, 0.5], u) + [0, 0, -0.3]", entropy = "-0.2 * log(T)" }}
    initial = {{ u = [1, 0, 0], A = 0, lnrho = 0, entropy = 1 }}
    """
    _, fields = solve(whorl, case, "LENTROPY=1", "fixed_dt=0.01", "--steps", 100)
    exact = {"uux": np.cos(1), "uuy": -np.sin(1), "uuz": -0.3, "entropy": np.exp(-0.2 * 1.4 / 2.5)}
    for name, value in exact.items():
        np.testing.assert_allclose(fields[name], value, rtol=1e-6)


def test_limits_set_dt_and_the_last_step_lands_on_the_end(whorl):
    result, _ = solve(whorl, EXAMPLES / "burgers.toml", "nu=0", "time.end=0.1")
    fastest = np.sin(centres(512, 2 * np.pi)).max()
    assert result["series"]["dt"][0] == pytest.approx(0.5 * 2 * np.pi / 512 / fastest, rel=1e-14)
    assert result["time"] == 0.1


@pytest.mark.parametrize("name", ["heat", "waves", "cahn_hilliard", "shallow_water"])
def test_a_blow_up_suggests_a_dt_that_holds(whorl, name):
    run = ("run", EXAMPLES / f"{name}.toml", "grid.cells=[24,24]", "--device", "cpu")
    failure = whorl.json(*run, "time.dt=5000", "--steps", 300, status=1)
    assert failure["status"] == "not_finite"
    told = r"after step \d+ \w+ is (NaN|-?inf) at cell \(\d+, \d+\)\..* try (time\.dt=\S+)"
    suggested = re.search(told, failure["error"])[2]
    assert whorl.json(*run, suggested, "--steps", 100)["status"] == "ok"


def test_a_blow_up_of_an_added_field_names_it(whorl):
    error = whorl("run", DYED, "kappa=9", "terms.u=0", "--device", "cpu", status=1).stderr
    assert re.search(r"dyed.toml: after step \d+ .*\bc is \S+ at cell .* try time.dt=", error)


def test_without_a_dt_a_stable_one_is_taken(whorl):
    case = """
    grid = { cells = [16, 16, 16], size = [6.283, 6.283, 6.283] }
    parameters = { nu = 1e-3 }
    fields = { u = "vector", c = "scalar" }
    [equations]
    u = "-advect(u, u) + nu * laplace(u)"
    c = "-advect(u, c) + 0.1 * nu * laplace(c)"
    [initial]
    u = ["sin(x) * cos(y)", "-cos(x) * sin(y)", "0"]
    c = "noise(0.01)"
    """
    done = whorl("run", written(whorl, case), "--steps", 5, "--device", "cpu")
    dt = float(re.search(r"without time.dt, each step is (\S+):", done.stderr)[1])
    assert 0.2 < dt / (6.283 / 16) < 0.6


@pytest.mark.parametrize("device", usable_devices())
def test_every_candidate_of_the_tuner_gives_the_same_bits(whorl, device):
    env = os.environ | {"WHORL_CACHE_DIR": str(whorl.folder)}
    tuning = ("tune", EXAMPLES / "heat.toml", "--device", device, "--budget", 1)
    assert {trial["status"] for trial in whorl.json(*tuning, env=env)["ranking"]} == {"ok"}


ROD = """
grid = { cells = [64], size = 1, origin = -0.5, order = 2 }
parameters = { m = 1 }
fields = { c = "scalar" }
time = { steps = 50, dt = 1e-6 }
equations = { c = "laplace(c^m)" }
initial = { c = "max(0, 0.1 - x^2)" }
diagnostics = { amount = "mean(c)" }
"""


def test_a_jump_in_a_coefficient_is_not_lost(whorl):
    result, _ = solve(whorl, ROD, "equations.c=div(if(x < 0.1, 1, 10) * grad(c))")
    assert np.ptp(result["series"]["amount"]) < 1e-16


def test_powers_and_roots_have_slopes_at_zero(whorl):
    _, plain = solve(whorl, ROD, "equations.c=laplace(c)")
    np.testing.assert_allclose(solve(whorl, ROD)[1]["c"], plain["c"], atol=1e-15)
    assert solve(whorl, ROD, "m=1.5")[0]["status"] == "ok"
    bell = ("grid.cells=[5]", "initial.c=laplace(exp(-sqrt(x^2)^2))", "--steps", 0)
    assert solve(whorl, ROD, *bell)[1]["c"][2] == pytest.approx(-2)


def test_a_bad_start_is_named(whorl):
    error = whorl("run", written(whorl, ROD), "equations.c=log(c)", "--device", "cpu", status=1)
    assert re.search(r"the rate of c is -inf at cell \(\d+\)", error.stderr)
    for case in ("case.toml", DYED):
        refusal = whorl("run", case, "time.dt=-1 - c^2", "--device", "cpu", status=2).stderr
        assert "dt comes to -" in refusal
